"""The tiers of speed: by the emulator's counters or cost, or by time on a GPU."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping, Sequence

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
    read = [tier.require for tier in exercise.tiers if tier.require]
    return read + ["cost"] * has_costs(exercise) if counted else []


def has_costs(exercise: Exercise) -> bool:
    return any(tier.cost for tier in exercise.tiers)


def costs(exercise: Exercise, problems: Sequence[Problem], solution: Program) -> dict[str, float]:
    """The solution's modelled cost in each case, by the case's label."""
    found = {}
    for problem in problems:
        run = solution.run(problem, {"CUEMU_COUNTERS": "1"})
        mistake = judge.emulated(exercise, problem, run)
        if mistake or not run.report or not run.report.counters.get("cost"):
            why = mistake.feedback if mistake else "It runs no kernel of its own."
            raise PrimerError(
                f"the solution of {exercise.name} has no cost for {problem.case.label}:\n{why}"
            )
        found[problem.case.label] = run.report.counters["cost"]
    return found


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


def _excess(
    counted: Sequence[judge.Attempt], solution: Mapping[str, float]
) -> tuple[float, str, str]:
    """The answer's cost over the solution's where that is worst, a sentence, and the cause."""
    found = []
    for attempt in counted:
        assert attempt.run and attempt.run.report
        cost = attempt.run.report.counters.get("cost", 0)
        times = cost / solution[attempt.problem.case.label]
        said = f"Its modelled cost is {cost:.0f}, which is {times:.2f} x the solution's."
        found.append((times, said, attempt.run.report.dearest))
    return max(found)


def tiers(
    exercise: Exercise,
    attempts: Sequence[judge.Attempt],
    timing: tuple[float, str] | None,
    solution_costs: Callable[[], Mapping[str, float]],
) -> list[TierResult]:
    """A tier that cannot be measured here is left out."""
    counted = [a for a in attempts if a.problem.case in cases(exercise, timed=False)]
    all_right = all(attempt.values_right for attempt in attempts)
    is_priced = exercise.solution.is_file() or all(
        attempt.problem.case.label in exercise.solution_costs for attempt in counted
    )
    results, explained = [], False
    for tier in exercise.tiers:
        cause = ""
        if tier.time and timing:
            label = f"time <= {tier.time:g} x the solution's"
            missed = timing[1] if timing[0] > tier.time else None
        elif tier.require or (tier.cost and is_priced):
            bounds_cost = bool(tier.cost) and is_priced
            by_cost = f"modelled cost <= {tier.cost:g} x the solution's" * bounds_cost
            label = " and ".join(filter(None, (tier.require, by_cost)))
            misses = (judge.shortfall(exercise, each, tier.require) for each in counted)
            missed = next(filter(None, misses), None) if all_right and tier.require else None
            if all_right and bounds_cost and not missed:
                times, said, dearest = _excess(counted, solution_costs())
                if times > tier.cost:
                    missed, cause, explained = said, "" if explained else dearest, True
        else:
            continue
        why = f"{missed} {tier.advice}".strip() if missed else ""
        why += textwrap.indent(f"\n{cause}", " " * 10) if cause else ""
        results.append(TierResult(label, tier.weight, all_right and not missed, why))
    return results
