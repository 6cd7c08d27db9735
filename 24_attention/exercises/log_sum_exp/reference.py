import math
from random import Random


def inputs(rng: Random, rows: int, n: int) -> dict[str, object]:
    # Whole eighths, which a float holds exactly. Rows lie near 120, near -120 or rise by 240.
    middles = [[120] * n, [-120] * n, [240 * col // n - 120 for col in range(n)]]
    return {"x": [m + rng.randint(-24, 24) / 8 for row in range(rows) for m in middles[row % 3]]}


def expected(x: list[float], n: int) -> dict[str, object]:
    return {"y": [math.log(sum(map(math.exp, x[i : i + n]))) for i in range(0, len(x), n)]}
