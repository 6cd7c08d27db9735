from random import Random


def inputs(rng: Random, tiles: int) -> dict[str, object]:
    return {"x": [tuple(rng.getrandbits(32) for _ in range(4)) for _ in range(tiles * 256)]}


def expected(x: list[tuple[int, ...]], tiles: int) -> dict[str, object]:
    turned = [x[i - i % 256 + i % 32 * 8 + i % 256 // 32] for i in range(tiles * 256)]
    return {"out": turned, "paddingBytes": [0]}
