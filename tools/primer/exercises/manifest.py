"""Reads exercise.json, and refuses one that is wrong with a message for its author."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from primer.console import say
from primer.errors import PrimerError
from primer.exercises import cases, expression, fields, signature, source
from primer.exercises.model import (
    MANIFEST,
    SECONDS,
    Exercise,
    Function,
    Parameter,
    Target,
    Tier,
    Tolerance,
)

VERSION = 1
KINDS = ("write", "fix", "optimise")

_FIELDS = (
    *("version", "title", "kind", "order", "function", "arrays", "cases", "hints", "seconds"),
    *("targets", "targetShare", "speed", "files", "hiddenFiles"),
    *("tolerance", "picture", "needsKernel", "strict"),
)


def load(folder: Path) -> Exercise:
    path = folder / MANIFEST
    try:
        return _exercise(folder.resolve(), json.loads(source.read(path)))
    except OSError as error:
        raise PrimerError(f"{path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise PrimerError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except ValueError as error:
        raise PrimerError(f"{path}: {error}") from None


def warn(exercises: Iterable[Exercise]) -> None:
    """Not an error, since such a key also serves to give one size two sets of inputs."""
    for exercise in exercises:
        for key, guess in exercise.meaningless.items():
            say(
                f'warning: {exercise.folder / MANIFEST}: "{key}" in a case means nothing: it is no '
                f"setting, and nothing reads it.{guess or f' A label is called {cases.NOTE}.'}"
            )


def without_hidden(exercise: Exercise) -> bytes:
    """The manifest as students get it."""
    data = json.loads(source.read(exercise.folder / MANIFEST))
    shown = zip(data["cases"], exercise.cases, strict=True)
    data["cases"] = [written for written, case in shown if not case.hidden]
    data.pop("hiddenFiles", None)
    return _written(data)


def with_costs(text: bytes, costs: Mapping[str, float]) -> bytes:
    """The manifest with the solution's costs, for where the solution cannot go."""
    data = json.loads(text)
    data["speed"]["solutionCosts"] = costs
    return _written(data)


def _written(data: Any) -> bytes:
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()


def _exercise(folder: Path, data: Any) -> Exercise:
    if not isinstance(data, dict):
        raise ValueError("must hold one JSON object")
    version = fields.get(data, "version", int)
    if version != VERSION:
        raise ValueError(f"has version {version}; this CUDA Primer reads version {VERSION}")
    fields.only(data, _FIELDS)
    if not re.fullmatch(r"[a-z][a-z0-9_]*", folder.name):
        raise ValueError("name the folder in lower-case letters, digits and _; files are named so")
    for name in ("starter.cu", "reference.py"):
        if not (folder / name).is_file():
            raise ValueError(f"there is no {name} beside it")

    function = signature.parse(
        fields.get(data, "function", str), fields.get(data, "arrays", dict, {})
    )
    targets = tuple(map(_target, fields.items(data, "targets", dict, [])))
    speed = fields.get(data, "speed", dict, {})
    fields.only(speed, ("share", "tiers", "solutionCosts"))
    tiers = tuple(map(_tier, fields.items(speed, "tiers", dict) if speed else ()))
    read = cases.read_by(folder / "reference.py") | _read_by(function, targets, tiers)
    seconds = fields.positive(data, "seconds", SECONDS)
    costs = fields.get(speed, "solutionCosts", dict, {})
    listed = tuple(cases.parse(case, read, seconds) for case in fields.items(data, "cases", dict))
    exercise = Exercise(
        folder=folder,
        title=fields.get(data, "title", str),
        kind=fields.choice(data, "kind", KINDS),
        order=fields.get(data, "order", float, 0),
        function=function,
        cases=listed,
        hints=tuple(fields.items(data, "hints", str)),
        targets=targets,
        target_share=fields.positive(data, "targetShare", 0.5, most=1),
        tiers=tiers,
        speed_share=fields.positive(speed, "share", most=1) if speed else 0,
        solution_costs={label: fields.positive(costs, label, most=2**64) for label in costs},
        files=tuple(fields.items(data, "files", str, [])),
        hidden_files=tuple(fields.items(data, "hiddenFiles", str, [])),
        tolerance=_tolerance(fields.get(data, "tolerance", dict, {})),
        picture=fields.get(data, "picture", str, "") or None,
        needs_kernel=fields.get(data, "needsKernel", bool, True),
        strict=fields.get(data, "strict", bool, False),
        meaningless=dict(cases.meaningless(listed, read)),
    )
    _check_together(exercise)
    return exercise


def _read_by(function: Function, targets: Iterable[Target], tiers: Iterable[Tier]) -> set[str]:
    texts = [text for target in targets for text in (target.require, target.when)]
    texts += [tier.require for tier in tiers if tier.require]
    for parameter in function.parameters:
        layout = parameter.layout
        texts += [*layout.shape, layout.offset] if layout else []
    return {p.name for p in function.parameters}.union(*map(expression.names, texts))


def _check_together(exercise: Exercise) -> None:
    if exercise.kind == "optimise" and not (exercise.targets or exercise.tiers):
        raise ValueError('an "optimise" exercise needs "targets" or "speed"')
    if exercise.speed_share and not exercise.tiers:
        raise ValueError('"speed" needs at least one of "tiers"')
    basic = [case for case in exercise.cases if case.run == "checked" and not case.hidden]
    if not basic or (exercise.speed_share < 1 and all(case.starter_passes for case in basic)):
        raise ValueError(
            '"cases" needs at least one case that the starter does not pass, and that is neither '
            'hidden nor given a "run"'
        )
    if len({case.label for case in exercise.cases}) < len(exercise.cases):
        raise ValueError('"cases" lists one case twice')
    for pattern in (*exercise.files, *exercise.hidden_files):
        inside = pattern and not Path(pattern).is_absolute() and ".." not in Path(pattern).parts
        if not inside or not any(exercise.folder.glob(pattern)):
            raise ValueError(f'"{pattern}" names no file in the exercise\'s folder')
    parameters = exercise.function.parameters
    if exercise.picture and not any(_is_picture(p, exercise.picture) for p in parameters):
        raise ValueError(
            '"picture" must name an unsigned char output of [height][width] or [height][width][3]'
        )


def _is_picture(parameter: Parameter, name: str) -> bool:
    shape = parameter.layout.shape if parameter.layout and parameter.is_output else ()
    drawable = len(shape) == 2 or shape[2:] == ("3",)
    return parameter.name == name and parameter.type in ("unsigned char", "uint8_t") and drawable


def _target(data: dict[str, Any]) -> Target:
    fields.only(data, ("require", "when", "advice"))
    expression.sides(fields.get(data, "require", str))
    when, advice = fields.get(data, "when", str, "1"), fields.get(data, "advice", str)
    return Target(data["require"], when, advice)


def _tier(data: dict[str, Any]) -> Tier:
    fields.only(data, ("require", "time", "cost", "weight", "advice"))
    tier = Tier(
        require=fields.get(data, "require", str, ""),
        time=fields.positive(data, "time", 0),
        cost=fields.positive(data, "cost", 0),
        weight=fields.positive(data, "weight", 1),
        advice=fields.get(data, "advice", str, ""),
    )
    if tier.require:
        expression.sides(tier.require)
    elif not (tier.time or tier.cost):
        raise ValueError('each of "tiers" needs "cost", "require" or "time"')
    return tier


def _tolerance(data: dict[str, Any]) -> Tolerance:
    fields.only(data, ("absolute", "relative"))
    if not all(0 <= fields.get(data, name, float) < float("inf") for name in data):
        raise ValueError("a tolerance must be finite and not negative")
    return Tolerance(**data)
