from operator import mul
from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {name: [rng.uniform(-2, 2) for _ in range(n)] for name in "ab"}


def expected(a: list[float], b: list[float], n: int) -> dict[str, object]:
    backwards = b[::-1] * 2  # From n - 1 - i on, this is b[i], b[i - 1] and so on.
    return {"out": [sum(map(mul, a, backwards[n - 1 - i :])) for i in range(n)]}
