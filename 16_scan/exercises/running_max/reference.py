import itertools
from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    return {"x": [rng.randint(-2000, -1000) + i % 256 * 8 for i in range(n)]}


def expected(x: list[int]) -> dict[str, object]:
    tiles = (x[start : start + 256] for start in range(0, len(x), 256))
    return {"y": [top for tile in tiles for top in itertools.accumulate(tile, max)]}
