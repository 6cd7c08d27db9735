"""Reads a results folder of version 1, which kept its grades but neither answers nor exercises.

Each old row is carried forward as it is, until its student's files are graded again.
"""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from primer import encoding, paths
from primer.console import say
from primer.errors import UsageError
from primer.grading import store, text
from primer.grading.intake import archives, layouts, platforms
from primer.grading.ledger import Submission
from primer.grading.marking import Choice, Work
from primer.grading.model import PRESSING, Grade, Mark, Status, Task, Verdict
from primer.grading.paperwork import tables
from primer.grading.paperwork.tables import Row
from primer.grading.people import Identity


def is_needed(output: store.Store) -> bool:
    return output.record.get("version") == 1 and not output.memory


def submissions(output: store.Store) -> list[Submission]:
    path = output.folder / store.GRADES
    if "reports" not in output.record:
        return []
    known = ("student", "total", "max", "status")
    table = tables.parse(str(path), tables.load(path), known, "Put the original back.")
    return [_submission(row, output.record["points"], output.folder) for row in table.rows]


def _submission(row: Row, points: Mapping[str, float], folder: Path) -> Submission:
    file = folder / store.FEEDBACK / Path(row.get("feedback")).name
    feedback = encoding.decode(file.read_bytes(), "replace") if file.is_file() else ""
    pieces = re.split(r"(?m)^(\w+): .*\n-+\n", feedback)
    told = dict(zip(pieces[1::2], pieces[2::2], strict=True))
    status: Status = next((each for each in PRESSING if each == row.get("status")), "ok")
    told = {name: said.strip() for name, said in told.items()}
    absent = {name: said for name, said in told.items() if said.startswith(f"{name}.cu is missing")}
    notes, choices = row.get("notes"), {}
    for said in absent.values():
        notes = notes.replace(said, "").strip()
    mistakes = [*filter(None, row.get("mistakes").split("; "))]  # The first of each exercise.
    for name, worth in points.items():
        with row.blamed():
            cell = row.get(tables.key(name))
            score = tables.number(cell) / worth if cell else None
        if name in absent:
            choices[name] = Choice((), absent[name], carried=("missing", Verdict(score, "")))
            continue
        verdict = Verdict(score, told.get(name, ""), tuple(mistakes[:1]) if score != 1 else ())
        mistakes = mistakes[1:] if score != 1 and mistakes[1:] else mistakes
        is_anothers = (status == "error" and cell) or (status == "missing" and absent)
        own = "ok" if is_anothers else status
        choices[name] = Choice((), notes, late=bool(row.get("late")), carried=(own, verdict))
    number = row.get("id")
    name = re.sub(r"(^|;)'(?=[\s\"]*[-=+@])", r"\1", row.get("student"))
    return Submission(Identity(name.removesuffix(f" ({number})"), number), Work(choices))


def grades(
    carried: Sequence[Submission], output: store.Store, tasks: Sequence[Task]
) -> list[Grade]:
    """As they stood, for `changes` to compare with."""
    points = output.record.get("points", {})
    old = [Task(task.exercise, points[task.name]) for task in tasks if task.name in points]

    def marks(work: Work) -> tuple[Mark, ...]:
        choices = ((task, work.choices.get(task.name)) for task in old)
        return tuple(Mark(task, *each.carried) for task, each in choices if each and each.carried)

    return [Grade(each.who.name, each.who.id, marks(each.work)) for each in carried]


def drop_misread(
    everyone: list[Submission], tops: Collection[str], read: Collection[Identity]
) -> None:
    """Version 1 made students of sections, attempts and the like. These are now read rightly."""
    names = {archives.ARCHIVE.sub("", layouts.SOURCE.sub("", top)) for top in tops}
    numbered = {(m["name"] or m["id"], m["id"]) for m in map(platforms.CANVAS.fullmatch, tops) if m}
    misread = [
        each
        for each in everyone
        if each.is_carried
        and each.who not in read
        and (each.who.name in names or (each.who.name, each.who.id) in numbered)
    ]
    if misread:
        shown = text.listing([each.who.name for each in misread])
        say(f"The rows of {shown} give way to the students whose files they held.")
        everyone[:] = [each for each in everyone if each not in misread]


def still_guessed(
    folder: Path, guessed: Sequence[Task], before: Sequence[Grade], after: Sequence[Grade]
) -> list[Task]:
    """The course's exercise of that name may not be the one with which the folder was graded.

    Answers that score as they did confirm it. If most score less, the run is refused.
    """
    overview = folder / store.OVERVIEW
    page = encoding.decode(overview.read_bytes(), "replace") if overview.is_file() else ""
    unconfirmed = []
    for task in guessed:
        old, new = _marks(before, task), _marks(after, task)
        pairs = [
            (old[who].verdict.score, mark.verdict.score)
            for who, mark in new.items()
            if mark.answer and who in old
        ]
        lower = [now < then - 0.01 for then, now in pairs if then and now is not None]
        is_other = f"<b>{task.name}</b>" in page and html.escape(task.exercise.title) not in page
        course = task.exercise.folder.parent.relative_to(paths.ROOT)
        unsaid = f"{folder} does not say which {task.name} it was graded with"
        fix = f"Add --exercises DIR this once; for the course's, DIR is {course}."
        if is_other or 2 * sum(lower) > len(lower):
            raise UsageError(
                f"{unsaid}, and it does not seem to be the course's own. Nothing was changed. {fix}"
            )
        if not lower:
            unconfirmed.append(task)
            if any(mark.answer for mark in new.values()):
                say(f"warning: {unsaid}, so the course's own is used. {fix}")
    return unconfirmed


def _marks(grades: Sequence[Grade], task: Task) -> dict[str, Mark]:
    """By the name in the download, which a roster does not change."""
    return {
        name: mark
        for grade in grades
        for name in grade.aliases or [grade.student]
        for mark in grade.marks
        if mark.task.name == task.name
    }
