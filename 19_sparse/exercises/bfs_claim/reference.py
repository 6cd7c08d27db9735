from random import Random


def inputs(rng: Random, vertices: int, degree: int) -> dict[str, object]:
    return {
        "rowStart": [v * degree for v in range(vertices + 1)],
        "column": [u for _ in range(vertices) for u in rng.sample(range(vertices), degree)],
    }


def expected(rowStart: list[int], column: list[int], vertices: int) -> dict[str, object]:
    level = [0] + [-1] * (vertices - 1)
    queue = [0]
    for v in queue:
        for u in column[rowStart[v] : rowStart[v + 1]]:
            if level[u] < 0:
                level[u] = level[v] + 1
                queue.append(u)
    return {"level": level}
