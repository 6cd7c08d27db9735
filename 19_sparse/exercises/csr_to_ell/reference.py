from itertools import pairwise
from random import Random


def inputs(rng: Random, rows: int, width: int, entries: int) -> dict[str, object]:
    places = rng.sample(range(rows * width), entries)
    return {
        "rowStart": [sum(place < row * width for place in places) for row in range(rows + 1)],
        "column": [rng.randint(1, 999) for _ in range(entries)],
        "value": [rng.randint(1, 99) for _ in range(entries)],
    }


def expected(
    rowStart: list[int], column: list[float], value: list[float], width: int
) -> dict[str, object]:
    def padded(items: list[float]) -> list[float]:
        rows = [items[start:end] for start, end in pairwise(rowStart)]
        return [row[j] if j < len(row) else 0 for j in range(width) for row in rows]

    return {"ellColumn": padded(column), "ellValue": padded(value)}
