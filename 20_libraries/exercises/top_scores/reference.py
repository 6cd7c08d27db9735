from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    # Many are equal, and many others differ only in a float's last bits.
    return {"scores": [rng.randrange(-20, 20) + rng.randrange(4) / 2**19 for _ in range(n)]}


def expected(scores: list[float], k: int) -> dict[str, object]:
    return {"best": sorted(range(len(scores)), key=lambda i: -scores[i])[:k]}
