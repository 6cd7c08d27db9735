from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    keys = [rng.randint(-n // 8, n // 8) for _ in range(n - 1)]
    return {"keys": [n, *keys], "values": list(range(n))}


def expected(keys: list[int]) -> dict[str, object]:
    return {"keys": sorted(keys), "values": sorted(range(len(keys)), key=keys.__getitem__)}
