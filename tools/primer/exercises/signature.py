"""Reads the declaration of the function that the checker calls, as C programmers write one."""

from __future__ import annotations

import re
from collections.abc import Mapping

from primer.exercises.model import STREAM, TYPE_CODES, Function, Layout, Parameter, components

_FUNCTION = re.compile(
    r'(?:extern "C" |__host__ )*(?P<returns>[\w: ]+?) (?P<name>\w+) ?\((?P<parameters>.*)\)'
)
_PARAMETER = re.compile(
    r"(?P<type>[\w ]+?)(?: ?(?P<pointer>\*) ?| )(?P<name>\w+) ?(?P<array>\[[^\[\]]*\])?"
)
_QUALIFIER = re.compile(r"\b(const|volatile|__restrict__|__restrict)\b|\bstd::")
_DEFAULT = re.compile(r" ?=[^,]*")
_LAYOUT = re.compile(
    r"(device|host|pinned|managed) +(in|out|inout) *\[(.+)\](?: *offset +(.+))?", re.ASCII
)


def parse(declaration: str, arrays: Mapping[str, object]) -> Function:
    """Raises ValueError with a message for the exercise's author."""
    match = _FUNCTION.fullmatch(" ".join(declaration.split()).rstrip("; "))
    if not match:
        raise ValueError('"function" must read like "void scale(float *x, size_t n)"')
    returns = _bare(match["returns"])
    if returns != "void":
        returns = _known_type(returns)
    # The answer may give a default argument too, and C++ allows only one to do so.
    listed = _DEFAULT.sub("", match["parameters"]).strip()
    texts = [] if listed in ("", "void") else listed.split(",")
    parameters = tuple(_parameter(text.strip(), arrays) for text in texts)
    if extra := arrays.keys() - {parameter.name for parameter in parameters if parameter.layout}:
        raise ValueError(f'"arrays" has {min(extra)}, which is not a pointer in "function"')
    declaration = f"{match.string[: match.start('parameters')]}{listed})"
    return Function(declaration, match["name"], returns, parameters)


def _bare(text: str) -> str:
    return " ".join(_QUALIFIER.sub(" ", text).split())


def _parameter(text: str, arrays: Mapping[str, object]) -> Parameter:
    match = _PARAMETER.fullmatch(_bare(text))
    if not match or (match["pointer"] and match["array"]):
        raise ValueError(
            f'the parameter "{text}" must read like "size_t n", "const float *a" or "float a[]"'
        )
    name, is_array = match["name"], match["pointer"] or match["array"]
    if not is_array:
        return Parameter(name, STREAM if match["type"] == STREAM else _known_type(match["type"]))
    element = _known_type(match["type"])
    described = _LAYOUT.fullmatch(str(arrays.get(name, "")).strip())
    if not described:
        raise ValueError(f'"arrays" must describe {name}, like "device in [height][width]"')
    place, direction, shape, offset = described.groups()
    layout = Layout(place, direction, tuple(re.split(r"\] *\[", shape)), offset or "0")
    return Parameter(name, element, layout)


def _known_type(written: str) -> str:
    """`long unsigned int` and `unsigned long` are one type."""
    words = sorted(written.split(), key=lambda word: not word.endswith("signed"))
    if len(words) > 1 and "char" not in words:
        words = [word for word in words if word not in ("signed", "int")] or ["int"]
    name = " ".join(words)
    if components(name)[0] not in TYPE_CODES:
        raise ValueError(
            f'the type "{written}" is none of {", ".join(TYPE_CODES)}, nor a vector such as float4'
        )
    return name
