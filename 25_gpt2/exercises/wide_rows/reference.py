from random import Random


def inputs(rng: Random, rows: int, cols: int) -> dict[str, object]:
    # Small whole numbers add exactly, in any order.
    return {
        "w": [rng.randint(1, 9) for _ in range(rows * cols)],
        "x": [rng.choice([-3, -2, -1, 1, 2, 3]) for _ in range(cols)],
    }


def expected(w: list[float], x: list[float], rows: int, cols: int) -> dict[str, object]:
    return {"y": [sum(w[row * cols + c] * x[c] for c in range(cols)) for row in range(rows)]}
