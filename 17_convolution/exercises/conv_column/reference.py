from random import Random


def inputs(rng: Random, nx: int, ny: int) -> dict[str, object]:
    return {
        "x": [rng.randint(1, 99) for _ in range(nx * ny)],
        "h_weights": [rng.randint(1, 99) for _ in range(9)],
    }


def expected(x: list[float], h_weights: list[float], nx: int, ny: int) -> dict[str, object]:
    def output(row: int, col: int) -> float:
        return sum(
            h_weights[(j + 1) * 3 + i + 1] * x[(row + j) * nx + col + i]
            for j in range(-1, 2)
            for i in range(-1, 2)
            if 0 <= row + j < ny and 0 <= col + i < nx
        )

    return {"y": [output(row, col) for row in range(ny) for col in range(nx)]}
