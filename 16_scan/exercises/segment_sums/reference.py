from random import Random


def inputs(rng: Random, n: int, every: int) -> dict[str, object]:
    return {
        "x": [rng.randint(1, 100) for _ in range(n)],
        "starts": [int(i % every == every // 2 or rng.random() < 0.5 / every) for i in range(n)],
    }


def expected(x: list[int], starts: list[int]) -> dict[str, object]:
    y: list[int] = []
    for i, value in enumerate(x):
        y.append(value if starts[i] or i % 32 == 0 else y[-1] + value)
    return {"y": y}
