from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"x": [rng.randrange(3) for _ in range(n)]}


def expected(x: list[int]) -> dict[str, object]:
    places = [i for i in range(len(x) - 1) if x[i] == x[i + 1]]
    return {"places": places + [None] * (len(x) - len(places)), "count": [len(places)]}
