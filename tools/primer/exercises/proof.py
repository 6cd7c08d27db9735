"""Proves that an exercise is sound: it tells right from wrong, and its two sources agree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from primer.exercises import answers, bundle, engine, source
from primer.exercises.model import Exercise
from primer.exercises.result import Result

BEGIN = "// BEGIN ANSWER"
END = "// END ANSWER"


@dataclass(frozen=True)
class Claim:
    text: str
    fault: str | None = None  # Why it does not hold.
    feedback: str = ""  # What a student would be told.


def prove(exercise: Exercise, seed: int, backend: str = "emulator") -> Iterator[Claim]:
    """Only the solution goes to `backend`, so faulty code is never sent to a GPU."""
    missing = [file.name for file in (exercise.solution, exercise.answers) if not file.is_file()]
    if missing:
        yield Claim("the folder is complete", f"it has no {' and no '.join(missing)}")
        return
    starter, solution = source.read(exercise.starter), source.read(exercise.solution)
    others = answers.load(exercise)
    yield Claim("starter and solution agree outside the answer", drift(starter, solution))
    yield Claim("there are hints and other answers", _too_few(exercise, others))
    with engine.Examiner(exercise, seed, backend) as examiner:

        def check(text: str, emulator_only: bool = True) -> Result:
            return examiner.check(bundle.on_disk(exercise, exercise.solution, text), emulator_only)

        yield _passes("the solution", check(solution, emulator_only=False), in_full=True)
        yield _starter_fails(check(starter))
        for other in others:
            result = check(other.text)
            yield _passes(f'"{other.title}"', result) if other.right else _fails(other, result)


def drift(starter: str, solution: str) -> str | None:
    """The starter must be the solution with something else between each pair of marks."""
    if not starter.startswith("//"):
        return "the starter must open with a comment that states the task"
    if BEGIN in starter:
        return f"`{BEGIN}` belongs in the solution only"
    remaining = "".join(f"{line}\n" for line in _lines(starter) if line)
    pattern, marked, inside = "", False, False
    for number, line in enumerate(_lines(solution), 1):
        if line in (BEGIN, END):
            if inside != (line == END) or not pattern:
                return f"solution.cu:{number}: `{line}` is out of place"
            pattern += "" if inside else r"(?:.*\n)*?"
            marked, inside = True, not inside
        elif line and not inside:
            pattern += re.escape(line) + "\n"
            if not re.match(pattern, remaining):
                return f"solution.cu:{number}: the starter differs at `{line}`"
    if inside or not marked:
        return f"solution.cu must mark what the student writes with `{BEGIN}` and `{END}`"
    return None if re.fullmatch(pattern, remaining) else "the starter goes on past the solution"


def _lines(text: str) -> list[str]:
    """Spacing is left out of it: a formatter aligns a line with its neighbours."""
    return [" ".join(line.split()) for line in text.split("\n")]


def _too_few(exercise: Exercise, others: list[answers.Answer]) -> str | None:
    right = sum(other.right for other in others)
    if len(exercise.hints) < 2 or right < 1 or len(others) - right < 2:
        return "it takes two hints, and two wrong answers and one right one in answers.txt"
    return None


def _passes(what: str, result: Result, in_full: bool = False) -> Claim:
    warned = set(result.notes) - {engine.NO_MANAGED_NOTE, engine.NOT_COUNTED_NOTE}
    holds = result.passed and not warned and (result.score == 1 or not in_full)
    where = "GPU" if result.backend == "gpu" else "emulator"
    return Claim(f"{what} passes on the {where}", None if holds else result.feedback)


def _starter_fails(result: Result) -> Claim:
    text = f"the starter fails ({result.mistake}) and earns nothing"
    if result.mistake == "compile-error":
        return Claim(text, result.feedback)
    faults = [
        f'{each.case.label} passes, so it needs "starterPasses": true'
        if each.passed
        else f'{each.case.label} fails, so it must not have "starterPasses"'
        for each in result.cases
        if each.passed != each.case.starter_passes
    ]
    faults += [f"it reaches the tier {tier.label}" for tier in result.tiers if tier.reached]
    return Claim(text, "\n".join(faults) or None, result.feedback)


def _fails(answer: answers.Answer, result: Result) -> Claim:
    text = f'"{answer.title}" fails ({result.mistake})'
    if result.mistake is None:
        return Claim(f'"{answer.title}" fails', "it passes every case")
    # A typing slip in answers.txt must not count as a wrong answer caught.
    if result.mistake == "compile-error":
        return Claim(text, result.feedback)
    if answer.kind not in (None, result.mistake):
        return Claim(text, f"the mistake should be {answer.kind}:\n{result.feedback}")
    return Claim(text, None, result.feedback)
