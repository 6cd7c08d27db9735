"""Checks answers to one exercise.

Seeded inputs go into the answer's process and raw outputs come back; the comparison happens here.
Cases run on the emulator, whose diagnostics and counters are the same on any machine. On the GPU
back end, those that are right there must then also be right on the GPU, so nothing that the
emulator saw hang or write out of bounds ever reaches the card.
"""

from __future__ import annotations

import contextlib
import functools
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from primer import files
from primer.errors import PrimerError
from primer.exercises import bundle, judge, libraries, picture, provenance, source, speed, supplied
from primer.exercises.bundle import Bundle
from primer.exercises.execution import Program, Run
from primer.exercises.judge import Attempt
from primer.exercises.model import Case, Exercise
from primer.exercises.problem import Problem, prepare
from primer.exercises.result import MISSED_TARGET, CaseResult, Mistake, Result
from primer.exercises.runner import LocalRunner, Runner

NO_MANAGED_NOTE = "Not run on the GPU: it uses managed memory, and PRIMER_NO_MANAGED is set."
NOT_COUNTED_NOTE = "Some cases or tiers need a GPU or the solution, and are not counted here."

# Each of these takes a whole limit to find out, and would do so again on every later case.
_COSTLY = ("timeout", "memory-limit", "process-limit", "endless-kernel")
_NOT_RUN = Mistake("not-run", "Left out, because an earlier case had to be stopped.")
_NOT_SAFE = Mistake("not-run", "It runs on the GPU once the other cases are right on the emulator.")


def check(
    exercise: Exercise,
    file: Path,
    seed: int,
    backend: str = "emulator",
    runner: Runner | None = None,
) -> Result:
    with Examiner(exercise, seed, backend, runner) as examiner:
        try:
            answer = bundle.on_disk(exercise, file)
        except OSError as error:
            return examiner.refused(Mistake("unreadable", f"{file.name}: {error.strerror}"))
        except source.NotSourceError as error:
            return examiner.refused(Mistake("unreadable", f"{file.name}: {error}"))
        result = examiner.check(answer)
        return replace(result, notes=(*answer.remarks, *result.notes))


class Examiner(contextlib.ExitStack):
    """Keeps what every answer shares: the inputs, and how the starter and the solution do."""

    def __init__(
        self, exercise: Exercise, seed: int, backend: str = "emulator", runner: Runner | None = None
    ) -> None:
        super().__init__()
        self.exercise = exercise
        self.seed = seed
        self._backend = backend
        self._runner = runner or LocalRunner()
        self._problems: dict[str, Problem] = {}
        # What students see must not depend on a hidden case, so those come last.
        self._cases = sorted(exercise.cases, key=lambda case: case.hidden)

    def check(self, answer: Bundle, emulator_only: bool = False) -> Result:
        """Never raises for anything that the answer does; PrimerError means a broken set-up."""
        exercise = self.exercise
        if mistake := libraries.not_offered(exercise, answer):
            return self.refused(mistake)
        with _scratch() as scratch:
            build = functools.partial(Program, exercise, answer, scratch, self._runner)
            program = build()
            if mistake := program.compile():
                return self.refused(mistake)
            attempts = self._emulate(program)
            rejection, doubts = program.rejection, []
            if exercise.needs_kernel:
                witnessed = functools.partial(build, witnessed=True)
                doubts = provenance.examine(exercise, answer, program, witnessed, attempts)
            if certain := [found for found in doubts if found.kind == provenance.HOST_COMPUTED]:
                return self.refused(certain[0])

            notes, used, timing = _warnings(attempts), "emulator", None
            if self._backend == "gpu" and not emulator_only:
                if self._is_barred_from_gpu(answer, attempts):
                    notes.append(NO_MANAGED_NOTE)
                    if exercise.needs_gpu:
                        doubts.append(Mistake("not-on-gpu", "Some points are for the GPU alone."))
                else:
                    used, program = "gpu", build(gpu=True)
                    attempts = self._on_gpu(program, attempts)
                    timing = self._time(program, attempts)
                    if all(attempt.values_right for attempt in attempts):
                        rejection = None  # nvcc itself has the last word.

        tiers = speed.tiers(exercise, attempts, timing, lambda: self.solution_costs)
        if len(attempts) < len(self._cases) or len(tiers) < len(exercise.tiers):
            notes.append(NOT_COUNTED_NOTE)
        if not tiers and all(attempt.problem.case.starter_passes for attempt in attempts):
            raise PrimerError(f"all the points of {exercise.name} need a GPU and the solution")
        return Result(
            exercise=exercise.name,
            backend=used,
            cases=tuple(
                CaseResult(a.problem.case, a.mistake, self._lost(a), a.run.stdout if a.run else "")
                for a in attempts
            ),
            notes=tuple(notes),
            picture=_picture(exercise, attempts),
            tiers=tuple(tiers),
            speed_share=exercise.speed_share if tiers else 0,
            speed_required=exercise.kind == "optimise",
            doubts=tuple(doubts),
            rejection=rejection,
        )

    def refused(self, mistake: Mistake) -> Result:
        cases = tuple(CaseResult(case, mistake, 1) for case in self._cases)
        return Result(self.exercise.name, "emulator", cases)

    @functools.cached_property
    def solution_costs(self) -> Mapping[str, float]:
        """In each case that the tiers are judged on. A handout has them on record."""
        exercise = self.exercise
        if not exercise.solution.is_file():
            return exercise.solution_costs
        problems = [self._problem(case) for case in speed.cases(exercise, timed=False)]
        with _scratch() as scratch:
            solution = bundle.on_disk(exercise, exercise.solution)
            program = Program(exercise, solution, scratch, self._runner)
            if mistake := program.compile():
                raise PrimerError(f"the solution does not compile:\n{mistake.feedback}")
            return speed.costs(exercise, problems, program)

    def _problem(self, case: Case) -> Problem:
        if case.label not in self._problems:
            self._problems[case.label] = prepare(self.exercise, case, self.seed)
        return self._problems[case.label]

    def _emulate(self, program: Program) -> list[Attempt]:
        targets = [text for t in self.exercise.targets for text in (t.require, t.when)]
        attempts: list[Attempt] = []
        for case in (case for case in self._cases if case.run != "gpu"):
            problem = self._problem(case)
            if any(_rules_out(earlier, problem) for earlier in attempts):
                attempts.append(Attempt(problem, None, _NOT_RUN))
                continue
            settings = {}
            if case.run == "unchecked":
                settings["CUEMU_CHECKS"] = "0"
            elif judge.needs_model(problem, targets + speed.conditions(self.exercise, case)):
                settings["CUEMU_COUNTERS"] = "1"
            run = program.run(problem, settings)
            attempts.append(Attempt(problem, run, judge.emulated(self.exercise, problem, run)))
        return attempts

    def _lost(self, attempt: Attempt) -> float:
        """Right values earn their share, unless the starter already gives them."""
        if attempt.mistake is None:
            return 0
        if attempt.mistake.kind != MISSED_TARGET or self.exercise.kind == "optimise":
            return 1
        given = attempt.problem.case.label in self._right_in_starter
        return 1 if given else self.exercise.target_share

    @functools.cached_property
    def _right_in_starter(self) -> set[str]:
        starter = bundle.on_disk(self.exercise, self.exercise.starter)
        with _scratch() as scratch:
            program = Program(self.exercise, starter, scratch, self._runner)
            attempts = [] if program.compile() else self._emulate(program)
        return {attempt.problem.case.label for attempt in attempts if attempt.values_right}

    def _is_barred_from_gpu(self, answer: Bundle, attempts: Sequence[Attempt]) -> bool:
        if os.environ.get("PRIMER_NO_MANAGED", "") in ("", "0"):
            return False
        ours = [self.exercise.harness, *supplied.for_answers(self.exercise)]
        texts = [
            source.read(path) for path in ours if path.suffix in source.SUFFIXES and path.exists()
        ]
        if self._is_timed:
            texts += bundle.on_disk(self.exercise, self.exercise.solution).files.values()
        code = "".join(source.tokens("\n".join([*texts, *answer.files.values()]))).lower()
        reports = [a.run.report for a in attempts if a.run and a.run.report]
        paged = any(report.counters["pagesOnDemand"] for report in reports)
        return "managed" in self.exercise.function.places or "managed" in code or paged

    def _on_gpu(self, program: Program, emulated: Sequence[Attempt]) -> list[Attempt]:
        """A case that the emulator has not checked runs only if all the others were right."""
        known = {attempt.problem.case.label: attempt for attempt in emulated}
        is_safe = all(attempt.values_right for attempt in emulated)
        attempts = [
            known.get(case.label)
            or Attempt(self._problem(case), None, None if is_safe else _NOT_SAFE)
            for case in self._cases
        ]
        due = [
            a for a in attempts if a.values_right and (is_safe or a.problem.case.run == "checked")
        ]
        blocked = program.compile() if due else None
        for attempt in due:
            if blocked:
                attempt.mistake = blocked
                continue
            run = program.run(attempt.problem, {})
            if wrong := judge.results(self.exercise, attempt.problem, run):
                where = "On the GPU only" if attempt.run else "On the GPU"
                text = f"{where}: {wrong.feedback}\n{program.quote(run.stderr)}"
                attempt.mistake = Mistake(wrong.kind, text.rstrip())
                blocked = _NOT_RUN if _stopped_for(run) else None
        return attempts

    @property
    def _is_timed(self) -> bool:
        return any(tier.time for tier in self.exercise.tiers) and self.exercise.solution.is_file()

    def _time(self, program: Program, attempts: Sequence[Attempt]) -> tuple[float, str] | None:
        if not self._is_timed:
            return None
        if not all(attempt.values_right for attempt in attempts):
            return float("inf"), ""
        problems = [self._problem(case) for case in speed.cases(self.exercise, timed=True)]
        return speed.slowdown(self.exercise, problems, program, self._solution_on_gpu)

    @functools.cached_property
    def _solution_on_gpu(self) -> Program:
        solution = bundle.on_disk(self.exercise, self.exercise.solution)
        scratch = self.enter_context(_scratch())
        program = Program(self.exercise, solution, scratch, self._runner, gpu=True)
        if mistake := program.compile():
            raise PrimerError(f"the solution does not compile for the GPU:\n{mistake.feedback}")
        return program


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    with (
        files.writing_in(Path(tempfile.gettempdir())),
        tempfile.TemporaryDirectory(prefix="primer-", ignore_cleanup_errors=True) as name,
    ):
        yield Path(name)


def _stopped_for(run: Run) -> str | None:
    found = [run.failure, *(run.report.errors if run.report else ())]
    return next((m.kind for m in found if m and m.kind in _COSTLY), None)


def _rules_out(earlier: Attempt, problem: Problem) -> bool:
    """An answer that was only too slow may still manage less data, or with more time."""
    kind = _stopped_for(earlier.run) if earlier.run else None
    easier = len(problem.payload) < earlier.size
    easier |= problem.case.seconds > earlier.problem.case.seconds
    return kind is not None and not (kind == "timeout" and easier)


def _warnings(attempts: list[Attempt]) -> list[str]:
    shown = {attempt.mistake.kind for attempt in attempts if attempt.mistake}
    first: dict[str, str] = {}
    for attempt in attempts:
        if attempt.run and attempt.run.report and not attempt.problem.case.hidden:
            for warning in attempt.run.report.warnings:
                first.setdefault(warning.kind, warning.feedback)
    return [text for kind, text in first.items() if kind not in shown][:3]


def _picture(exercise: Exercise, attempts: list[Attempt]) -> bytes | None:
    """The largest picture that came back, right or wrong: a wrong one is worth seeing."""
    drawn = [
        (output.shape, attempt.run.outputs[output.name])
        for attempt in attempts
        for output in attempt.problem.outputs
        if output.name == exercise.picture and attempt.run and attempt.run.outputs.get(output.name)
    ]
    return picture.png(*max(drawn, key=lambda found: len(found[1]))) if drawn else None
