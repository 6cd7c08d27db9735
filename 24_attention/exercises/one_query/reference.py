import math
from random import Random


def eighths(rng: Random, firsts: list[int]) -> list[float]:
    """Rows of 32 numbers whose products add exactly. Each begins with one of `firsts`."""
    return [rng.randint(-16, 16) / 8 if col else first for first in firsts for col in range(32)]


def inputs(rng: Random, heads: int, n: int) -> dict[str, object]:
    # A head's scores are near 135, where exp overflows a float, or near -135, or rise by 270.
    kinds = [[24] * n, [-24] * n, [48 * j // n - 24 for j in range(n)]]
    return {
        "q": eighths(rng, [32] * heads),
        "k": eighths(rng, [first for head in range(heads) for first in kinds[head % 3]]),
        "v": eighths(rng, [rng.randint(-2, 2) for _ in range(heads * n)]),
    }


def expected(q: list[float], k: list[float], v: list[float], n: int) -> dict[str, object]:
    out = []
    for head in range(len(q) // 32):
        rows = range(head * n, head * n + n)
        dots = {j: sum(q[head * 32 + c] * k[j * 32 + c] for c in range(32)) for j in rows}
        weights = {j: math.exp(dot / math.sqrt(32)) for j, dot in dots.items()}
        total = sum(weights.values())
        out += [sum(weights[j] * v[j * 32 + c] for j in rows) / total for c in range(32)]
    return {"out": out}
