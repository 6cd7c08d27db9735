"""An answer may hand its work to a library only if the exercise offers that library."""

from __future__ import annotations

import re
from collections.abc import Iterable

from primer.exercises import source, supplied
from primer.exercises.bundle import Bundle
from primer.exercises.model import Exercise
from primer.exercises.result import Mistake

# By how a header's path begins. Number types and random numbers do no exercise's work.
_LIBRARIES = {
    "thrust/": "Thrust",
    "cub/": "CUB",
    "cublas": "cuBLAS",
    "cufft": "cuFFT",
    "nccl": "NCCL",
}
_INCLUDE = re.compile(rf'#\s*include\s*[<"]({"|".join(_LIBRARIES)})')


def _included(texts: Iterable[str]) -> set[str]:
    codes = map(source.without_comments, texts)
    return {_LIBRARIES[start] for code in codes for start in _INCLUDE.findall(code)}


def not_offered(exercise: Exercise, answer: Bundle) -> Mistake | None:
    used = _included(answer.files.values())
    if not used:
        return None
    given = [exercise.starter, *supplied.for_answers(exercise)]
    used -= _included(source.read(path) for path in given if path.suffix in source.SUFFIXES)
    if not used:
        return None
    names = " and ".join(sorted(used))
    return Mistake(
        "library",
        f"The answer includes {names}, which the starter does not.\n"
        "Remove that #include: this exercise is about doing the work without it.",
    )
