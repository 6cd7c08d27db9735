from random import Random


def inputs(rng: Random, nx: int, ny: int, nz: int) -> dict[str, object]:
    return {"heat": [rng.randint(1, 99) for _ in range(nx * ny * nz)]}


def expected(heat: list[float], nx: int, ny: int, nz: int, steps: int) -> dict[str, object]:
    points = [(x, y, z) for z in range(nz) for y in range(ny) for x in range(nx)]
    box = dict(zip(points, heat, strict=True))

    def around(x: int, y: int, z: int) -> float:
        near = [p for d in (-1, 1) for p in ((x + d, y, z), (x, y + d, z), (x, y, z + d))]
        return sum(box.get(point, 0) for point in near)

    for _ in range(steps):
        box = {point: box[point] / 4 + around(*point) / 8 for point in points}
    return {"heat": list(box.values())}
