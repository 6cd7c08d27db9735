"""Reads a list of the class: Canvas's gradebook or groups, Moodle's worksheet, or one's own."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from primer.console import say
from primer.errors import UsageError
from primer.grading.paperwork import dates, late, tables
from primer.grading.paperwork.tables import Row, Table
from primer.grading.people import Directory, Identity
from primer.grading.text import shown_name

CANVAS, MOODLE, GROUPS, OWN = "canvas", "moodle", "canvas groups", "own"
POINTS_POSSIBLE = "points possible"

_NAME = ("student", "full name", "name", "student name")
_FIRST = ("firstname", "first name", "given name")
_LAST = ("lastname", "last name", "surname", "family name")
_ID = ("canvas user id", "id", "student id", "id number", "sid", "student number", "identifier")
_HANDLES = (
    *("sis user id", "sis login id", "login id", "user id", "login", "username"),
    *("email", "e mail", "email address", "github username", "orgdefinedid"),
)
_TEAM = ("team", "team name", "group", "group name")  # Moodle's `Groups` are tutorial groups.
_SUBMITTED = ("last modified submission", "submitted")
_KNOWN = (*_NAME, *_FIRST, *_LAST, *_ID, *_HANDLES, *_TEAM, *_SUBMITTED, "section", "grade")
_EXPECTED = (
    "Give Canvas's gradebook export, Moodle's grading worksheet in English, or a list with a "
    "`name`, `id` or `email` column."
)


@dataclass(frozen=True, eq=False)
class Person:
    who: Identity
    row: Row

    @property
    def has_submitted(self) -> bool:
        return self.row.get("status").casefold().startswith("submitted")

    def arrival(self, policy: late.Policy) -> tuple[late.Arrival, late.Extension]:
        """What Moodle's worksheet, or a `submitted` column, knows."""
        status, written = self.row.get("status"), self.row.get(*_SUBMITTED).strip("-")
        time = late_by = extension = None
        order, required = policy.order, policy.due or policy.rate
        with self.row.blamed() if required else contextlib.suppress(ValueError):
            if found := re.search(r"(?i) - (\d[\w ]*) late\b", status):
                late_by = dates.length(found[1])
            time = dates.moment(written, order) if written else None
            if found := re.search(r"(?i)extension granted until: *(.*?)( - |$)", status):
                extension = dates.moment(found[1], order, deadline=True)
        return late.Arrival(time, True if late_by else None, late_by), extension


@dataclass(frozen=True)
class Sheet:
    kind: str
    table: Table
    people: list[Person]


def parse(name: str, contents: str) -> Sheet:
    table = tables.parse(name, contents, _KNOWN, _EXPECTED)
    keys = set(table.keys)
    kind = OWN
    if {"identifier", "grade"} <= keys:
        kind = MOODLE
    elif "canvas user id" in keys:
        kind = GROUPS
    elif {"id", "section"} <= keys and keys & {"student", "lastname"}:
        kind = CANVAS
    people: dict[object, Person] = {}
    for row in table.rows:
        if not (who := _identity(row, kind)):
            continue
        first = people.setdefault(who.id or who, Person(who, row))
        if first.who != who:
            raise UsageError(
                f"{row.where} and {first.row.where} give one id, {who.id}, in two ways"
            )
    if not people:
        raise UsageError(f"{name} lists no student. {_EXPECTED}")
    return Sheet(kind, table, list(people.values()))


def _identity(row: Row, kind: str) -> Identity | None:
    given = (row.get(*_LAST), row.get(*_FIRST))
    name = row.get(*_NAME) or ", ".join(filter(None, given))
    number = row.get(*_ID)
    if kind == CANVAS and (tables.key(name) in ("", POINTS_POSSIBLE) and not number):
        return None  # The rows under the headings.
    if kind != OWN:
        found = re.fullmatch(
            r"(?:\D*? )?(\d+)(?:\.0+)?", row.get("identifier") if kind == MOODLE else number
        )
        if not found:
            say(f"warning: {row.where} has no student's number, and is left out.")
            return None
        name, number = name or row.get("identifier"), found[1]
    handles = tuple(
        filter(None, (row.get(key) for key in (*_HANDLES, *_ID) if key != "identifier"))
    )
    if not (name := name or number or next(iter(handles), "")):
        return None
    team = row.get(*_TEAM)
    if tables.key(team) in (
        "default group",
        "not a member of any group",
        "member of more than one group",
    ):
        team = ""
    platform = {CANVAS: "canvas", GROUPS: "canvas", MOODLE: "moodle"}.get(kind, "")
    return Identity(shown_name(name), shown_name(number), platform, shown_name(team), handles)


def combined(sheets: Sequence[Sheet]) -> list[Person]:
    """The platform's own list comes first. The others add teams, logins and whoever it lacks."""
    people: list[Person] = []
    for sheet in sorted(sheets, key=lambda sheet: (CANVAS, MOODLE, GROUPS, OWN).index(sheet.kind)):
        known = Directory((person.who, index) for index, person in enumerate(people))
        for person in sheet.people:
            new = person.who
            by_handle = (known.with_id(handle) for handle in (new.id, *new.handles) if handle)
            found = next(filter(None, by_handle), None) or known.named(new.name)
            if len(found) != 1:
                people.append(person)
                continue
            old = people[found[0]]
            who = replace(
                old.who, team=old.who.team or new.team, handles=old.who.handles + new.handles
            )
            people[found[0]] = Person(who, old.row)
    return people
