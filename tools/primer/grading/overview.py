"""The one-page HTML overview of a class. Every value goes through `_tag`, which escapes it."""

from __future__ import annotations

import collections
import html
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from primer.grading import reports, store, text
from primer.grading.model import PRESSING, Grade, Mark, Task, describe
from primer.grading.paperwork.similarity import Likeness

MOST_MISTAKES = 12
MOST_NAMES = 40


class _Html(str):
    """Text that is already markup."""


def _join(*children: str) -> _Html:
    return _Html(
        "".join(c if isinstance(c, _Html) else html.escape(text.printable(c)) for c in children)
    )


def _tag(name: str, /, *children: str, **attributes: str) -> _Html:
    listed = "".join(
        f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items()
    )
    end = "\n" if name in ("tr", "details", "section") else ""
    return _Html(f"<{name}{listed}>{_join(*children)}</{name}>{end}")


def _table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], numbers: range = range(0)
) -> _Html:
    def row(cell: str, values: Sequence[str]) -> _Html:
        styles = ({"class_": "number"} if i in numbers else {} for i in range(len(values)))
        return _tag(
            "tr", *(_tag(cell, v, **style) for v, style in zip(values, styles, strict=True))
        )

    body = _tag("tbody", *(row("td", values) for values in rows))
    return _tag("div", _tag("table", _tag("thead", row("th", headings)), body), class_="scroll")


def _bar(kind: str, share: float) -> _Html:
    return _tag("i", class_=kind, style=f"width:{100 * share:.1f}%")


def _status(status: str) -> _Html:
    return _tag("span", status, class_=f"status {status}")


def _summary(grades: Sequence[Grade]) -> _Html:
    totals = [grade.total for grade in grades if grade.total is not None]
    figures = {
        "students": str(len(grades)),
        f"median, of {text.points(grades[0].maximum)}": text.points(statistics.median(totals))
        if totals
        else "–",
        "with full marks": str(sum(all(m.verdict.score == 1 for m in g.marks) for g in grades)),
        "to look at": str(sum(grade.status in PRESSING for grade in grades)),
    }
    cards = (_tag("div", _tag("b", value), label) for label, value in figures.items())
    return _tag("div", *cards, class_="figures")


def _mistakes(grades: Sequence[Grade], links: Mapping[str, _Html]) -> _Html:
    made: dict[str, dict[str, Mark]] = collections.defaultdict(dict)
    per_exercise: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for grade in grades:
        for mark in grade.marks:
            for kind in mark.verdict.mistakes:
                made[kind].setdefault(grade.student, mark)
                per_exercise[kind][mark.task.name] += 1
    ranked = sorted(made, key=lambda kind: (-len(made[kind]), kind))[:MOST_MISTAKES]
    items: list[_Html] = []
    for kind in ranked:
        students = list(made[kind])
        names = [part for student in students[:MOST_NAMES] for part in (", ", links[student])][1:]
        more = f" and {len(students) - MOST_NAMES} more" if students[MOST_NAMES:] else ""
        where = ", ".join(f"{name} ({n})" for name, n in per_exercise[kind].most_common())
        # The clearest example is one in which this mistake comes first.
        example = min(made[kind].values(), key=lambda mark: mark.verdict.mistakes.index(kind))
        heading = _tag(
            "summary",
            _tag("span", describe(kind)),
            _tag("span", _bar("some", len(students) / len(made[ranked[0]])), class_="bar plain"),
            _tag("span", text.count(len(students), "student"), class_="number"),
        )
        body = (_tag("p", f"In {where}: ", *names, more), _tag("pre", reports.explain(example)))
        items.append(_tag("details", heading, *body, **({} if items else {"open": ""})))
    return _join(*items) if items else _tag("p", "None was found.")


def _exercises(grades: Sequence[Grade], tasks: Sequence[Task]) -> _Html:
    rows = []
    for column, task in enumerate(tasks):
        marks = [grade.marks[column] for grade in grades]
        scores = [mark.verdict.score for mark in marks if mark.verdict.score is not None]
        full, none = scores.count(1), scores.count(0)
        counts = {"full": full, "some": len(scores) - full - none, "none": none}
        mean = statistics.mean(scores) * task.points if scores else None
        bars = (_bar(kind, number / len(marks)) for kind, number in counts.items())
        name = _join(_tag("b", task.name), _tag("small", task.exercise.title))
        figures = (reports.score(mean, task.points), *map(str, counts.values()))
        rows.append((name, *figures, _tag("span", *bars, class_="bar")))
    keys = [
        _join(_tag("i", class_=f"key {kind}"), kind.title()) for kind in ("full", "some", "none")
    ]
    return _table(("Exercise", "Mean", *keys, "Share of the class"), rows, range(1, 5))


def _students(grades: Sequence[Grade], tasks: Sequence[Task], links: Mapping[str, _Html]) -> _Html:
    rows = []
    for grade in grades:
        points = [grade.total, *(mark.points for mark in grade.marks if len(tasks) > 1)]
        badges = [*filter(lambda s: s != "ok", [grade.status]), *(["late"] if grade.late else [])]
        remark = _join(*map(_status, badges), grade.mistakes)
        rows.append((links[grade.student], *(text.points(p) or "–" for p in points), remark))
    columns = [task.name for task in tasks if len(tasks) > 1]
    return _table(("Student", "Total", *columns, "Notes"), rows, range(1, 2 + len(columns)))


def _similar(similar: Sequence[Likeness]) -> _Html:
    rows = []
    for likeness in similar:
        shown = list(likeness.answers.items())[:MOST_NAMES]
        links = [part for name, file in shown for part in (", ", _tag("a", name, href=quote(file)))]
        more = (
            f" and {len(likeness.answers) - MOST_NAMES} more"
            if len(likeness.answers) > MOST_NAMES
            else ""
        )
        rows.append((likeness.exercise, likeness.how, _join(*links[1:], more)))
    caution = "Short answers are often alike by chance. Read them before you conclude anything."
    return (
        _join(_tag("p", caution), _table(("Exercise", "Alike", "Answers"), rows))
        if rows
        else _Html()
    )


def page(
    grades: Sequence[Grade],
    tasks: Sequence[Task],
    similar: Sequence[Likeness],
    strays: Sequence[str],
    about: str,
) -> str:
    files = reports.feedback_files(grades)
    links = {name: _tag("a", name, href=quote(file)) for name, file in files.items()}
    flagged = [
        (links[grade.student], _status(grade.status), " ".join(grade.remarks))
        for grade in grades
        if grade.status in PRESSING
    ]
    attention = _join(
        _table(("Student", "Status", "Why"), flagged) if flagged else "",
        _tag("p", f"These files belong to no student: {', '.join(strays)}.") if strays else "",
    )
    sections = {
        "Commonest mistakes": _mistakes(grades, links),
        "To look at": attention,
        "Similar answers": _similar(similar),
        "Exercises": _exercises(grades, tasks),
        "Students": _students(grades, tasks, links),
    }
    body = _tag(
        "main",
        _tag("h1", "Class overview"),
        _tag("p", about, " ", _tag("a", store.GRADES, href=store.GRADES), class_="about"),
        _summary(grades),
        *(_tag("section", _tag("h2", title), part) for title, part in sections.items() if part),
    )
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return f"""\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Class overview</title>
<style>
{style}</style>
{body}
</html>
"""
