"""Builds the bubblewrap command line that decides what untrusted code can see."""

from __future__ import annotations

import contextlib
import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from primer import namespaces
from primer.errors import PrimerError
from primer.exercises.runner import Command

# Not all of /usr: people keep their own work in /usr/src, /usr/share and /usr/local/src.
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
    *(
        f"{prefix}/{part}"
        for prefix in ("/usr", "/usr/local")
        for part in ("bin", "lib", "lib64", "libexec", "include")
    ),
)
_GPU_DEVICES = ("/dev/nvidia*", "/dev/dxg")  # The second is WSL's.
_CONTAINERS_DRIVER = ("/usr/local/nvidia/lib64", "/usr/local/nvidia/lib")

OPT_OUT = (
    "--no-sandbox grades without it, which lets submissions read the solutions, each other, and "
    "your own files."
)


@dataclass(frozen=True)
class View:
    visible: tuple[Path, ...]  # Read-only, beyond the system's programs.
    hidden: tuple[Path, ...]  # Out of sight even if they lie inside something visible.


@dataclass(frozen=True)
class Call:
    argv: list[str]
    descriptors: list[int]
    _status: int

    def started(self) -> bool:
        """bwrap exits with 1 when it fails, as a program may. It reports only a program's exit."""
        with contextlib.suppress(BlockingIOError):
            return b'"exit-code"' in os.read(self._status, 1 << 16)
        return False


def require() -> None:
    if trouble := namespaces.trouble():
        raise PrimerError(f"the sandbox {trouble.what}\nTo mend it, {trouble.fix}\n{OPT_OUT}")


@contextlib.contextmanager
def wrap(command: Command, view: View, processes: int, bpf: bytes) -> Iterator[Call]:
    with contextlib.ExitStack() as stack:
        status, status_in = os.pipe()
        rules, rules_in = os.pipe()
        for descriptor in (status, status_in, rules):
            stack.callback(os.close, descriptor)
        with open(rules_in, "wb") as pipe:
            pipe.write(bpf)
        os.set_blocking(status, False)
        argv = [
            *("bwrap", "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
            *("--hostname", "sandbox", "--json-status-fd", str(status_in)),
            *(("--seccomp", str(rules)) if bpf else ()),
            *_mounts(command, view),
            # Set inside the new user namespace, this limit counts only the sandbox's processes.
            *("--", "prlimit", f"--nproc={processes}", "--", *command.argv),
        ]
        yield Call(argv, [status_in, rules] if bpf else [status_in], status)


def _mounts(command: Command, view: View) -> Iterator[str]:
    shared = [path for path in (*map(Path, _SYSTEM), *view.visible) if path.exists()]
    if command.gpu:
        shared += [Path("/sys"), *_driver_folders()]
    shared += command.readable
    covers = []
    for path in shared:
        if str(path) in _SYSTEM and path.is_symlink() and path.parent == Path("/"):
            yield from ("--symlink", os.readlink(path), str(path))
        else:
            yield from ("--ro-bind", str(path), str(path))
            covers += _inside(view.hidden, path)
    covers = sorted({path for path in covers if not any(p in covers for p in path.parents)})
    for path in covers:
        yield from (*(("--tmpfs",) if path.is_dir() else ("--ro-bind", "/dev/null")), str(path))
    yield from ("--proc", "/proc", "--dev", "/dev")
    if command.gpu:
        for device in sorted(found for pattern in _GPU_DEVICES for found in glob.glob(pattern)):
            yield from ("--dev-bind", device, device)
    yield from ("--bind", str(command.folder), str(command.folder), "--chdir", str(command.folder))
    # These are held in memory, so writing to them would get round the memory limit.
    for place in ("/", "/dev", *filter(Path.is_dir, covers)):
        yield from ("--remount-ro", str(place))


def _driver_folders() -> list[Path]:
    """Containers and clusters keep the driver's libraries apart from the system's."""
    places = [*os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep), *_CONTAINERS_DRIVER]
    folders = (Path(place) for place in dict.fromkeys(places) if os.path.isabs(place))
    return [folder for folder in folders if os.path.exists(folder / "libcuda.so.1")]


def _inside(hidden: Iterable[Path], shared: Path) -> list[Path]:
    """Where the hidden paths would show through a shared folder."""
    real = shared.resolve()
    within = [path for path in hidden if path.exists() and real in path.parents]
    return [shared / path.relative_to(real) for path in within]
