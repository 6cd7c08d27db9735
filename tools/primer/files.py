"""Writes files whole or not at all, and names a full disk."""

import contextlib
import errno
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from primer.errors import PrimerError

ROOM = 16 << 20  # Enough for a compiler's scratch files and the program that it makes.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFull(PrimerError):
    pass


@contextlib.contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """The error of a failed write does not say where it happened."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise DiskFull(
            f"the disk that holds {folder} is full ({error.strerror}). Make room, and try again."
        ) from None


@contextlib.contextmanager
def draft(path: Path, data: bytes) -> Iterator[Path]:
    """A complete file beside `path`, for the caller to rename. Otherwise it is removed."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with writing_in(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        yield partial
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def create(path: Path, data: bytes) -> bool:
    """Returns False, and changes nothing, if something has that name already."""
    if os.path.lexists(path):
        return False
    with draft(path, data) as copy:
        try:
            os.link(copy, path)  # Unlike a rename, it cannot replace a file saved meanwhile.
        except FileExistsError:
            return False
        except OSError:  # FAT and some shared folders have no links.
            copy.replace(path)
    return True


def write_together(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until there has been room for all of them."""
    with contextlib.ExitStack() as stack:
        drafts = {path: stack.enter_context(draft(path, data)) for path, data in contents.items()}
        for path, partial in drafts.items():
            partial.replace(path)


def write_whole(path: Path, data: bytes) -> None:
    write_together({path: data})


def require_room(folder: Path, size: int = 0) -> None:
    """It writes rather than asks, because the free space that a disk states ignores quotas."""
    with writing_in(folder), tempfile.TemporaryFile(dir=folder) as trial:
        trial.write(bytes(ROOM + size))
