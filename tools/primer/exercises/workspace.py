"""A student's working copies. Nothing here overwrites or deletes one."""

from __future__ import annotations

import itertools
import os
from pathlib import Path

from primer import editor, files, paths
from primer.errors import UsageError
from primer.exercises import catalog, source, supplied
from primer.exercises.model import Exercise


def working_copy(exercise: Exercise) -> Path:
    return paths.work_dir() / exercise.file_name


def answer(exercise: Exercise, named: Path | None) -> Path:
    """The file that was named, or else the working copy. It has to exist."""
    file = named or working_copy(exercise)
    if file.is_dir():
        raise UsageError(f"{shown(file)} is a folder. Name the .cu file to check.")
    if not file.exists():
        advice = "" if named else f" Begin with `{catalog.suggestion('start', exercise)}`."
        raise UsageError(f"{shown(file)} does not exist.{advice}")
    return file


def start(exercise: Exercise) -> bool:
    """Copies the starter into the work folder, unless a working copy is already there.

    The exercise's headers go with it, for `run`, `trace` and the student's editor to find.
    """
    for path in supplied.for_answers(exercise):
        if path.suffix in source.SUFFIXES:
            _copy_unless_there(path, paths.work_dir() / path.relative_to(exercise.folder))
    is_new = _copy_unless_there(exercise.starter, working_copy(exercise))
    if is_new and not editor.is_covered(paths.work_dir()):
        files.create(paths.work_dir() / editor.SETTINGS, editor.settings().encode())
    return is_new


def _copy_unless_there(original: Path, path: Path) -> bool:
    return files.create(path, source.read(original).encode())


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
