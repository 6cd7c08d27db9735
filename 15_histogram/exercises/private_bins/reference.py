from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"values": [rng.randrange(1000) for _ in range(n)]}


def expected(values: list[int]) -> dict[str, object]:
    counts = [0] * 1000
    for value in values:
        counts[value] += 1
    return {"counts": counts}
