"""A student's working copies. Nothing here overwrites or deletes one."""

from __future__ import annotations

import itertools
import os
from pathlib import Path

from primer import files, paths
from primer.exercises import source
from primer.exercises.model import Exercise


def working_copy(exercise: Exercise) -> Path:
    return paths.work_dir() / exercise.file_name


def start(exercise: Exercise) -> bool:
    """Copies the starter into the work folder, unless a working copy is already there."""
    path = working_copy(exercise)
    if os.path.lexists(path):
        return False
    with files.draft(path, source.read(exercise.starter).encode()) as starter:
        try:
            os.link(starter, path)  # Unlike a rename, it cannot replace a file saved meanwhile.
        except FileExistsError:
            return False
        except OSError:  # FAT and some shared folders have no links.
            starter.replace(path)
    return True


def restart(exercise: Exercise) -> Path | None:
    """Returns where the student's version is kept. It moves only once the starter has had room."""
    path = working_copy(exercise)
    with files.draft(path, source.read(exercise.starter).encode()) as starter:
        with files.writing_in(path.parent):
            backup = set_aside(path) if os.path.lexists(path) else None
        starter.replace(path)
    return backup


def set_aside(path: Path) -> Path:
    """Moves a file into backups/ under a number that no earlier backup has."""
    folder = paths.work_dir() / "backups"
    folder.mkdir(exist_ok=True)
    for number in itertools.count(1):
        backup = folder / f"{path.stem.lstrip('.')}.{number}{path.suffix}"
        try:
            backup.touch(exist_ok=False)  # Claims the name.
        except FileExistsError:
            continue
        break
    path.replace(backup)
    return backup


def task(exercise: Exercise) -> str:
    """The comment at the top of the starter."""
    lines = source.read(exercise.starter).split("\n")
    return "\n".join(line[3:] for line in itertools.takewhile(lambda x: x[:2] == "//", lines))


def shown(path: Path) -> str:
    """A path as the student would type it."""
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative
