"""adjustments.csv: the instructor's overrides, extensions and comments. We only ever read it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from pathlib import Path

from primer.console import did_you_mean, say
from primer.errors import UsageError
from primer.grading import text
from primer.grading.paperwork import dates, late, tables
from primer.grading.paperwork.tables import Row

FILE = "adjustments.csv"

# Each column, with the other names that it may have.
_COLUMNS = {
    "student": ("name", "full name", "team"),
    "id": (),
    "exercise": (),
    "override": ("points", "score", "grade", "total"),
    "extra": ("bonus", "adjustment"),
    "extension": ("due", "deadline"),
    "submitted": (),
    "comment": ("comments", "feedback"),
}
_KNOWN = [name for column, others in _COLUMNS.items() for name in (column, *others)]


@dataclass(frozen=True)
class Adjustment:
    """For one exercise, or for a student's whole assignment."""

    override: float | None = None
    excused: bool | None = None
    extension: late.Extension = None
    submitted: datetime | None = None
    extra: float = 0
    comment: str = ""

    def joined(self, other: Adjustment) -> Adjustment:
        """Extra points and comments add up. Anything else may be said only once."""
        both = replace(
            self, extra=self.extra + other.extra, comment=f"{self.comment}\n{other.comment}".strip()
        )
        for name in (field.name for field in fields(self)[:4]):
            ours, theirs = getattr(self, name), getattr(other, name)
            if None not in (ours, theirs) and ours != theirs:
                raise ValueError(f"an earlier row gives this student another {name}")
            both = replace(both, **{name: theirs if ours is None else ours})
        return both


@dataclass(frozen=True)
class Line:
    row: Row
    student: str
    id: str
    exercise: str  # Nothing for the whole assignment.
    adjustment: Adjustment


def template(students: Iterable[tuple[str, str]]) -> bytes:
    blanks = [""] * (len(_COLUMNS) - 2)
    rows = ([*map(tables.cell, name_and_id), *blanks] for name_and_id in students)
    contents = tables.written([list(_COLUMNS), *rows])
    return contents.encode("ascii" if contents.isascii() else "utf-8-sig")  # Excel needs the mark.


def read(path: Path, worth: Mapping[str, float], order: str) -> list[Line]:
    if not path.exists() or not (contents := tables.load(path)).strip():
        return []
    table = tables.parse(str(path), contents, _KNOWN, f"Its columns are {', '.join(_COLUMNS)}.")
    for index, (heading, key) in enumerate(zip(table.headings, table.keys, strict=True)):
        if not any(row.cells[index] for row in table.rows):
            continue
        if key in _KNOWN and table.keys.index(key) != index:
            raise UsageError(f"{path} has two columns called {heading}")
        if key not in _KNOWN:
            message = (
                f"{path}: the column '{text.shown_name(heading)}' is none of {', '.join(_COLUMNS)}"
            )
            if guess := did_you_mean(key, _KNOWN):
                raise UsageError(f"{message}.{guess}")
            say(f"warning: {message}, and is not read.")
    lines = []
    for row in table.rows:
        with row.blamed():
            line = _line(row, worth, order)
        lines += [line] if line.adjustment != Adjustment() else []
    return lines


def _line(row: Row, worth: Mapping[str, float], order: str) -> Line:
    cells = {column: row.get(column, *others) for column, others in _COLUMNS.items()}
    cells = {column: "" if value == "-" else value for column, value in cells.items()}
    exercise = "_".join(tables.key(cells["exercise"]).removesuffix(" cu").split())
    if exercise in ("all", "total") and exercise not in worth:
        exercise = ""
    if exercise and exercise not in worth:
        raise ValueError(f"the exercise {cells['exercise']} is none of {', '.join(worth)}")
    most = worth[exercise] if exercise else sum(worth.values())
    excused = cells["override"].casefold() in ("ex", "excused")
    if excused and exercise:
        raise ValueError("only a whole assignment can be excused. Leave `exercise` empty")
    override = None if excused or not cells["override"] else _points(cells["override"], most)
    if override is not None and override < 0:
        raise ValueError("an override cannot be negative. To take points off, use `extra`")
    if override is not None and override > most:
        say(f"warning: {row.where}: {override:g} is above the maximum, {most:g}.")
    adjustment = Adjustment(
        override=override,
        excused=excused or None,
        extension=_extension(cells["extension"], order),
        submitted=dates.moment(cells["submitted"], order) if cells["submitted"] else None,
        extra=_points(cells["extra"], most) if cells["extra"] else 0,
        comment=text.printable(cells["comment"]),
    )
    return Line(row, cells["student"], cells["id"].removesuffix(".0"), exercise, adjustment)


def _points(cell: str, most: float) -> float:
    if cell.endswith("%"):
        return round(tables.number(cell[:-1]) * most / 100, 2)
    return round(tables.number(cell), 2)


def _extension(cell: str, order: str) -> late.Extension:
    if cell.casefold() in ("", "no", "false"):
        return None
    if cell.casefold() in ("yes", "true", "waive", "waived"):
        return late.WAIVED
    if re.fullmatch(r"\+?\d{1,3}([.,]\d\d?)?", cell):
        return timedelta(days=tables.number(cell))
    try:
        return dates.length(cell)
    except ValueError:
        due = dates.moment(cell, order, deadline=True)
    if (due.hour, due.minute) == (0, 0):  # Some programs add this time to a plain date.
        raise ValueError(
            f"'{cell}' may be the start or the end of that day. Write 23:59, or no time"
        )
    return due
