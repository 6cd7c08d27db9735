from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"x": [rng.randint(-9, -1)] + [rng.randint(-9, 9) for _ in range(n - 1)]}


def expected(x: list[int]) -> dict[str, object]:
    positives = sum(value < 0 for value in x)  # The layer before negates x.
    return {"positives": [positives], "hostWaits": [0]}
