from random import Random


def inputs(rng: Random, n: int, parts: int) -> dict[str, object]:
    return {"h_in": [rng.randint(1, 999) for _ in range(n * parts)]}


def expected(h_in: list[int], n: int, parts: int) -> dict[str, object]:
    return {"h_out": [sum(h_in[i::n]) for i in range(n)] * parts}
