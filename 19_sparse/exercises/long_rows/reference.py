from itertools import pairwise
from random import Random


def inputs(rng: Random, rows: int, entries: int) -> dict[str, object]:
    starts = [0, *sorted(rng.randint(0, entries) for _ in range(rows - 1)), entries]
    return {
        "rowStart": starts,
        "column": [rng.randrange(rows) for _ in range(entries)],
        "value": [rng.randint(1, 9) for _ in range(entries)],
        "x": [rng.randint(1, 99) for _ in range(rows)],
    }


def expected(
    rowStart: list[int], column: list[int], value: list[float], x: list[float]
) -> dict[str, object]:
    terms = [v * x[c] for v, c in zip(value, column, strict=True)]
    return {"y": [sum(terms[start:end]) for start, end in pairwise(rowStart)]}
