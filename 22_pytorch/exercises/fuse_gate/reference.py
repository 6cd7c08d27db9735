import math
from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {name: [rng.uniform(-4, 4) for _ in range(n)] for name in ("x", "g")}


def expected(x: list[float], g: list[float]) -> dict[str, object]:
    return {"y": [a * b / (1 + math.exp(-a)) for a, b in zip(x, g, strict=True)]}
