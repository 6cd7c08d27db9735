from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {name: [rng.uniform(-2, 2) for _ in range(n)] for name in "ab"}


def expected(a: list[float], b: list[float], n: int) -> dict[str, object]:
    return {"out": [sum(a[j] * b[i - j] for j in range(n)) for i in range(n)]}
