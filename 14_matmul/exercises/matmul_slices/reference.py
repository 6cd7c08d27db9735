from random import Random


def inputs(rng: Random, m: int, n: int, k: int) -> dict[str, object]:
    # Small whole numbers add exactly in any order. None is zero, so every lost term shows.
    return {
        "a": [rng.randint(1, 50) for _ in range(m * k)],
        "b": [rng.randint(1, 50) for _ in range(k * n)],
    }


def expected(a: list[float], b: list[float], m: int, n: int, k: int) -> dict[str, object]:
    cells = [(row, col) for row in range(m) for col in range(n)]
    return {"c": [sum(a[row * k + i] * b[i * n + col] for i in range(k)) for row, col in cells]}
