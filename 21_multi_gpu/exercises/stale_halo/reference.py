from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"h_in": [rng.randint(1, 999) for _ in range(2 * n)]}


def expected(h_in: list[int]) -> dict[str, object]:
    sums = [sum(h_in[max(i - 1, 0) : i + 2]) for i in range(len(h_in))]
    return {"h_out": sums, "hostWaits": [0]}
