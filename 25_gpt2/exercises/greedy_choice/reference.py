from random import Random


def inputs(rng: Random, texts: int, n: int) -> dict[str, object]:
    logits: list[float] = []
    for text in range(texts):
        row = [rng.uniform(-120, -90) for _ in range(n)]  # GPT-2's really are this low.
        first = rng.randrange(n // 2 + 1)
        ties = [first, min(first + 32, n - 1), *(rng.randrange(first, n) for _ in range(6))]
        for token in [n - 1] if text == 0 else ties:
            row[token] = -80
        logits += row
    return {"logits": logits}


def expected(logits: list[float], n: int) -> dict[str, object]:
    rows = [logits[first : first + n] for first in range(0, len(logits), n)]
    return {"tokens": [row.index(max(row)) for row in rows]}
