import math
from random import Random


def eighths(rng: Random, rows: int, first: float | None = None) -> list[float]:
    """Rows of 32 numbers whose products add exactly. Each begins with `first`, if that is given."""
    return [first if first and i % 32 == 0 else rng.randint(-16, 16) / 8 for i in range(rows * 32)]


def inputs(rng: Random, heads: int, n: int) -> dict[str, object]:
    # 24 * 24 lifts every score to about 100, where exp overflows a float.
    return {
        "q": eighths(rng, heads, 24),
        "k": eighths(rng, heads * n, 24),
        "v": eighths(rng, heads * n),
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
