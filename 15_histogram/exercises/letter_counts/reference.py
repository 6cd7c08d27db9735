import string
from random import Random


def inputs(rng: Random, n: int) -> dict[str, object]:
    alphabet = (string.ascii_letters + "eeetta  @[`{.").encode()
    return {"text": rng.choices(alphabet, k=n)}


def expected(text: list[int]) -> dict[str, object]:
    lower = bytes(text).lower()
    return {"counts": [lower.count(letter) for letter in string.ascii_lowercase.encode()]}
