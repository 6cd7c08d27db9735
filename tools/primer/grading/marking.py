"""Decides which of a student's files count, and turns their verdicts into marks."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from primer import files, paths
from primer.errors import PrimerError
from primer.exercises import bundle, source
from primer.exercises.bundle import Bundle
from primer.exercises.model import Exercise
from primer.grading import text
from primer.grading.intake import matching
from primer.grading.intake.download import Attempt
from primer.grading.intake.matching import Candidate
from primer.grading.limits import MOST_CANDIDATES
from primer.grading.model import STARTER, Mark, Status, Task, Verdict


@dataclass(frozen=True)
class Answer:
    path: str  # As the student handed it in.
    kept: str  # The folder with its clean text, named by its hash so that copies are checked once.
    problem: str = ""  # Why there is none.
    is_starter: bool = False


@dataclass(frozen=True)
class Choice:
    answers: tuple[Answer, ...]  # Several if it is unclear which one is meant.
    remark: str = ""
    time: str = ""  # In ISO form.
    late: bool | None = None
    carried: tuple[Status, Verdict] | None = None  # An old result, whose answer was not kept.

    @property
    def was_missing(self) -> bool:
        return self.carried is not None and self.carried[0] == "missing"

    @property
    def to_check(self) -> list[str]:
        kept = [answer.kept for answer in self.answers if answer.kept]
        return kept if len(self.answers) <= MOST_CANDIDATES else []


@dataclass(frozen=True)
class Work:
    """What one student handed in."""

    choices: Mapping[str, Choice] = field(default_factory=dict)  # By exercise.
    files: str = ""
    refusals: tuple[str, ...] = ()
    failure: str = ""


def _name(texts: Mapping[str, str]) -> str:
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:20]


def keep(answer: Bundle, folder: Path) -> str:
    """Texts wait on disk, so that a large class needs little more memory than a small one."""
    name = _name(answer.files)
    if kept_files(folder / name) is None:
        files.write_together({folder / name / n: t.encode() for n, t in answer.files.items()})
    return name


def kept_files(folder: Path) -> dict[str, str] | None:
    """None if they have been changed or removed."""
    with contextlib.suppress(OSError, UnicodeError):
        names = sorted(name for name in os.listdir(folder) if name[0] != "." and name[-1] != "~")
        texts = {name: (folder / name).read_text(encoding="utf-8") for name in names}
        return texts if _name(texts) == folder.name else None
    return None


def load(exercise: Exercise, folder: Path) -> Bundle:
    if (texts := kept_files(folder)) is None:
        raise PrimerError(f"{folder} has been changed or removed. Grade its download again")
    readers = {name: functools.partial(texts.__getitem__, name) for name in texts}
    return bundle.gather(exercise, exercise.file_name, texts[exercise.file_name], readers)


def collect(attempts: Sequence[Attempt], exercises: Mapping[str, Exercise], folder: Path) -> Work:
    """For each exercise, the last attempt that has it. Headers may have come in other attempts."""
    with contextlib.ExitStack() as stack:
        found = [(a, matching.read(a.files, exercises, stack)) for a in reversed(attempts)]
        holders = {path: each for each in reversed(found) for path in each[1].sources}
        readers = {
            path: holders[path][1].sources[path] for _, each in found for path in each.sources
        }
        choices: dict[str, Choice] = {}
        for attempt, submission in found:
            for name in submission.candidates.keys() - choices.keys():
                choice, used = _choose(
                    submission.candidates[name], exercises[name], readers, folder
                )
                involved = [attempt, *(holders[path][0] for path in used if path in holders)]
                times = [each.time for each in involved if each.time]
                time = max(times).isoformat() if times else ""
                choices[name] = replace(choice, time=time, late=attempt.late)
    refusals = [refusal for _, each in found for refusal in each.refusals]
    more = [f"{len(refusals) - 5} more were not opened."] if refusals[5:] else []
    names = text.listing(list(dict.fromkeys(name for _, each in found for name in each.files)))
    failure = next(filter(None, (each.failure for _, each in found)), "")
    return Work(dict(sorted(choices.items())), names, (*refusals[:5], *more), failure)


def _choose(
    candidates: list[Candidate], exercise: Exercise, readers: bundle.Readers, folder: Path
) -> tuple[Choice, list[str]]:
    """Also gives the paths of the files that it needs."""
    starter = source.read(exercise.starter)
    lessons = map(source.read, paths.ROOT.glob(f"[0-9][0-9]_*/{exercise.file_name}"))
    given = [starter, *lessons]

    def rank(candidate: Candidate) -> tuple[bool, bool, bool]:
        """The student's own text comes before a file of ours, then the right name before others."""
        readable = bool((candidate.text or "").strip())
        own = not any(matching.same_text(candidate.text, ours) for ours in given)
        return readable and own, readable, candidate.exact

    best = max(map(rank, candidates))
    chosen = [candidate for candidate in candidates if rank(candidate) == best]
    answers = []
    remarks: list[str] = []
    used: list[str] = []
    for candidate in chosen:
        kept = ""
        if candidate.text is not None:
            whole = bundle.gather(exercise, candidate.path, candidate.text, readers)
            kept = keep(whole, folder)
            remarks += map(text.printable, whole.remarks)
            used += whole.origins
        is_starter = matching.same_text(candidate.text, starter)
        answers.append(Answer(candidate.path, kept, candidate.problem, is_starter))
    if not chosen[0].exact:
        remarks.append(f"{chosen[0].path} was taken for {exercise.file_name}.")
    if others := [c.path for c in candidates if rank(c) != best and c.path not in used]:
        remarks.append(f"{chosen[0].path} was graded rather than {text.listing(others)}.")
    return Choice(tuple(answers), " ".join(dict.fromkeys(remarks))), used


def mark(work: Work, task: Task, verdict_of: Callable[[Task, str], Verdict]) -> Mark:
    wanted = task.exercise.file_name
    if work.failure:
        return _failed(task, work.failure)
    if task.name not in work.choices:
        remark = f"{wanted} is missing."
        if work.files or not work.refusals:
            remark += f" Handed in: {work.files or 'nothing'}."
        return Mark(task, "refused" if work.refusals else "missing", Verdict(0, ""), remark=remark)

    choice = work.choices[task.name]
    if choice.carried:
        return Mark(task, *choice.carried, remark=choice.remark)
    if len(choice.answers) > MOST_CANDIDATES:
        names = text.listing([answer.path for answer in choice.answers])
        remark = (
            f"More than {MOST_CANDIDATES} files could be {wanted}, so none was graded: {names}."
        )
        return Mark(task, "ambiguous", Verdict(0, ""), remark=remark)

    verdicts = [_verdict(answer, task, verdict_of) for answer in choice.answers]
    if failure := next((verdict for verdict in verdicts if verdict.score is None), None):
        return _failed(task, f"{wanted} could not be checked: {failure.feedback}")
    marks = [
        Mark(task, "ok", verdict, answer.path, answer=answer.kept)
        for answer, verdict in zip(choice.answers, verdicts, strict=True)
    ]
    if len(marks) == 1:
        doubts = [f"Marked for review: {doubt}" for doubt in verdicts[0].doubts]
        remark = " ".join([choice.remark or choice.answers[0].problem, *doubts]).strip()
        return replace(marks[0], status="review" if remark else "ok", remark=remark)
    # Otherwise it would pay to hand in several guesses.
    lowest = min(marks, key=lambda each: each.points or 0)
    # A score would tell the student how they did on the hidden cases.
    secret = any(case.hidden for case in task.exercise.cases)
    earned = ", ".join(
        m.file if secret else f"{m.file} earns {text.points(m.points)}" for m in marks
    )
    remark = f"{len(marks)} different files could be {wanted}: {earned}. The lowest score counts."
    return replace(lowest, status="ambiguous", remark=remark)


def _verdict(answer: Answer, task: Task, verdict_of: Callable[[Task, str], Verdict]) -> Verdict:
    if not answer.kept:
        return Verdict(0, answer.problem, ("unreadable",))
    verdict = verdict_of(task, answer.kept)
    if answer.is_starter and verdict.score is not None:
        feedback = f"This is the starter, unchanged.\n\n{verdict.feedback}"
        return replace(verdict, feedback=feedback, mistakes=(STARTER,))
    return verdict


def _failed(task: Task, why: str) -> Mark:
    apology = "The grader failed here. That is not a zero: this exercise has no score yet."
    return Mark(task, "error", Verdict(None, apology), remark=why)
