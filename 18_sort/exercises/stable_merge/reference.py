from random import Random


def inputs(rng: Random, m: int, n: int) -> dict[str, object]:
    def keys(count: int) -> list[int]:
        return sorted(rng.randrange((m + n) // 10) for _ in range(count))

    return {"a": keys(m), "b": keys(n)}


def expected(a: list[int], b: list[int]) -> dict[str, object]:
    return {"sources": sorted(range(len(a) + len(b)), key=(a + b).__getitem__)}
