import math
from random import Random


def inputs(rng: Random, rows: int, n: int) -> dict[str, object]:
    # Whole eighths, which a float holds exactly, near 120 and -120 by turns.
    return {"x": [120 - i // n % 2 * 240 + rng.randint(-24, 24) / 8 for i in range(rows * n)]}


def expected(x: list[float], n: int) -> dict[str, object]:
    return {"y": [math.log(sum(map(math.exp, x[i : i + n]))) for i in range(0, len(x), n)]}
