from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    rest = [rng.uniform(-1, 1) * 10 ** rng.randint(-3, 6) for _ in range(n - 3)]
    return {"x": [0.5, -1.5, -2.5, *rest]}


def expected(x: list[float]) -> dict[str, object]:
    return {"x": sorted(x)}
