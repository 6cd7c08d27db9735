from random import Random


def inputs(rng: Random, width: int, height: int) -> dict[str, object]:
    return {"a": [rng.randint(1, 20) for _ in range(width * height)]}


def expected(a: list[float], width: int) -> dict[str, object]:
    return {"sums": [sum(a[column::width]) for column in range(width)]}
