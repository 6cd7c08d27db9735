"""The files that Canvas and Moodle import, made from the roster that each exported."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping, Sequence

from primer.console import did_you_mean, say
from primer.errors import UsageError
from primer.grading import reports, text
from primer.grading.intake import archives
from primer.grading.model import Grade
from primer.grading.paperwork import roster, tables
from primer.grading.paperwork.roster import Sheet
from primer.grading.paperwork.tables import Row

CANVAS = "canvas.csv"
MOODLE = "moodle.csv"
MOODLE_FEEDBACK = "moodle-feedback.zip"

# Canvas's importer finds these by their place, so they keep this order.
_LEADING = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID")
# Moodle's finds these by their exact spelling.
_MOODLE_READS = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


def canvas_column(sheet: Sheet, asked: str, names: Sequence[str]) -> str:
    """The gradebook's column for this assignment, or the title of a new one.

    `names` are the results folder's and the exercises'. A column that holds another assignment's
    grades must never be chosen by guessing.
    """
    titles = {h: found[1] for h in sheet.table.headings if (found := _ASSIGNMENT.fullmatch(h))}

    def called(name: str) -> list[str]:
        wanted = tables.key(name).replace(" ", "")
        forms = {h: (h, title, h[len(title) :]) for h, title in titles.items()}
        return [h for h in titles if wanted in (tables.key(f).replace(" ", "") for f in forms[h])]

    if asked:
        if len(called(asked)) > 1 or (titles and not called(asked)):
            raise UsageError(
                f"--column {asked} must be one of the roster's assignments: "
                f"{text.listing(list(titles), 30)}.{did_you_mean(asked, titles.values())}"
            )
        return next(iter(called(asked)), asked)
    ungraded = [
        h for h in titles if not any(p.row.get(tables.key(h)).strip("EX") for p in sheet.people)
    ]
    only = ungraded if len(titles) == 1 else []
    return next((found[0] for found in (*map(called, names), only) if len(found) == 1), "")


def canvas(sheet: Sheet, grades: Sequence[Grade], column: str, title: str) -> dict[str, bytes]:
    """A student without a score is left out, since an empty cell would erase the one in Canvas."""
    if not column:
        column = title
        say(f"{CANVAS} has a new column, '{title}'. To fill one of Canvas's, add --column TITLE.")
    key, maximum = tables.key(column), grades[0].maximum
    stated = [r for r in sheet.table.rows if roster.POINTS_POSSIBLE in map(tables.key, r.cells)]
    possible = _maximum(stated, key, maximum, CANVAS)
    leading = [name for name in _LEADING if tables.key(name) in sheet.table.keys]
    if sheet.kind != roster.CANVAS or "SIS Login ID" not in leading:
        leading = [name for name in leading if "SIS" not in name and sheet.kind == roster.CANVAS]
    leading = leading or ["Student", "ID"]
    rows = [[*leading, "Section", column]]
    rows.append(["Points Possible", *[""] * len(leading), text.points(possible)])
    by_id = {grade.id: grade for grade in grades if grade.enrolled}
    for person in sheet.people:
        grade = by_id.get(person.who.id)
        if grade is None or (grade.total is None and not grade.is_settled):
            continue
        if _keeps_platforms(grade, person.row.get(key), CANVAS):
            continue
        is_excused = grade.total is None or (person.row.get(key) == "EX" and not grade.is_settled)
        own = {"Student": person.who.name, "ID": person.who.id}
        cells = [own.get(name) or person.row.get(tables.key(name)) for name in leading]
        cells.append(person.row.get("section", "sections"))
        score = "EX" if is_excused else text.points((grade.total or 0) * possible / maximum)
        rows.append([*map(tables.cell, cells), score])
    rows[0][-1] = tables.cell(column)
    return {CANVAS: tables.written(rows).encode()}


def moodle(sheet: Sheet, grades: Sequence[Grade], teams: Mapping[str, str]) -> dict[str, bytes]:
    """`teams` has the number of each team, where the download was numbered by team."""
    keys, maximum = sheet.table.keys, grades[0].maximum
    if "scale" in keys:
        raise UsageError("the Moodle assignment is graded on a scale. Set its grade type to Point.")
    possible = _maximum(sheet.table.rows, "maximum grade", maximum, MOODLE)
    by_id = {grade.id: grade for grade in grades if grade.enrolled}
    exact = {tables.key(heading): heading for heading in _MOODLE_READS}
    headings = [exact.get(tables.key(each), tables.cell(each)) for each in sheet.table.headings]
    rows, feedback = [headings], {}
    for person in sheet.people:
        grade = by_id[person.who.id]
        cells = [tables.cell(cell) for cell in person.row.cells]
        if grade.total is not None and not _keeps_platforms(grade, person.row.get("grade"), MOODLE):
            # Moodle skips a grade above the maximum without a word.
            cells[keys.index("grade")] = text.points(min(grade.total / maximum, 1) * possible)
            if grade.total > maximum:
                say(f"warning: in {MOODLE}, {grade.student} is held to the maximum.")
        if "feedback comments" in keys and grade.comment:  # Moodle reads this column as HTML.
            comment = html.escape(grade.comment).replace("\n", "<br>")
            cells[keys.index("feedback comments")] = f"<p>{comment}</p>"
        rows.append(cells)
        # Moodle reads the number as a team's wherever it numbered the download so.
        if not teams:
            feedback[_folder(grade.student, grade.id)] = reports.feedback(grade).encode()
        elif grade.team in teams:
            feedback[_folder(grade.team, teams[grade.team])] = reports.team_feedback(grade).encode()
    return {MOODLE: tables.written(rows).encode(), MOODLE_FEEDBACK: archives.zipped(feedback)}


def _folder(name: str, number: str) -> str:
    """Moodle splits the name at underscores, and takes the second piece for the number."""
    plain = re.sub(r'[_/\\:*?"<>|]', " ", name).strip(" .~") or "Participant"
    return f"{plain}_{number}_assignsubmission_file/feedback.txt"


def _keeps_platforms(grade: Grade, theirs: str, file: str) -> bool:
    """A grade given on the platform, for work that came another way, must not become a zero."""
    keeps = grade.is_blank and bool(theirs.strip("0.,-"))
    if keeps:
        shown = text.shown_name(theirs)
        say(f"{grade.student} has no answer here, so {file} leaves the platform's {shown} alone.")
    return keeps


def _maximum(rows: Sequence[Row], key: str, ours: float, file: str) -> float:
    if not (row := next((row for row in rows if row.get(key)), None)):
        return ours
    with row.blamed():
        theirs = tables.number(row.get(key)) or ours
    if theirs != ours:
        say(f"The platform's maximum is {theirs:g} and ours {ours:g}, so {file} is scaled.")
    return theirs
