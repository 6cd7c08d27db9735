"""The tiers of speed: by the emulator's counters, or on a GPU by time beside the solution's."""

from __future__ import annotations

from collections.abc import Sequence

from primer.errors import PrimerError
from primer.exercises import judge
from primer.exercises.execution import Program
from primer.exercises.model import Case, Exercise
from primer.exercises.problem import Problem
from primer.exercises.result import TierResult

ROUNDS = 8  # The first warms up, and the best of the others counts.


def cases(exercise: Exercise, timed: bool) -> list[Case]:
    """Those marked "speed", else the last that students have. Only a checked case has counters."""
    able = [case for case in exercise.cases if timed or case.run == "checked"]
    return [case for case in able if case.measured] or [c for c in able if not c.hidden][-1:]


def conditions(exercise: Exercise, case: Case) -> list[str]:
    counted = case in cases(exercise, timed=False)
    return [tier.require for tier in exercise.tiers if tier.require and counted]


def slowdown(
    exercise: Exercise, problems: Sequence[Problem], answer: Program, solution: Program
) -> tuple[float, str]:
    """The answer's time over the solution's where that is worst, and a sentence about it."""
    found = []
    for problem in problems:
        theirs, ours = (_seconds(exercise, problem, program) for program in (answer, solution))
        if ours is None:
            raise PrimerError(f"the solution of {exercise.name} fails when it is timed")
        if theirs is None:
            return float("inf"), f"It is not right when it is called {ROUNDS} times to be timed."
        said = f"It takes {1e3 * theirs:.3f} ms on the GPU, and the solution {1e3 * ours:.3f} ms."
        found.append((theirs / ours, said))
    return max(found)


def _seconds(exercise: Exercise, problem: Problem, program: Program) -> float | None:
    run = program.run(problem, {}, rounds=ROUNDS)
    if len(run.seconds) != ROUNDS or judge.results(exercise, problem.without_lines(), run):
        return None
    return min(run.seconds[1:])


def tiers(
    exercise: Exercise, attempts: Sequence[judge.Attempt], timing: tuple[float, str] | None
) -> list[TierResult]:
    """A tier that cannot be measured here is left out."""
    counted = [a for a in attempts if a.problem.case in cases(exercise, timed=False)]
    all_right = all(attempt.values_right for attempt in attempts)
    results = []
    for tier in exercise.tiers:
        if tier.time and timing:
            label = f"time <= {tier.time:g} x the solution's"
            missed = timing[1] if timing[0] > tier.time else None
        elif tier.require:
            label = tier.require
            misses = (judge.shortfall(exercise, each, tier.require) for each in counted)
            missed = next(filter(None, misses), None) if all_right else None
        else:
            continue
        why = f"{missed} {tier.advice}".strip() if missed else ""
        results.append(TierResult(label, tier.weight, all_right and not missed, why))
    return results
