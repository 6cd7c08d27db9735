"""Decides one case from what its run left behind."""

from __future__ import annotations

from dataclasses import dataclass

from primer.errors import PrimerError
from primer.exercises import compare, expression
from primer.exercises.execution import Run
from primer.exercises.model import Exercise
from primer.exercises.problem import Problem
from primer.exercises.report import ALWAYS_COUNTED
from primer.exercises.result import MISSED_TARGET, Mistake


@dataclass
class Attempt:
    problem: Problem
    run: Run | None  # On the emulator.
    mistake: Mistake | None

    @property
    def size(self) -> int:
        return len(self.problem.payload)

    @property
    def values_right(self) -> bool:
        return self.mistake is None or self.mistake.kind == MISSED_TARGET


def results(exercise: Exercise, problem: Problem, run: Run) -> Mistake | None:
    """Whether it finished with the right outputs. This much applies on a GPU too."""
    if run.failure:
        return run.failure
    if run.cuda_error:
        return Mistake("cuda-error", f"Fetching the results failed with {run.cuda_error}.")
    for output in problem.outputs:
        if mistake := compare.compare_output(output, run.outputs[output.name], exercise.tolerance):
            return mistake
    return None if problem.lines is None else compare.compare_lines(problem.lines, run.stdout)


def emulated(exercise: Exercise, problem: Problem, run: Run) -> Mistake | None:
    """The first thing to put right: a named mistake, then the values, then the targets."""
    wrong = results(exercise, problem, run)
    if run.report is None:
        unfinished = Mistake("early-exit", "The program ended before the emulator could report.")
        return run.failure or unfinished
    if run.report.errors:
        named = run.report.errors[0]
        values = f"\n{wrong.feedback}" if wrong and not (run.failure or run.cuda_error) else ""
        return Mistake(named.kind, named.feedback + values)
    # Where a CHECK or the checker itself saw an error, the emulator knows what caused it.
    # A failed call may be harmless, but a kernel's fault explains wrong values too.
    faults = [each for each in run.report.handled if not each.kind.startswith("failed-")]
    cause = next(iter(faults or reversed(run.report.handled)), None)
    if cause and wrong and (faults or wrong.kind in ("early-exit", "cuda-error")):
        return Mistake(cause.kind, cause.feedback.replace(": note: ", ": error: ", 1))
    if run.failure:
        return run.failure
    if exercise.strict and run.report.warnings:
        return run.report.warnings[0]
    if exercise.needs_kernel and not run.report.counters["launches"] and problem.work:
        why = cause.feedback if cause else "The result has to come from a kernel."
        return Mistake("no-kernel", why)
    if wrong or problem.case.run != "checked":
        return wrong
    for target in exercise.targets:
        if missed := shortfall(exercise, Attempt(problem, run, None), target.require, target.when):
            said = f"The target is {target.require}, as counted by the emulator's model."
            return Mistake(MISSED_TARGET, f"{said}\n{missed}\n{target.advice}")
    return None


def own_counters(attempt: Attempt) -> dict[str, float]:
    """The counters without the checker's own copies."""
    assert attempt.run and attempt.run.report
    counters = dict(attempt.run.report.counters)
    counters["bytesToDevice"] -= attempt.problem.uploaded
    counters["bytesToHost"] -= attempt.problem.downloaded
    return counters


def needs_model(problem: Problem, conditions: list[str]) -> bool:
    """Counting by warp is slow, so it is switched on only where something depends on it."""
    read = set[str]().union(*map(expression.names, conditions))
    return not read <= {*ALWAYS_COUNTED, *problem.numbers}


def shortfall(exercise: Exercise, attempt: Attempt, require: str, when: str = "1") -> str | None:
    """Both sides of a condition on the counters, unless it holds."""
    values = {**attempt.problem.numbers, **own_counters(attempt)}
    unknown = (expression.names(require) | expression.names(when)) - values.keys()
    if not values["launches"]:  # The report then has no kernel to name the model's counters.
        values.update(dict.fromkeys(unknown, 0))
    elif unknown:
        raise PrimerError(
            f"{exercise.folder}: `{require}` reads {min(unknown)}, which is none of "
            f"{', '.join(sorted(values))}"
        )
    try:
        if not expression.evaluate(when, values) or expression.evaluate(require, values):
            return None
        left, right = expression.sides(require)
        got, bound = (expression.evaluate(side, values) for side in (left, right))
    except expression.ExpressionError as error:
        raise PrimerError(f"{exercise.folder}: a target cannot be worked out: {error}") from None
    return f"Here {left} is {got:.10g}, against {bound:.10g}."
