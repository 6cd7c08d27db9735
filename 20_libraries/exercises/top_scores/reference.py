from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"scores": [rng.randrange(-200, 200) / 4 for _ in range(n)]}


def expected(scores: list[float], k: int) -> dict[str, object]:
    return {"best": sorted(range(len(scores)), key=lambda i: -scores[i])[:k]}
