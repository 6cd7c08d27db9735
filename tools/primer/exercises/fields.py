"""Takes typed values from exercise.json. A ValueError says what is wrong, for the author."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import Any

from primer.console import did_you_mean

_JSON_NAMES = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}


def only(data: Mapping[str, Any], fields: Collection[str]) -> None:
    for name in data:
        if name not in fields:
            raise ValueError(
                f'the field "{name}" is none of {", ".join(fields)}.{did_you_mean(name, fields)}'
            )


def get(data: Mapping[str, Any], name: str, kind: type, default: Any = None) -> Any:
    if name not in data:
        if default is None:
            raise ValueError(f'"{name}" is missing')
        return default
    if type(data[name]) not in ((int, float) if kind is float else (kind,)):
        raise ValueError(f'"{name}" must be {_JSON_NAMES.get(kind, "a number")}')
    return data[name]


def items(data: Mapping[str, Any], name: str, kind: type, default: Any = None) -> list[Any]:
    listed: list[Any] = get(data, name, list, default)
    if not all(isinstance(item, kind) for item in listed):
        raise ValueError(f'each item of "{name}" must be {_JSON_NAMES[kind]}')
    return listed


def positive(
    data: Mapping[str, Any], name: str, default: float | None = None, most: float = 1e6
) -> float:
    value: float = get(data, name, float, default)
    if name in data and not (math.isfinite(value) and 0 < value <= most):
        raise ValueError(f'"{name}" must be above 0, and at most {most:.0f}')
    return value


def choice(
    data: Mapping[str, Any], name: str, choices: Collection[str], default: str | None = None
) -> str:
    value: str = get(data, name, str, default)
    if value not in choices:
        raise ValueError(f'"{name}" must be one of {", ".join(choices)}')
    return value
