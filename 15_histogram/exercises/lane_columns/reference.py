from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"grey": [rng.randrange(256) for _ in range(n)]}


def expected(grey: list[int]) -> dict[str, object]:
    bins = [value // 2 for value in grey]
    return {"counts": [bins.count(index) for index in range(128)]}
