"""What is set, and what each student earns."""

from __future__ import annotations

import argparse
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from primer.errors import UsageError
from primer.exercises import catalog, result
from primer.exercises.model import Exercise
from primer.exercises.result import Part
from primer.grading.paperwork.adjustments import Adjustment
from primer.grading.paperwork.late import Lateness

DEFAULT_POINTS = 10.0

Status = Literal["ok", "review", "missing", "ambiguous", "refused", "error", "excused"]
PRESSING: tuple[Status, ...] = ("error", "refused", "ambiguous", "review", "missing")

STARTER = "starter"  # A kind of mistake, beside the checker's own.


def describe(kind: str) -> str:
    return "The starter, unchanged" if kind == STARTER else result.describe(kind)


@dataclass(frozen=True)
class Task:
    exercise: Exercise
    points: float = DEFAULT_POINTS

    @property
    def name(self) -> str:
        return self.exercise.name


@dataclass(frozen=True)
class Verdict:
    """The check of one answer. A score of None means that the grader failed, not the answer."""

    score: float | None  # From 0 to 1.
    feedback: str
    mistakes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # Why a person should read it.
    parts: tuple[Part, ...] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Verdict:
        score = None if data["score"] is None else float(data["score"])
        parts = tuple(Part(**part) for part in data["parts"])
        return cls(score, data["feedback"], tuple(data["mistakes"]), tuple(data["doubts"]), parts)


@dataclass(frozen=True)
class Mark:
    """One student's result for one exercise."""

    task: Task
    status: Status
    verdict: Verdict
    file: str = ""  # As it was handed in.
    remark: str = ""  # For the instructor to look at. The student sees it too.
    answer: str = ""  # The name under which it is kept.
    lateness: Lateness = field(default_factory=Lateness)
    adjustment: Adjustment = field(default_factory=Adjustment)

    @property
    def points(self) -> float | None:
        """Before any penalty or extra points."""
        if self.adjustment.override is not None:
            return self.adjustment.override
        score = self.verdict.score
        return None if score is None else round(score * self.task.points, 2)

    @property
    def penalty(self) -> float:
        """An override is the instructor's last word."""
        is_final = self.adjustment.override is not None
        return 0 if is_final else round((self.points or 0) * self.lateness.share, 2)


@dataclass(frozen=True)
class Grade:
    student: str
    id: str
    marks: tuple[Mark, ...]
    refusals: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # About whose work this is, for the instructor alone.
    team: str = ""
    submitted: str = ""
    enrolled: bool = False  # They are on the roster.
    aliases: tuple[str, ...] = ()  # Their names in the downloads.
    adjustment: Adjustment = field(default_factory=Adjustment)  # For the whole assignment.

    @property
    def is_settled(self) -> bool:
        return self.adjustment.override is not None or bool(self.adjustment.excused)

    @property
    def is_blank(self) -> bool:
        """Nothing was handed in, and the instructor has given no points."""
        return not (self.is_settled or self.total) and all(
            mark.status == "missing" and mark.adjustment.override is None for mark in self.marks
        )

    @property
    def late(self) -> bool:
        return any(mark.lateness.late for mark in self.marks)

    @property
    def penalty(self) -> float:
        return 0 if self.is_settled else round(sum(mark.penalty for mark in self.marks), 2)

    @property
    def extra(self) -> float:
        return self.adjustment.extra + sum(mark.adjustment.extra for mark in self.marks)

    @property
    def comment(self) -> str:
        each = (
            f"{m.task.name}: {m.adjustment.comment}" for m in self.marks if m.adjustment.comment
        )
        return "\n".join(filter(None, (self.adjustment.comment, *each)))

    @property
    def total(self) -> float | None:
        points = [self.adjustment.override] if self.is_settled else [m.points for m in self.marks]
        if None in points or self.adjustment.excused:
            return None
        return max(round(sum(filter(None, points)) - self.penalty + self.extra, 2), 0)

    @property
    def maximum(self) -> float:
        return sum(mark.task.points for mark in self.marks)

    @property
    def status(self) -> Status:
        """The most pressing of the marks'. What has been overridden needs no further look."""
        if self.is_settled:
            return "excused" if self.adjustment.excused else "ok"
        open_marks = [mark for mark in self.marks if mark.adjustment.override is None]
        seen = {mark.status for mark in open_marks}
        seen |= {"refused"} if self.refusals and open_marks else set()
        seen |= {"review"} if self.doubts or any(m.lateness.doubt for m in open_marks) else set()
        return next((status for status in PRESSING if status in seen), "ok")

    @property
    def mistakes(self) -> str:
        """The first in each exercise."""
        kinds = (kind for mark in self.marks for kind in mark.verdict.mistakes[:1])
        return "; ".join(dict.fromkeys(map(describe, kinds)))

    @property
    def remarks(self) -> list[str]:
        of_marks = (text for mark in self.marks for text in (mark.remark, mark.lateness.doubt))
        return list(dict.fromkeys(filter(None, [*self.refusals, *self.doubts, *of_marks])))


def add_tasks(parser: argparse.ArgumentParser, nargs: str, what: str) -> None:
    parser.add_argument(
        "tasks",
        nargs=nargs,
        metavar="NAME[=POINTS]",
        help=f"{what}; each is worth {DEFAULT_POINTS:g} points unless you say otherwise",
    )
    catalog.add_option(parser)


def split_task(word: str) -> tuple[str, float | None]:
    """The name, and the points if they are given. With 0, `grade` drops the exercise."""
    name, equals, number = word.rpartition("=")
    if not equals or Path(word).is_dir():
        return word, None
    try:
        points = float(number)
    except ValueError:
        points = math.nan
    if points != 0 and not 0.01 <= points <= 1e6:
        raise UsageError(f"{word}: the points must be a positive number, as in {name}=2.5")
    return name, points


def parse_tasks(words: Sequence[str], extra: Sequence[Path]) -> list[Task]:
    tasks: dict[str, Task] = {}
    for name, points in map(split_task, words):
        if points == 0:
            raise UsageError(f"{name}=0: the points must be a positive number, as in {name}=2.5")
        task = Task(catalog.find(name, extra), points or DEFAULT_POINTS)
        if tasks.setdefault(task.name, task) is not task:
            raise UsageError(f"{task.name} is named twice")
    return list(tasks.values())
