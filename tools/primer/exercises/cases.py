"""Reads the cases of exercise.json, in which values for the function stand beside settings."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from primer.console import did_you_mean
from primer.exercises import fields, source
from primer.exercises.model import RUNS, VISIBILITIES, Case

SETTINGS = ("starterPasses", "weight", "hidden", "visibility", "seconds", "run", "speed")
NOTE = "note"  # A value that is only for the case's label.


def parse(data: Mapping[str, Any], read: Collection[str], seconds: float) -> Case:
    """A name that the exercise reads, as a function may read `weight`, is a value."""
    settings = {name: data[name] for name in SETTINGS if name in data and name not in read}
    values = {name: value for name, value in data.items() if name not in settings}
    if not values or not all(isinstance(value, int | float | str) for value in values.values()):
        raise ValueError('each case must hold numbers or strings, like {"n": 257}')
    hidden = fields.get(settings, "hidden", bool, False)
    # Gradescope's own "hidden" would still show the student a total that counts the case.
    visibility = fields.choice(
        settings, "visibility", VISIBILITIES, "after_published" if hidden else "visible"
    )
    if "hidden" in settings and hidden == (visibility == "visible"):
        raise ValueError(f'"hidden" contradicts "visibility": "{visibility}"')
    return Case(
        values=values,
        starter_passes=fields.get(settings, "starterPasses", bool, False),
        weight=fields.positive(settings, "weight", 1),
        visibility=visibility,
        concealed=visibility == "hidden" or (hidden and "visibility" not in settings),
        seconds=fields.positive(settings, "seconds", seconds),
        run=fields.choice(settings, "run", RUNS, "checked"),
        measured=fields.get(settings, "speed", bool, False),
    )


def meaningless(cases: Collection[Case], read: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each key that nothing reads, and a sentence that offers the setting which it resembles."""
    for name in dict.fromkeys(name for case in cases for name in case.values):
        if name not in read and name != NOTE:
            yield name, did_you_mean(name.lower(), SETTINGS)


def read_by(reference: Path) -> set[str]:
    """The parameters of inputs() and expected(), found without running the file."""
    try:
        tree = ast.parse(source.read(reference))
    except SyntaxError as error:
        raise ValueError(f"{reference.name}:{error.lineno}: {error.msg}") from None
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    assigned = {
        target.id
        for node in tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    called = ("inputs", "expected")
    within: list[ast.AST] = [functions[name].args for name in called if name in functions]
    if assigned.intersection(called):  # As in `inputs = draw`: any function may be the one.
        within = [tree]
    return {node.arg for part in within for node in ast.walk(part) if isinstance(node, ast.arg)}
