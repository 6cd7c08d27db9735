from random import Random

WORD = 0xFFFFFFFF


def philox(seed: int, subsequence: int, block: int) -> list[int]:
    """Four numbers of Philox4x32-10 (Salmon and others, 2011), counted as cuRAND counts them."""
    a, b, c, d, low, high = block, 0, subsequence, 0, seed, 0
    for _ in range(10):
        first, second = 0xD2511F53 * a, 0xCD9E8D57 * c
        a, b, c, d = (second >> 32) ^ b ^ low, second & WORD, (first >> 32) ^ d ^ high, first & WORD
        low, high = (low + 0x9E3779B9) & WORD, (high + 0xBB67AE85) & WORD
    return [a, b, c, d]


def inputs(rng: Random) -> dict[str, object]:
    return {"seed": rng.randrange(1 << 31)}


def expected(n: int, steps: int, seed: int) -> dict[str, object]:
    ends = []
    for walker in range(n):
        drawn = [x for block in range((steps + 3) // 4) for x in philox(seed, walker, block)]
        ends.append(sum(1 if x & 1 else -1 for x in drawn[:steps]))
    return {"ends": ends}
