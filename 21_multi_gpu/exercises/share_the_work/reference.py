from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"h_in": [rng.uniform(2, 9) for _ in range(n)]}


def expected(h_in: list[float], parts: int) -> dict[str, object]:
    return {"h_out": [2 * x for x in h_in], "partsQueued": [parts]}
