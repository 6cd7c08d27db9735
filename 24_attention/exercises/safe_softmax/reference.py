import math
from random import Random


def inputs(rng: Random, rows: int, n: int) -> dict[str, object]:
    # Whole eighths, which a float holds exactly, or which vanish beside 2^60 in a double too.
    # Every fifth score is masked in all rows.
    middles = [0, 500, -500, -math.inf, -(2.0**60)]
    scores = [middles[i // n % len(middles)] + rng.randint(-24, 24) / 8 for i in range(rows * n)]
    return {"x": [-math.inf if i % n % 5 == 4 else score for i, score in enumerate(scores)]}


def weights(row: list[float]) -> list[float]:
    top = max(row)
    if top == -math.inf:
        return [0.0] * len(row)
    total = sum(math.exp(score - top) for score in row)
    return [math.exp(score - top) / total for score in row]


def expected(x: list[float], n: int) -> dict[str, object]:
    return {"y": [w for first in range(0, len(x), n) for w in weights(x[first : first + n])]}
