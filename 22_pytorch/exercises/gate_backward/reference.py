import math
from random import Random

STEP = 1e-5


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {name: [rng.uniform(-3, 3) for _ in range(n)] for name in ("gradY", "x", "g")}


def gate(x: float, g: float) -> float:
    return x * g / (1 + math.exp(-x))


def expected(gradY: list[float], x: list[float], g: list[float]) -> dict[str, object]:
    """By differences, as gradcheck does."""
    rows = list(zip(gradY, x, g, strict=True))
    return {
        "gradX": [d * (gate(a + STEP, b) - gate(a - STEP, b)) / (2 * STEP) for d, a, b in rows],
        "gradG": [d * (gate(a, b + STEP) - gate(a, b - STEP)) / (2 * STEP) for d, a, b in rows],
    }
