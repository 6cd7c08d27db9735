"""Gets a verdict for each answer: an earlier run's if nothing has changed, else a new one."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from primer.console import say
from primer.errors import PrimerError
from primer.exercises import bundle, supplied
from primer.grading import checker, marking, store
from primer.grading.checker import Job
from primer.grading.model import Task, Verdict


class Checking(Protocol):
    def check(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Verdict]]:
        """Yields every job as it ends."""


class Verdicts:
    """Each is stored under a key made of all that decides it, so a stale one is never found."""

    def __init__(
        self,
        output: store.Store,
        pool: Checking,
        setup: checker.Setup,
        tasks: Sequence[Task],
        seed: int,
    ) -> None:
        self._output = output
        self._pool = pool
        self._seed = seed
        shared = {"seed": seed, "limits": setup.conditions(), "checker": setup.fingerprint()}
        self.inputs = {task.name: {"exercise": _digest(task), **shared} for task in tasks}
        self._known: dict[str, Verdict] = {}
        self._usual_doubts: dict[str, tuple[str, ...]] = {}

    def _key(self, name: str, answer: str) -> str:
        return checker.digest([], name, repr(self.inputs[name]), answer)

    def of(self, task: Task, answer: str) -> Verdict:
        """A doubt that the solution raises too says nothing about an answer."""
        verdict, usual = (
            self._known[self._key(task.name, answer)],
            self._usual_doubts.get(task.name, ()),
        )
        return replace(verdict, doubts=tuple(d for d in verdict.doubts if d not in usual))

    def obtain(self, answers: Iterable[tuple[Task, str]]) -> None:
        waiting, stored = self._look_up(answers, self._output.folder / store.ANSWERS)
        if stored and waiting:
            total = stored + len(waiting)
            say(f"Resuming: {stored} of {total} different answers are already checked.")
        progress = _Progress(len(waiting))
        for key, verdict in self._check(waiting):
            if verdict.score is not None:  # A failure is tried again.
                store.write_verdict(self._output.verdict_file(key), verdict)
            progress.advance()

    def check_solutions(self, tasks: Sequence[Task]) -> None:
        """An exercise that fails its own solution would fail the whole class."""
        folder = self._output.folder / store.VERDICTS
        solutions = [
            (task, marking.keep(bundle.on_disk(task.exercise, task.exercise.solution), folder))
            for task in tasks
            if task.exercise.solution.is_file()
        ]
        for key, verdict in self._check(self._look_up(solutions, folder)[0]):
            if verdict.score == 1:
                store.write_verdict(self._output.verdict_file(key), verdict)
        failures = []
        for task, answer in solutions:
            verdict = self.of(task, answer)
            self._usual_doubts[task.name] = verdict.doubts
            if verdict.score != 1:
                what = "could not be checked" if verdict.score is None else "does not pass here"
                failures.append(f"the solution of {task.name} {what}:\n{verdict.feedback}")
        if failures:
            raise PrimerError("\n\n".join([*failures, "Nothing was graded."]))

    def _look_up(self, answers: Iterable[tuple[Task, str]], folder: Path) -> tuple[list[Job], int]:
        """Those that still have to be checked, and how many do not."""
        jobs = {
            self._key(task.name, answer): Job(task.exercise, folder.resolve() / answer, self._seed)
            for task, answer in answers
        }
        jobs = {key: job for key, job in jobs.items() if key not in self._known}
        stored = {k: v for k in jobs if (v := store.read_verdict(self._output.verdict_file(k)))}
        self._known.update(stored)
        return [job for key, job in jobs.items() if key not in stored], len(stored)

    def _check(self, jobs: Sequence[Job]) -> Iterator[tuple[str, Verdict]]:
        for job, verdict in self._pool.check(jobs):
            key = self._key(job.exercise.name, job.answer.name)
            self._known[key] = verdict
            yield key, verdict


def _digest(task: Task) -> str:
    exercise = task.exercise
    deciding = {*supplied.for_checker(exercise, hidden=True), *supplied.own_files(exercise)}
    return checker.digest([*deciding, *([exercise.solution] if exercise.tiers else [])])


class _Progress:
    """One line that changes on a terminal; in a log, a line for each twentieth of the work."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._start = time.monotonic()

    def advance(self) -> None:
        self._done += 1
        line = f"Checked {self._done} of {self._total}"
        left = (time.monotonic() - self._start) / self._done * (self._total - self._done)
        if left >= 5:
            line += (
                f", about {left / 60:.0f} min left" if left > 90 else f", about {left:.0f} s left"
            )
        if sys.stderr.isatty():
            end = "\n" if self._done == self._total else ""
            print(f"\r\x1b[K{line}", end=end, file=sys.stderr, flush=True)
        elif 20 * self._done // self._total > 20 * (self._done - 1) // self._total:
            say(line)
