"""Runs CMake: quietly when all goes well, and with its whole output when not."""

import contextlib
import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from primer.console import say
from primer.errors import PrimerError

# After a compiler's error, make adds one such line for each level of its recursion.
MAKE_GAVE_UP = re.compile(r"g?make(\[\d+\])?: \*\*\* \[.*\] Error [12]$")
PROGRESS = re.compile(r"^\[ *(\d+%|\d+/\d+)\] ")
REJECTED = re.compile(r"(.*):\d+: warning: nvcc will reject this")
UNFINISHED = "primer.unfinished"  # lies in a build folder while CMake works there
CONFIGURED = "primer.configured"


def tool(name: str) -> str:
    """The path of cmake or ctest."""
    found = shutil.which(name)
    if not found:
        raise PrimerError(
            f"{name} was not found. Install CMake 3.22 or newer (`sudo apt install cmake`)."
        )
    return found


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass(frozen=True)
class Step:
    """One run of CMake that has ended."""

    what: str
    code: int
    lines: list[str]

    def report(self) -> None:
        """Shows its warnings, or its errors and then raises."""
        if self.code != 0 or any("warning:" in line for line in self.lines):
            telling = [line for line in self.lines if not MAKE_GAVE_UP.match(line)]
            say("".join(telling or self.lines).rstrip())
        if self.code != 0:
            advice = "If no edit of yours is the cause, `primer doctor` checks the installation."
            raise PrimerError(f"{self.what} failed; see above. {advice}")


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """Two commands, such as `watch` and `run`, must not build in one folder at once."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "primer.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield lock.fileno()
        finally:  # Closing would not be enough if a compiler cache's server has inherited it.
            fcntl.flock(lock, fcntl.LOCK_UN)


def _run(arguments: Sequence[str | Path], what: str, lock: int, live: bool) -> Step:
    lines = []
    live = live and sys.stderr.isatty()
    with subprocess.Popen(
        [tool("cmake"), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=[
            lock
        ],  # If we are killed and CMake is not, the folder stays locked until it ends.
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            if not (progress := PROGRESS.match(line)):
                lines.append(line)
            elif live:
                print(f"\r\x1b[K  {what}: {progress[1]}", end="", file=sys.stderr, flush=True)
    if live:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    return Step(what, process.returncode, lines)


def _discard_unfinished(folder: Path) -> None:
    """Whatever a killed build wrote may be cut short, yet looks up to date. So it all goes."""
    mark = folder / UNFINISHED
    if not mark.exists():
        return
    say("The last build was cut short, so its files are made again")
    (folder / CONFIGURED).unlink(missing_ok=True)
    began = mark.stat().st_mtime_ns
    for file in list(folder.rglob("*")):
        if file.is_file() and not file.match("primer.*") and file.stat().st_mtime_ns >= began:
            file.unlink()
    mark.unlink()


def configure(source: Path, folder: Path, settings: dict[str, str]) -> None:
    """Configures `folder`, unless it already has been from this source with these settings."""
    arguments = ["-S", str(source), "-B", str(folder), *(f"-D{k}={v}" for k, v in settings.items())]
    stamp = folder / CONFIGURED
    with _locked(folder) as lock:
        _discard_unfinished(folder)
        if stamp.exists() and stamp.read_text() == repr(arguments):
            return
        stamp.unlink(missing_ok=True)
        (folder / "CMakeCache.txt").unlink(missing_ok=True)  # It may name another source or nvcc.
        _run(arguments, "configuring", lock, live=True).report()
        stamp.write_text(repr(arguments))


def _outdate_rejected(folder: Path, step: Step, began: int) -> None:
    """A program that nvcc would reject is built again each time, so its warning is never missed."""
    names = {Path(found[1]).stem for found in map(REJECTED.match, step.lines) if found}
    if not names:
        return
    built = {each.name: each for each in folder.glob("bin/*") if each.stat().st_mtime_ns >= began}
    for name in names if names <= built.keys() else built:  # A header may be any program's.
        os.utime(built[name], (1, 1))


def try_build(folder: Path, targets: Sequence[str] = (), live: bool = False) -> Step:
    """Builds these targets, or with none, everything. Only `live` prints anything: the progress."""
    chosen = ["--target", *targets] if targets else []
    mark = folder / UNFINISHED
    with _locked(folder) as lock:
        ours = not mark.exists()  # Another command's mark stays, for the next `configure` to find.
        if ours:
            mark.touch()
        began = mark.stat().st_mtime_ns
        try:
            arguments = ["--build", str(folder), "--parallel", str(cores()), *chosen]
            step = _run(arguments, "building", lock, live)
        except KeyboardInterrupt:  # On Ctrl-C, make removes its own half-written files.
            if ours:
                mark.unlink()
            raise
        _outdate_rejected(folder, step, began)
        if ours and step.code >= 0:
            mark.unlink()
    return step


def build(folder: Path, targets: Sequence[str] = ()) -> None:
    try_build(folder, targets, live=True).report()
