from itertools import accumulate
from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"x": [rng.randint(-9, 9) for _ in range(n)]}


def expected(x: list[int]) -> dict[str, object]:
    return {"out": list(accumulate(x))}
