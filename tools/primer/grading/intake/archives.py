"""Lists folders and archives alike, as entries that can be read on demand.

Nothing is ever unpacked under a name that an archive chose, and no link is followed.
"""

from __future__ import annotations

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import os
import re
import stat
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Literal

from primer import encoding
from primer.errors import PrimerError
from primer.grading.limits import MIB
from primer.grading.text import shown_name

ARCHIVE = re.compile(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$")
UNSUPPORTED_ARCHIVE = re.compile(r"(?i)\.(7z|rar|zst)$")

# What systems, editors and tools leave beside a student's files.
_CLUTTER = re.compile(
    r"(?i)__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|\.git|\.vs|\.vscode|\.idea|\.history"
    r"|\.ipynb_checkpoints|__pycache__|build-primer"
)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(OSError, EOFError, ValueError, RuntimeError, LookupError, OverflowError, MemoryError),
)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file, mode="rb"),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}

Kind = Literal["file", "folder", "link"]  # A pipe or a device counts as a link.


class Refused(Exception):
    """An archive that breaks the rules. The message goes on from the archive's name."""


class Damaged(Exception):
    """A file that cannot be read. The message goes on from the file's name."""


@dataclass
class Allowance:
    """What may still be unpacked. An archive shares it with the archives inside it."""

    size: int
    files: int
    _size_used: int = 0
    _files_used: int = 0

    def spend(self, size: int, files: int) -> None:
        if self._size_used + size > self.size:
            raise Refused(f"unpacks to more than the limit of {self.size // MIB} MiB")
        if self._files_used + files > self.files:
            raise Refused(f"holds more than the limit of {self.files} files")
        self._size_used += size
        self._files_used += files


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    kind: Kind
    opener: Callable[[], IO[bytes] | None]

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        whole = "/".join(self.parts)
        return shown_name(whole if len(whole) <= 300 else f"{whole[:100]}...{whole[-200:]}")

    def moved(self, *parts: str) -> Entry:
        return replace(self, parts=parts)

    def read(self, most: int) -> bytes:
        with _reading(), self.opener() or io.BytesIO() as file:
            return file.read(most)


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        raise Damaged(f"cannot be read ({shown_name(reason) or 'it is cut short'})") from None


def list_folder(root: Path, skip: Collection[Path] = ()) -> list[Entry]:
    """Everything below `root`. OSError if a folder cannot be listed: it may hold an answer."""
    entries = []
    pending: list[tuple[str, ...]] = [()]
    while pending:
        parts = pending.pop()
        with os.scandir(root.joinpath(*parts)) as children:
            for child in children:
                if _CLUTTER.fullmatch(child.name) or Path(child.path) in skip:
                    continue
                kind = _kind(child.stat(follow_symlinks=False).st_mode)
                opener = functools.partial(_open, child.path)
                entries.append(Entry((*parts, child.name), kind, opener))
                if kind == "folder":
                    pending.append(entries[-1].parts)
    return sorted(entries, key=lambda entry: entry.parts)


def single(path: Path) -> Entry:
    return Entry((path.name,), "file", functools.partial(_open, str(path)))


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes on every run. A script is marked as executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def list_archive(file: IO[bytes], allowance: Allowance, stack: contextlib.ExitStack) -> list[Entry]:
    """The entries of a zip or tar file, which stay readable until `stack` is closed."""
    with _reading():
        start = file.read(512)
        file.seek(0)
        decompress = next(
            (d for magic, d in _DECOMPRESSORS.items() if start.startswith(magic)), None
        )
        if decompress:
            entries = _list_tar(_expanded(decompress(file), allowance, stack), allowance)
        elif start[257:262] == b"ustar":
            allowance.spend(file.seek(0, os.SEEK_END), 0)
            file.seek(0)
            entries = _list_tar(file, allowance)
        else:
            entries = _list_zip(file, allowance)
        kept = [e for e in entries if e.parts and not any(map(_CLUTTER.fullmatch, e.parts))]
    return sorted(kept, key=lambda entry: entry.parts)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")


def _kind(mode: int) -> Kind:
    return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "link"


def _split(name: str) -> list[str]:
    """Some Windows programs write backslashes."""
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]


def _is_absolute(name: str) -> bool:
    return re.match(r"[/\\]|[A-Za-z]:[/\\]", name) is not None


def _parts(name: str) -> tuple[str, ...]:
    if _is_absolute(name) or ".." in _split(name):
        raise Refused(f"names a file outside its own folder ({shown_name(name[:200])})")
    return tuple(_split(name))


def _check_link(parts: tuple[str, ...], target: str) -> None:
    resolved = os.path.normpath("/".join([*parts[:-1], *_split(target)]))
    if _is_absolute(target) or resolved.split("/")[0] == "..":
        link = shown_name("/".join(parts)[:200])
        raise Refused(f"holds a link that leads outside its own folder ({link})")


def _list_zip(file: IO[bytes], allowance: Allowance) -> Iterator[Entry]:
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    # zipfile stops reading a member at its stated size, so a false size gains nothing.
    allowance.spend(sum(member.file_size for member in members), len(members))
    for member in members:
        name = _zip_name(member)
        parts = _parts(name)
        if member.flag_bits & 1:
            raise Refused("needs a password")
        # Python puts no bound on what one block of bzip2 or LZMA in a zip may expand to.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused("is compressed by a method other than the usual one, Deflate")
        kind: Kind = "folder" if name.endswith(("/", "\\")) else "file"
        if stat.S_ISLNK(member.external_attr >> 16):
            kind = "link"
            with archive.open(member) as link:
                _check_link(parts, link.read(4096).decode(errors="replace"))
        yield Entry(parts, kind, functools.partial(archive.open, member))


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without setting the flag for it, and zipfile believes them."""
    if not member.flag_bits & 0x800:
        with contextlib.suppress(UnicodeError):
            return encoding.decode(member.filename.encode("cp437"))
    return member.filename


def _expanded(
    stream: io.BufferedIOBase, allowance: Allowance, stack: contextlib.ExitStack
) -> IO[bytes]:
    try:
        plain = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (the stack closes it)
        while chunk := _read_some(stream):
            allowance.spend(len(chunk), 0)
            plain.write(chunk)
        plain.seek(0)
    except OSError as error:  # Our disk is at fault, not the archive.
        raise PrimerError(f"cannot unpack into {tempfile.gettempdir()}: {error}") from None
    return plain


def _read_some(stream: io.BufferedIOBase) -> bytes:
    with _reading():
        return stream.read(MIB)


def _list_tar(file: IO[bytes], allowance: Allowance) -> Iterator[Entry]:
    archive = tarfile.TarFile(fileobj=file, encoding="utf-8")
    for member in archive:
        allowance.spend(member.size if member.issparse() else 0, 1)
        parts = _parts(member.name)
        if member.issym() or member.islnk():
            _check_link(parts if member.issym() else (), member.linkname)
        kind: Kind = "folder" if member.isdir() else "file" if member.isreg() else "link"
        yield Entry(parts, kind, functools.partial(archive.extractfile, member))
