import struct
from random import Random


def inputs(rng: Random, rows: int, n: int) -> dict[str, object]:
    # Each row's sum is odd and above 2048, so no half can hold it.
    values = [2 * rng.randint(50, 500) + (i % n == 0) for i in range(rows * n)]
    return {"bits": list(struct.unpack(f"{rows * n}H", struct.pack(f"{rows * n}e", *values)))}


def expected(bits: list[int], rows: int, n: int) -> dict[str, object]:
    values = struct.unpack(f"{rows * n}e", struct.pack(f"{rows * n}H", *bits))
    return {"sums": [sum(values[row * n : (row + 1) * n]) for row in range(rows)]}
