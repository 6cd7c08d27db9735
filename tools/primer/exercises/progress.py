"""What a student has solved and how many hints they have seen."""

from __future__ import annotations

import contextlib
import fcntl
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from primer import files, paths
from primer.errors import PrimerError
from primer.exercises.workspace import set_aside

VERSION = 1

# Two equal copies, each replaced in one step: damage to either loses nothing.
_COPIES = (".progress.json", ".progress.copy.json")


@dataclass
class Progress:
    solved: set[str] = field(default_factory=set)
    hints: dict[str, int] = field(default_factory=dict)


def load() -> Progress:
    """Reads only, so that it creates no work folder and works in one that is read-only."""
    copies = (_read(paths.work_dir() / name) for name in _COPIES)
    return next((copy for copy in copies if copy), Progress())


@contextlib.contextmanager
def changing() -> Iterator[Progress]:
    """Holds a lock, because `watch` and `hint` are often run side by side."""
    folder = paths.work_dir()
    with files.writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".progress.lock").open("w")
    with lock:
        with contextlib.suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(lock, fcntl.LOCK_EX)
        progress = load()
        for path in (folder / name for name in _COPIES):
            if path.exists() and _read(path) is None:
                kept = set_aside(path)
                print(f"{path} was damaged, and is kept as {kept}", file=sys.stderr)
        yield progress
        data = {"version": VERSION, "solved": sorted(progress.solved), "hints": progress.hints}
        text = json.dumps(data, indent=1) + "\n"
        files.write_together({folder / name: text.encode() for name in _COPIES})


def _read(path: Path) -> Progress | None:
    try:
        data = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError, RecursionError):
        return None
    match data:
        case {"version": int(version)} if version > VERSION:
            raise PrimerError(
                f"{path} has version {version}, and this CUDA Primer reads version {VERSION}. "
                "Update it; the file is untouched."
            )
        case {"version": 1, "solved": list(solved), "hints": dict(hints)}:
            counts = all(isinstance(count, int) and count >= 0 for count in hints.values())
            if counts and all(isinstance(name, str) for name in solved):
                return Progress(set(solved), hints)
    return None
