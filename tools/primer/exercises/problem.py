"""One case with its inputs drawn and its expected outputs worked out by reference.py."""

from __future__ import annotations

import functools
import inspect
import math
import random
import struct
import traceback
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from primer.errors import PrimerError
from primer.exercises import expression, source
from primer.exercises.model import STREAM, TYPE_CODES, Case, Exercise, Parameter, components

RETURNED = "return"
PRINTED = "stdout"

# One expected element: a number, any of a set of numbers, or None for "anything".
Wanted = float | set[int] | None


@dataclass(frozen=True)
class Output:
    name: str
    type: str  # A plain one. A vector's components are the last axis of the shape.
    shape: tuple[int, ...]
    before: bytes  # What it holds when the answer is called.
    wanted: Sequence[Wanted]

    @functools.cached_property
    def work(self) -> frozenset[int]:
        """The elements that take computing: not left as they were, not zero, not a status."""
        if self.type == "cudaError_t":
            return frozenset()
        pairs = zip(unpack(self.type, self.before), self.wanted, strict=True)
        return frozenset(i for i, (before, want) in enumerate(pairs) if want and want != before)


@dataclass(frozen=True)
class Problem:
    case: Case
    numbers: Mapping[str, Any]  # The case's values and the numbers passed by value.
    payload: bytes  # All that the answer's process is given.
    outputs: tuple[Output, ...]
    lines: Sequence[str] | None  # What it must print, in any order.
    uploaded: int  # Bytes that the checker itself copies to the device, and back.
    downloaded: int
    device_inputs: int  # Bytes.
    largest_array: tuple[int, int]  # How many elements it has, and the bytes of each.

    @property
    def work(self) -> int:
        """How many of the results take computing."""
        return len(self.lines or ()) + sum(len(output.work) for output in self.outputs)

    def without_lines(self) -> Problem:
        return replace(self, lines=None)


def unpack(element: str, data: bytes) -> list[Any]:
    return array(TYPE_CODES[components(element)[0]], data).tolist()


def _size(element: str) -> int:
    plain, count = components(element)
    return count * array(TYPE_CODES[plain]).itemsize


def _flat(element: str, given: Any) -> list[Any]:
    """A list, an array of NumPy's or Python's, text for chars, or tuples for a vector type."""
    if isinstance(given, str | bytes) and _size(element) == 1:
        return unpack(element, given.encode() if isinstance(given, str) else given)
    elements = given.ravel().tolist() if hasattr(given, "ravel") else list(given)
    if components(element)[1] > 1 and elements and isinstance(elements[0], tuple | list):
        return [component for vector in elements for component in vector]
    return elements


def _single(element: str, value: Any) -> Any:
    """A value that is passed or returned, as an array of one."""
    return value if isinstance(value, str) and _size(element) == 1 else [value]


def prepare(exercise: Exercise, case: Case, seed: int) -> Problem:
    try:
        return _prepare(exercise, case, random.Random(f"{seed}/{exercise.name}/{case.label}"))
    except Exception as error:  # reference.py is an author's own code, so anything can go wrong.
        frames = traceback.extract_tb(error.__traceback__)
        inside = [f":{f.lineno}" for f in frames if f.filename == str(exercise.reference)]
        raise PrimerError(
            f"{exercise.reference}{inside[-1] if inside else ''}: with {case.label}: "
            f"{type(error).__name__}: {error}"
        ) from None


def _prepare(exercise: Exercise, case: Case, rng: random.Random) -> Problem:
    reference = _load(exercise.reference, exercise.reference.stat().st_mtime_ns)
    if "expected" not in reference:
        raise ValueError("it must define expected()")
    values: dict[str, Any] = dict(case.values)
    if "inputs" in reference:
        values.update(_call(reference["inputs"], {"rng": rng, **values}))

    parameters = [p for p in exercise.function.parameters if p.type != STREAM]
    contents = {p.name: _contents(p, values) for p in parameters}
    for parameter in parameters:
        if parameter.is_input:  # The reference works on the inputs as C's types round them.
            elements = unpack(parameter.type, contents[parameter.name])
            if (count := components(parameter.type)[1]) > 1:
                elements = list(zip(*[iter(elements)] * count, strict=True))
            values[parameter.name] = elements if parameter.layout else elements[0]

    wanted = _call(reference["expected"], values)
    lines = wanted.pop(PRINTED, None)
    outputs = [
        _output(p.name, p.type, _shape(p, values), contents[p.name], wanted)
        for p in parameters
        if p.is_output
    ]
    if (returns := exercise.function.returns) != "void":
        if RETURNED in wanted:
            wanted[RETURNED] = _single(returns, wanted[RETURNED])
        outputs.append(_output(RETURNED, returns, (), _poison(returns, 1), wanted))
    if extra := wanted.keys() - {output.name for output in outputs}:
        raise ValueError(f"expected() gives {min(extra)}, which is not an output")
    if not lines and all(value is None for output in outputs for value in output.wanted):
        raise ValueError("expected() gives nothing to compare, so any answer would pass")

    on_device = [p for p in parameters if p.layout and p.layout.place == "device"]
    arrays = [(len(contents[p.name]), _size(p.type)) for p in parameters if p.layout]
    most, size = max(arrays, default=(0, 1))
    return Problem(
        case=case,
        numbers={k: v for k, v in values.items() if isinstance(v, int | float | str)},
        payload=b"".join(
            _extent(p, contents[p.name], values) + contents[p.name] for p in parameters
        ),
        outputs=tuple(outputs),
        lines=lines,
        uploaded=sum(len(contents[p.name]) for p in on_device),
        downloaded=sum(len(contents[p.name]) for p in on_device if p.is_output),
        device_inputs=sum(len(contents[p.name]) for p in on_device if p.is_input),
        largest_array=(most // size, size),
    )


@functools.lru_cache(maxsize=64)
def _load(path: Path, _modified: int) -> dict[str, Any]:
    """Runs the file without importing it, which would leave a __pycache__ in the exercise."""
    namespace: dict[str, Any] = {"__name__": "reference", "__file__": str(path)}
    exec(compile(source.read(path), str(path), "exec", dont_inherit=True), namespace)
    return namespace


def _call(function: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Calls it with just the values that it names."""
    named = inspect.signature(function).parameters
    result = function(**{name: values[name] for name in named if name in values})
    if not isinstance(result, dict):
        raise ValueError(f"{function.__name__}() must return a dict")
    return dict(result)


def _shape(parameter: Parameter, values: Mapping[str, Any]) -> tuple[int, ...]:
    sizes = parameter.layout.shape if parameter.layout else ()
    return tuple(int(expression.evaluate(size, values)) for size in sizes)


def _poison(element: str, count: int) -> bytes:
    """NaN for floating point, and a pattern that is an unlikely result for integers."""
    is_real = TYPE_CODES[components(element)[0]] in "fd"
    return (b"\xff" if is_real else b"\xa5") * (count * _size(element))


def _contents(parameter: Parameter, values: Mapping[str, Any]) -> bytes:
    count = math.prod(_shape(parameter, values))
    if not parameter.is_input:
        return _poison(parameter.type, count)
    if parameter.name not in values:
        raise ValueError(f"neither the case nor inputs() gives {parameter.name}")
    element, value = parameter.type, values[parameter.name]
    plain, each = components(element)
    given, count = (
        _flat(element, value if parameter.layout else _single(element, value)),
        count * each,
    )
    if len(given) != count:
        raise ValueError(f"inputs() gives {len(given)} elements for {parameter.name}, not {count}")
    return array(TYPE_CODES[plain], given).tobytes()


def _extent(parameter: Parameter, contents: bytes, values: Mapping[str, Any]) -> bytes:
    """A PrimerExtent of harness.h."""
    if parameter.layout is None:
        return b""
    offset = int(expression.evaluate(parameter.layout.offset, values))
    return struct.pack("QQ", len(contents), offset * _size(parameter.type))


def _output(
    name: str, element: str, shape: tuple[int, ...], before: bytes, wanted: Mapping[str, Any]
) -> Output:
    if name not in wanted:
        raise ValueError(f'expected() gives nothing for "{name}"')
    elements = _flat(element, wanted[name])
    element, count = components(element)
    shape += (count,) if count > 1 else ()
    if len(elements) != math.prod(shape):
        raise ValueError(
            f"expected() gives {len(elements)} elements for {name}, not {math.prod(shape)}"
        )
    if not all(issubclass(kind, float | int | set | None) for kind in set(map(type, elements))):
        raise ValueError(f"expected() must give numbers, sets or None for {name}, in a flat list")
    return Output(name, element, shape, before, elements)
