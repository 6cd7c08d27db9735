"""The results folder: what it remembers, and the verdicts from which a run resumes."""

from __future__ import annotations

import contextlib
import dataclasses
import fcntl
import hashlib
import itertools
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from primer import files
from primer.console import say
from primer.errors import PrimerError, UsageError
from primer.grading.model import Verdict

VERSION = 2  # `migration` reads version 1.

RECORD = "run.json"
GRADES = "grades.csv"
OVERVIEW = "overview.html"
FEEDBACK = "feedback"
ANSWERS = "answers"
MEMORY = ".class.json"
VERDICTS = ".verdicts"


def as_json(data: Mapping[str, object]) -> bytes:
    return (json.dumps({**data, "version": VERSION}, indent=1) + "\n").encode()


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        data: dict[str, Any] = json.loads(path.read_bytes())
        version = data["version"]
    except (ValueError, KeyError, TypeError):
        raise PrimerError(f"{path} is damaged, or was not written by CUDA Primer") from None
    if version not in range(1, VERSION + 1):
        raise PrimerError(f"{path} has version {version}; this CUDA Primer reads up to {VERSION}")
    return data


def read_verdict(path: Path) -> Verdict | None:
    """None also for a file that a power cut left damaged: the answer is checked again."""
    try:
        return Verdict.from_json(read_versioned(path))
    except (PrimerError, OSError, KeyError, TypeError, ValueError):
        return None


def write_verdict(path: Path, verdict: Verdict) -> None:
    files.write_whole(path, as_json(dataclasses.asdict(verdict)))


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextlib.contextmanager
def opened(folder: Path) -> Iterator[Store]:
    """Holds the folder's lock. A first run that is refused leaves no folder behind."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"--out {folder} is a file. Name a folder.")
    is_new = not folder.exists()
    for name in (GRADES, OVERVIEW, FEEDBACK):
        if not (folder / RECORD).exists() and os.path.lexists(folder / name):
            raise UsageError(f"{folder / name} is not from an earlier run. Choose another --out.")
    with files.writing_in(folder):
        (folder / VERDICTS).mkdir(parents=True, exist_ok=True)
        lock = (folder / VERDICTS / "lock").open("w")
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PrimerError(f"another `primer grade` is writing to {folder}") from None
        except OSError:
            pass  # Some clusters' file systems have no locks.
        try:
            yield Store(folder)
        finally:
            if is_new and not (folder / RECORD).exists():
                for name in (ANSWERS, VERDICTS):
                    shutil.rmtree(folder / name, ignore_errors=True)
                with contextlib.suppress(OSError):
                    folder.rmdir()


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record: dict[str, Any] = {}  # The assignment.
        self.memory: dict[str, Any] = {}  # The class.
        if (folder / RECORD).exists():
            self.record = read_versioned(folder / RECORD)
            if not isinstance(self.record.get("seed"), int):
                raise PrimerError(f"{folder / RECORD} is damaged: it holds no seed")
        if (folder / MEMORY).exists():
            self.memory = read_versioned(folder / MEMORY)
        elif self.record.get("version") == VERSION and "reports" in self.record:
            raise PrimerError(
                f"{folder / MEMORY} is missing, and held the class. Put it back, or grade every "
                "download into another --out."
            )

    def begin(self, seed: int) -> None:
        """So that a first run which is interrupted can resume."""
        if not self.record:
            files.write_whole(self.folder / RECORD, as_json({"seed": seed}))

    def verdict_file(self, key: str) -> Path:
        return self.folder / VERDICTS / f"{key}.json"

    def publish(
        self,
        reports: Mapping[str, bytes],
        others: Mapping[str, bytes],
        record: Mapping[str, object],
        memory: Mapping[str, object],
    ) -> None:
        """Replaces the last run's reports. One that was edited since is kept under another name."""
        old = self.record.get("reports", {})
        new = {name: _hash(data) for name, data in reports.items()}
        present = {
            name: _hash(path.read_bytes())
            for name in sorted({*old, *new})
            if (path := self.folder / name).is_file()
        }
        for name, found in present.items():
            if found not in (old.get(name), new.get(name)):
                _set_aside(self.folder / name)
        changed = {name: data for name, data in reports.items() if present.get(name) != new[name]}
        # What is remembered goes first. The reports can be made again from it.
        contents = {MEMORY: as_json(memory), **others, **changed}
        contents[RECORD] = as_json({**record, "reports": new})
        files.write_together({self.folder / name: data for name, data in contents.items()})
        for name in present.keys() - new.keys():
            (self.folder / name).unlink()


def _set_aside(path: Path) -> None:
    names = (path.with_suffix(f".edited-{number}{path.suffix}") for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    files.write_whole(kept, path.read_bytes())
    say(
        f"{path} was edited since the last run, and is kept as {kept.name}. "
        "Changes that should last belong in adjustments.csv."
    )
