"""What `check`, `hint` and `watch` share: showing a student a result or a hint, and noting it."""

from __future__ import annotations

import argparse
import secrets
import textwrap
from pathlib import Path

from primer import files
from primer.exercises import catalog, engine, manifest, progress, source, workspace
from primer.exercises.execution import printable
from primer.exercises.model import Exercise
from primer.exercises.result import Result

LINES_AT_EACH_END = 25  # Of what one case printed.


def add_output_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--show-output", action="store_true", help="show what your answer prints in each case"
    )


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


def check(
    exercise: Exercise, file: Path, seed: int, backend: str, show_output: bool = False
) -> bool:
    manifest.warn([exercise])
    result = engine.check(exercise, file, seed, backend)
    print(f"{exercise.name}: {exercise.title}\n")
    if show_output:
        print(_output(result))
    print(f"{result.feedback}\n")
    # Where printing is the task, the starter prints too, and the feedback is about those lines.
    is_extra = "printf" not in source.read(exercise.starter) and "wrong-text" not in result.kinds
    if not (show_output or result.passed) and is_extra and any(c.printed for c in result.cases):
        print("Your answer printed something. Add --show-output to see it.\n")
    for doubt in result.doubts:
        print(f"A grader would mark this for review: {doubt.feedback}\n")
    if result.picture:
        picture = workspace.working_copy(exercise).with_suffix(".png")
        files.write_whole(picture, result.picture)
        print(f"Your picture is in {workspace.shown(picture)}.")
    # Trying some other file, such as the solution, says nothing about the student's progress.
    if file.resolve() == workspace.working_copy(exercise).resolve():
        with progress.changing() as record:
            (record.solved.add if result.passed else record.solved.discard)(exercise.name)
    where = f"on the {'GPU' if result.backend == 'gpu' else 'emulator'}, seed {seed}"
    right = sum(case.passed for case in result.cases)
    verdict = "Passed" if result.passed else "Not yet"
    reached = sum(tier.reached for tier in result.tiers)
    tiers = f" and {reached} of {len(result.tiers)} tiers of speed" if result.tiers else ""
    rejected = ", but nvcc will reject the file" if result.rejection else ""
    print(f"{verdict}: {right} of {len(result.cases)} cases{tiers}{rejected} ({where}).")
    return result.passed


def _output(result: Result) -> str:
    shown = []
    for each in result.cases:
        if lines := each.printed.splitlines():
            if (left_out := len(lines) - 2 * LINES_AT_EACH_END) > 1:
                lines[LINES_AT_EACH_END:-LINES_AT_EACH_END] = [f"[{left_out} lines left out]"]
            text = "".join(f"  {printable(line)}\n" for line in lines)
            shown.append(f"Printed with {each.case.label}:\n{text}")
    return "\n".join(shown) or "Your answer printed nothing.\n"


def hint(exercise: Exercise) -> None:
    """Shows the hints seen so far, and one more."""
    total = len(exercise.hints)
    with progress.changing() as record:
        seen = record.hints[exercise.name] = min(record.hints.get(exercise.name, 0) + 1, total)
    for number, text in enumerate(exercise.hints[:seen], 1):
        print(textwrap.fill(f"Hint {number} of {total}: {text}", 100, subsequent_indent="  "))
    if seen == total:
        solution = f" `{catalog.suggestion('solution', exercise)}` prints an answer."
        print(f"There are no more hints.{solution if exercise.solution.is_file() else ''}")


def next_unsolved(exercises: list[Exercise], after: Exercise | None = None) -> Exercise | None:
    """The first one that follows `after`, going round to those that were skipped."""
    solved = progress.load().solved
    names = [exercise.name for exercise in exercises]
    first = names.index(after.name) + 1 if after and after.name in names else 0
    return next((e for e in exercises[first:] + exercises[:first] if e.name not in solved), None)
