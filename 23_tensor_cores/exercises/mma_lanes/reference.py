import struct
from random import Random


def packed(rng: Random, count: int) -> list[int]:
    # Small whole numbers multiply and add exactly. None is zero, so every lost term shows.
    values = [rng.randint(1, 30) for _ in range(count)]
    return list(struct.unpack(f"<{count // 2}I", struct.pack(f"<{count}e", *values)))


def rows_of(words: list[int], k: int) -> list[tuple[float, ...]]:
    return list(struct.iter_unpack(f"<{k}e", struct.pack(f"<{len(words)}I", *words)))


def inputs(rng: Random, m: int, n: int, k: int) -> dict[str, object]:
    return {"a": packed(rng, m * k), "b": packed(rng, n * k)}


def expected(a: list[int], b: list[int], k: int) -> dict[str, object]:
    pairs = [zip(x, y, strict=True) for x in rows_of(a, k) for y in rows_of(b, k)]
    return {"c": [sum(u * v for u, v in terms) for terms in pairs]}
