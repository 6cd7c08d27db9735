"""Compares what an answer produced with the reference, and describes any difference."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from primer.exercises.model import TYPE_CODES, Tolerance
from primer.exercises.problem import RETURNED, Output, Wanted, unpack
from primer.exercises.result import Mistake

SHOWN = 3
MAP_ROWS = 12
MAP_COLUMNS = 48

_ERROR_NAMES = {
    0: "cudaSuccess",
    1: "cudaErrorInvalidValue",
    2: "cudaErrorMemoryAllocation",
    9: "cudaErrorInvalidConfiguration",
    101: "cudaErrorInvalidDevice",
    700: "cudaErrorIllegalAddress",
    719: "cudaErrorLaunchFailure",
}


def wrong_indices(output: Output, data: bytes, tolerance: Tolerance) -> list[int]:
    absolute = tolerance.absolute
    relative = tolerance.relative if TYPE_CODES[output.type] in "fd" else 0.0

    def matches(got: float, wanted: Wanted) -> bool:
        if wanted is None:
            return True
        if isinstance(wanted, set):
            return got in wanted
        # Every comparison with NaN is false, so NaN matches nothing.
        return math.isfinite(wanted) and abs(got - wanted) <= absolute + relative * abs(wanted)

    pairs = zip(unpack(output.type, data), output.wanted, strict=True)
    return [
        i for i, (got, wanted) in enumerate(pairs) if got != wanted and not matches(got, wanted)
    ]


def compare_output(output: Output, data: bytes, tolerance: Tolerance) -> Mistake | None:
    wrong = wrong_indices(output, data, tolerance)
    if not wrong:
        return None
    got = unpack(output.type, data)
    if output.name == RETURNED:
        returned, wanted = (", ".join(_show(output, v) for v in vs) for vs in (got, output.wanted))
        return Mistake("wrong-values", f"returned {returned}, expected {wanted}")

    size = len(data) // len(got)
    spans = ((i, slice(i * size, (i + 1) * size)) for i in wrong)
    untouched = {i for i, span in spans if data[span] == output.before[span]}
    where = _region(output, wrong) if len(wrong) > 1 else ""
    lines = [f"{output.name} is wrong in {len(wrong)} of {len(got)} elements{where}"]
    for i in wrong[:SHOWN]:
        state = "was never set" if i in untouched else f"is {_show(output, got[i])}"
        place = "".join(f"[{index}]" for index in _coordinates(output.shape, i))
        lines.append(f"  {output.name}{place} {state}, expected {_show(output, output.wanted[i])}")
    if len(output.shape) >= 2:
        lines += _map(output.shape, wrong, untouched)
    kind = "never-written" if 2 * len(untouched) > len(wrong) else "wrong-values"
    return Mistake(kind, "\n".join(lines))


def printed_lines(stdout: str) -> Counter[str]:
    return Counter(" ".join(line.split()) for line in stdout.splitlines() if line.strip())


def compare_lines(wanted: Sequence[str], stdout: str) -> Mistake | None:
    """Threads print in no fixed order, so only how often each line appears is compared."""
    expected, printed = printed_lines("\n".join(wanted)), printed_lines(stdout)
    lines = []
    for what, differing in (("missing", expected - printed), ("not expected", printed - expected)):
        if differing:
            lines.append(f"{what} ({differing.total()} in all):")
            lines += [f"  {line[:100]}" for line in list(differing)[:SHOWN]]
    return Mistake("wrong-text", "\n".join(lines)) if lines else None


def _show(output: Output, value: Wanted) -> str:
    if isinstance(value, set):
        return " or ".join(_show(output, option) for option in sorted(value))
    if output.type == "cudaError_t" and isinstance(value, int):
        return _ERROR_NAMES.get(value, f"CUDA error {value}")
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def _coordinates(shape: tuple[int, ...], index: int) -> list[int]:
    return [index // math.prod(shape[axis + 1 :]) % size for axis, size in enumerate(shape)]


def _region(output: Output, wrong: list[int]) -> str:
    """The smallest box around the wrong elements, such as c[0..3][32], unless that is all."""
    box, whole = "", True
    for axis, size in enumerate(output.shape):
        stride = math.prod(output.shape[axis + 1 :])
        along = {i // stride % size for i in wrong}
        box += f"[{min(along)}..{max(along)}]" if len(along) > 1 else f"[{min(along)}]"
        whole = whole and {0, size - 1} <= along
    return "" if whole else f", all of them in {output.name}{box}"


def _map(shape: tuple[int, ...], wrong: list[int], untouched: set[int]) -> list[str]:
    """The first two dimensions, shrunk so that a single wrong element still shows."""
    rows, columns, depth = shape[0], shape[1], math.prod(shape[2:])
    tall, wide = math.ceil(rows / MAP_ROWS), math.ceil(columns / MAP_COLUMNS)
    cells = [["."] * math.ceil(columns / wide) for _ in range(0, rows, tall)]
    for i in wrong:
        row, column = divmod(i // depth, columns)
        line = cells[row // tall]
        if line[column // wide] != "X":
            line[column // wide] = "?" if i in untouched else "X"
    scale = f"; a mark covers {tall} x {wide}" if tall * wide > 1 else ""
    legend = f"map of {rows} rows x {columns} columns (. right, X wrong, ? never set{scale}):"
    margin = len(str(rows - 1)) + 2
    return [legend, *(f"{i * tall:{margin}} {''.join(line)}" for i, line in enumerate(cells))]
