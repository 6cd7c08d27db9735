from random import Random


def inputs(rng: Random, n: int, width: int) -> dict[str, object]:
    return {"rows": [rng.randint(1, 99) for _ in range(n * width)]}


def expected(rows: list[float], width: int) -> dict[str, object]:
    return {"cache": rows, "sums": [sum(rows[i % width : i + 1 : width]) for i in range(len(rows))]}
