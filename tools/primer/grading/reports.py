"""grades.csv, and the feedback for each student."""

from __future__ import annotations

import collections
import re
from collections.abc import Sequence

from primer.grading import store, text
from primer.grading.model import Grade, Mark, Task
from primer.grading.paperwork import tables
from primer.grading.paperwork.similarity import Likeness

FORMAT = 1  # Of grades.csv. Columns may be added at the end without changing it.
MOST_SIMILAR = 4

_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")


def feedback_files(grades: Sequence[Grade]) -> dict[str, str]:
    """A file for each student, whose name is valid and unique on any file system."""
    files = {}
    taken: set[str] = set()
    for grade in grades:
        stem = re.sub(r'[\s/\\:*?"<>|.\ufffd]+', "_", grade.student).strip("_-") or "student"
        stem = stem.encode()[:150].decode(errors="ignore")
        stem += "_" if _RESERVED_ON_WINDOWS.fullmatch(stem) else ""
        name, number = stem, 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}_{number}"
        taken.add(name.casefold())
        files[grade.student] = f"{store.FEEDBACK}/{name}.txt"
    return files


def grades_csv(
    grades: Sequence[Grade], tasks: Sequence[Task], similar: Sequence[Likeness], seed: int
) -> str:
    files = feedback_files(grades)
    alike: dict[str, list[str]] = collections.defaultdict(list)
    for likeness in similar:
        students = list(likeness.answers)
        for student in students:
            others = [other for other in students[: MOST_SIMILAR + 1] if other != student]
            alike[student] += (
                others if len(students) <= MOST_SIMILAR else [f"{len(students) - 1} others"]
            )
    details = ("status", "mistakes", "notes", "id", "late", "feedback", "seed", "version")
    more = ("team", "submitted", "penalty", "extra", "override", "comment", "similar")
    rows: list[Sequence[object]] = [
        ["student", "total", "max", *(t.name for t in tasks), *details, *more]
    ]
    for grade in grades:
        points = (grade.total, grade.maximum, *(mark.points for mark in grade.marks))
        overridden = [
            mark.task.name for mark in grade.marks if mark.adjustment.override is not None
        ]
        rows.append(
            [
                tables.cell(grade.student),
                *map(text.points, points),
                grade.status,
                *map(tables.cell, (grade.mistakes, " ".join(grade.remarks), grade.id)),
                "yes" if grade.late else "",
                tables.cell(files[grade.student]),
                seed,
                FORMAT,
                tables.cell(grade.team),
                grade.submitted,
                *(text.points(value or None) for value in (grade.penalty, grade.extra)),
                "total" if grade.is_settled else " ".join(overridden),
                tables.cell(grade.comment),
                tables.cell("; ".join(dict.fromkeys(alike[grade.student]))),
            ]
        )
    return tables.written(rows)


def score(points: float | None, maximum: float) -> str:
    return "not graded" if points is None else f"{text.points(points)} of {text.points(maximum)}"


def explain(mark: Mark, feedback: str | None = None) -> str:
    """All that the student is told about one exercise, or about one part of it."""
    feedback = mark.verdict.feedback if feedback is None else feedback
    remark = "" if mark.remark in feedback else mark.remark
    return "\n\n".join(filter(None, (mark.file and f"File: {mark.file}", remark, feedback)))


def feedback(grade: Grade) -> str:
    total = "excused" if grade.adjustment.excused else score(grade.total, grade.maximum)
    sections = [f"{grade.student}: {total}", *grade.refusals]
    if grade.adjustment.override is not None:
        sections.append("Your instructor has set this total.")
    if grade.extra:
        sections.append(f"Your instructor has adjusted the total by {grade.extra:+g}.")
    sections += [grade.comment] if grade.comment else []
    return _with_exercises(sections, grade.marks, charged=not grade.is_settled)


def team_feedback(grade: Grade) -> str:
    """Every member reads it, so it has nothing that is about one of them."""
    plain = [Mark(m.task, m.status, m.verdict, m.file, m.remark) for m in grade.marks]
    heading = f"{grade.team}: the points below are before any late penalty or adjustment."
    return _with_exercises([heading, *grade.refusals], plain, charged=False)


def _with_exercises(sections: list[str], marks: Sequence[Mark], charged: bool) -> str:
    for mark in marks:
        heading = f"{mark.task.name}: {score(mark.points, mark.task.points)}"
        about = mark.lateness.said if charged else ""
        if mark.adjustment.override is not None:
            about = "Your instructor has set this score."
        told = "\n\n".join(filter(None, (about, explain(mark))))
        sections.append(f"{heading}\n{'-' * len(heading)}\n{told}")
    return "\n\n".join(sections) + "\n"
