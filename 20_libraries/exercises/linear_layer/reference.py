from random import Random


def inputs(rng: Random, m: int, k: int, n: int) -> dict[str, object]:
    return {
        "x": [rng.randrange(-9, 10) for _ in range(m * k)],
        "w": [rng.randrange(-9, 10) for _ in range(n * k)],
    }


def expected(x: list[float], w: list[float], m: int, k: int, n: int) -> dict[str, object]:
    cells = [(row, col) for row in range(m) for col in range(n)]
    return {"y": [sum(x[row * k + i] * w[col * k + i] for i in range(k)) for row, col in cells]}
