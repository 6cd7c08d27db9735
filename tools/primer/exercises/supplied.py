"""The author's own headers and data files, and who may have each.

A file is supplied if "files" lists it, or if a string in something supplied names it. Every other
file in the folder is secret.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from primer.exercises import source
from primer.exercises.model import MANIFEST, Case, Exercise


def for_answers(exercise: Exercise, cases: Iterable[Case] = ()) -> list[Path]:
    """What an answer may include, or open while it runs these cases."""
    cases = list(cases)
    hidden = any(case.hidden for case in cases)
    code = [*filter(Path.is_file, (exercise.starter, exercise.harness))]
    found = _listed(exercise, exercise.files + (exercise.hidden_files if hidden else ()))
    found |= _named(exercise, (v for case in cases for v in case.values.values()))
    pending = [*code, *filter(_is_code, found)]
    while pending:
        strings = [t.strip('"') for t in source.tokens(source.read(pending.pop())) if t[0] == '"']
        new = _named(exercise, strings) - found
        found |= new
        pending += filter(_is_code, new)
    return sorted(found if hidden else found - _listed(exercise, exercise.hidden_files))


def for_checker(exercise: Exercise, hidden: bool) -> list[Path]:
    """All that a check needs, with or without the hidden cases."""
    found = {*for_answers(exercise, (case for case in exercise.cases if hidden or not case.hidden))}
    found |= _named(exercise, strings_in_reference(exercise))
    private = _listed(exercise, exercise.hidden_files)
    found = found | private if hidden else found - private
    fixed = (exercise.folder / MANIFEST, exercise.reference, exercise.starter, exercise.harness)
    return [*filter(Path.is_file, fixed), *sorted(found)]


def strings_in_reference(exercise: Exercise) -> list[str]:
    nodes = ast.walk(ast.parse(source.read(exercise.reference)))
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def own_files(exercise: Exercise) -> set[Path]:
    """All in the folder but the files that every exercise has, and those of tools."""
    usual = {exercise.folder / MANIFEST, exercise.reference, exercise.starter, exercise.harness}
    usual |= {exercise.solution, exercise.answers}
    return {
        path
        for path in exercise.folder.rglob("*")
        if not re.search(r"(^|/)(\.|__pycache__)", path.relative_to(exercise.folder).as_posix())
        and path.is_file()
    } - usual


def _is_code(path: Path) -> bool:
    return path.suffix in source.SUFFIXES


def _listed(exercise: Exercise, patterns: Iterable[str]) -> set[Path]:
    matched = {path for pattern in patterns for path in exercise.folder.glob(pattern)}
    return {path for path in own_files(exercise) if matched.intersection((path, *path.parents))}


def _named(exercise: Exercise, strings: Iterable[object]) -> set[Path]:
    names = {PurePosixPath(string).name for string in strings if isinstance(string, str)}
    return {path for path in own_files(exercise) if path.name in names}
