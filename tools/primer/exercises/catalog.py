"""Finds exercises: in the chapters, in a student pack, and in an instructor's own folders."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from primer import paths
from primer.console import did_you_mean
from primer.errors import UsageError
from primer.exercises import manifest
from primer.exercises.model import MANIFEST, Exercise


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--exercises",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="also use the exercises in DIR (or set PRIMER_EXERCISES)",
    )


def add_name(parser: argparse.ArgumentParser) -> None:
    """For a command about one exercise: it goes on with `find(args.name, args.exercises)`."""
    parser.add_argument("name", metavar="NAME", help="an exercise, as `list` names it")
    add_option(parser)


def load_all(extra: Sequence[Path] = ()) -> list[Exercise]:
    """Every exercise, in the order in which to do them."""
    groups = _groups(extra)
    chosen = _by_name(groups)
    return [
        exercise
        for group in groups
        for exercise in _in_order([folder for folder in group if chosen[folder.name] == folder])
    ]


def find(name: str, extra: Sequence[Path] = ()) -> Exercise:
    """One exercise, by its name or its folder. Only its own manifest is read."""
    folders = _by_name(_groups(extra))
    if name in folders:
        return manifest.load(folders[name])
    if os.path.isfile(os.path.join(name, MANIFEST)):
        return manifest.load(Path(name))
    # Tab completion offers work/NAME.cu, so that is taken for NAME.
    plain = Path(name).name.lower().removesuffix(".cu").replace("-", "_")
    if plain in folders and not os.path.isdir(name):
        return manifest.load(folders[plain])
    guess = _chapter_guess(plain) or did_you_mean(plain, folders)
    listing = f"`{paths.command()} list` shows them all."
    raise UsageError(f"there is no exercise called {name}.{guess} {listing}")


def suggestion(verb: str, exercise: Exercise) -> str:
    """A command about this exercise that works as printed, also for one from --exercises."""
    words = [verb, exercise.name]
    usual = _by_name(_groups(())).get(exercise.name)
    if usual is None or usual.resolve() != exercise.folder.resolve():
        words += ["--exercises", os.path.relpath(exercise.folder.resolve().parent)]
    return f"{paths.command()} {shlex.join(words)}"


def is_exercise(name: str, extra: Sequence[Path] = ()) -> bool:
    return name in _by_name(_groups(extra))


def _chapter_guess(word: str) -> str:
    """For a word such as 1, 01 or hello: a sentence that names that chapter's exercises."""
    for chapter in paths.chapters():
        number, _, title = chapter.name.partition("_")
        if word in (chapter.name, number, number.lstrip("0"), title):
            names = ", ".join(exercise.name for exercise in _in_order(_folders(chapter)))
            return f" Chapter {number} has {names}." if names else ""
    return ""


def load_under(folder: Path) -> list[Exercise]:
    """The exercises of a chapter, of a folder of exercises, or of one exercise's own folder."""
    return _in_order(_required(folder))


def _in_order(folders: list[Path]) -> list[Exercise]:
    return sorted(map(manifest.load, folders), key=lambda exercise: (exercise.order, exercise.name))


def _groups(extra: Sequence[Path]) -> list[list[Path]]:
    ours = [*sorted(paths.ROOT.glob("[0-9][0-9]_*/exercises")), paths.ROOT / "exercises"]
    listed = [
        Path(part) for part in os.environ.get("PRIMER_EXERCISES", "").split(os.pathsep) if part
    ]
    theirs = dict.fromkeys(folder.resolve() for folder in [*listed, *extra])
    groups = [*map(_folders, ours), *map(_required, theirs)]
    return [group for i, group in enumerate(groups) if group not in groups[:i]]


def _by_name(groups: list[list[Path]]) -> dict[str, Path]:
    """A later group wins, so that an instructor's private version replaces our public one."""
    return {folder.name: folder for group in groups for folder in group}


def _folders(parent: Path) -> list[Path]:
    patterns = (MANIFEST, f"*/{MANIFEST}", f"exercises/*/{MANIFEST}")
    return sorted(found.parent for pattern in patterns for found in parent.glob(pattern))


def _required(parent: Path) -> list[Path]:
    if not parent.is_dir():
        raise UsageError(f"{parent} is not a folder")
    if folders := _folders(parent):
        return folders
    raise UsageError(f"{parent} holds no exercise: no folder in it has an {MANIFEST}")
