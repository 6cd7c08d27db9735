import itertools
from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"x": [rng.randint(1, 1000) for _ in range(n)]}


def expected(x: list[int]) -> dict[str, object]:
    return {"y": list(itertools.accumulate(x[:-1], initial=0))}
