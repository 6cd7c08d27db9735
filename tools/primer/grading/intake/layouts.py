"""Layouts that people make themselves, which can look like each other and like Canvas's.

Where two readings would give different classes and nothing favours one, the download is refused.
"""

from __future__ import annotations

import collections
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from primer.errors import UsageError
from primer.grading import text
from primer.grading.intake import archives, matching, platforms
from primer.grading.intake.archives import Entry
from primer.grading.intake.platforms import Claim
from primer.grading.people import Identity

CHOICES = ("canvas", "flat", "sections", "students")
SOURCE = re.compile(r"(?i)\.cu(\.txt)?$")
SECTION = re.compile(r"(?i)(section|sec(?=[\W\d_])|recitation|tutorial|cohort|submissions)")

_VERSION = re.compile(
    r"(?i)(v|ver|version|try|attempt|part|task|step|ex|exercise|hw|homework|lab|old|new|final"
    r"|draft|backup|bak|copy|src|work|code|test|first|second|latest)s?([\W_]*\d{0,2}|[\W_].*)|\d"
)
_PLACEHOLDERS = {
    "{student}": "(?P<name>[^/]+?)",
    "{id}": "(?P<id>[^/]+?)",
    "{file}": "(?P<file>.+)",
}


@dataclass
class Habits:
    """How the class's downloads are laid out. One late file could not show it by itself."""

    layout: str = ""  # The instructor's word: one of CHOICES, or a pattern.
    prefix: str = ""  # Of every file of a flat download.
    sections: list[str] = field(default_factory=list)
    namesakes: list[str] = field(default_factory=list)  # Each with their section.
    is_new: bool = False  # The layout was given for this very download, and so has to fit.


def compile_pattern(layout: str) -> re.Pattern[str] | None:
    if layout in ("", *CHOICES):
        return None
    if layout.count("{student}") != 1 or layout.count("{file}") != 1 or layout.count("{id}") > 1:
        raise UsageError(
            f"--layout must be one of {', '.join(CHOICES)}, or a pattern such as "
            "'lab_*_{student}_{file}'"
        )
    pieces = re.split(r"(\{student\}|\{id\}|\{file\}|\*)", layout)
    return re.compile(
        "".join({**_PLACEHOLDERS, "*": "[^/]*?"}.get(p, re.escape(p)) for p in pieces)
    )


def by_pattern(entries: Sequence[Entry], pattern: re.Pattern[str]) -> list[Claim]:
    found = ((pattern.fullmatch("/".join(e.parts)), e) for e in entries if e.kind != "folder")
    return [
        Claim(Identity(m["name"], m.groupdict().get("id", "")), entry, tuple(m["file"].split("/")))
        for m, entry in found
        if m
    ]


def is_work(entry: Entry) -> bool:
    return entry.kind == "file" and bool(SOURCE.search(entry.name) or _archive_stem(entry.name))


def is_version(folder: str) -> bool:
    """Whether a student, rather than an instructor, would give a folder this name."""
    return _VERSION.fullmatch(folder) is not None


def _archive_stem(name: str) -> str:
    suffixes = (archives.ARCHIVE, archives.UNSUPPORTED_ARCHIVE)
    return next((s.sub("", name) or name for s in suffixes if s.search(name)), "")


def is_canvas(loose: Sequence[Entry], habits: Habits) -> bool:
    """`lab_1_2024001_scan.cu` has the form of `doejane_101_9001_scan.cu`."""
    found = [m for e in loose if (m := platforms.CANVAS.fullmatch(e.name)) and m["attachment"]]
    if habits.layout in ("canvas", "flat") or not found:
        return habits.layout != "flat"
    if habits.prefix and all(m.string.startswith(habits.prefix) for m in found):
        return False
    names = {(m["name"] or "").casefold() for m in found}
    owners = {((m["name"] or "").casefold(), m["id"]) for m in found}
    repeats = max(collections.Counter((m["id"], m["file"]) for m in found).values())
    reused = len({m["attachment"] for m in found}) < len(found)
    is_small = all(len(m["id"]) <= 2 and len(m["attachment"]) >= 5 for m in found)
    if len(owners) == 1 and (repeats > 2 or (is_small and found[1:] and (repeats > 1 or reused))):
        return False
    cause = ""
    if len({number for _, number in owners}) < len(owners):
        cause = "one user's number stands beside several names"
    elif names != {""} and len(names) == 1 and (len(owners) > 2 or (reused and len(owners) > 1)):
        cause = "every user would have the same name"
    elif repeats > 2 or (len(names) == 1 and (repeats > 1 or is_small)):
        cause = "the number that Canvas would call the file's may be the student's"
    if cause:
        raise UsageError(
            f"names such as {text.shown_name(found[0].string)} can be read in two ways: they look "
            f"like Canvas's, but {cause}. Add --layout canvas, --layout flat, or a pattern such as "
            "--layout 'lab_*_{student}_{file}'."
        )
    return True


def flat(loose: Sequence[Entry], exercises: Collection[str], habits: Habits) -> list[Claim]:
    """STUDENT.zip, STUDENT_NAME.cu and the like. A student's other files begin the same way."""
    owned: dict[Entry, tuple[str, str]] = {}
    done = collections.defaultdict(set)
    for entry in loose:
        numbered = platforms.CANVAS.fullmatch(entry.name)
        if stem_and_file := _beside_exercise(entry.name, exercises):
            owned[entry] = stem_and_file
            done[stem_and_file[0]].add(matching.exercise_of(stem_and_file[1], exercises))
        elif numbered and numbered["attachment"]:
            owned[entry] = (entry.name[: numbered.end("attachment")], numbered["file"])
        elif stem := _archive_stem(entry.name):
            owned[entry] = (stem, entry.name)
    stems = sorted({stem for stem, _ in owned.values()}, key=len, reverse=True)
    for entry in (entry for entry in loose if entry not in owned):
        if owner := next((s for s in stems if re.match(re.escape(s) + "[-_ ]", entry.name)), None):
            owned[entry] = (owner, entry.name[len(owner) + 1 :])
        elif entry.kind == "link" or (
            is_work(entry) and not matching.exercise_of(entry.name, exercises)
        ):
            owned[entry] = (SOURCE.sub("", entry.name) or entry.name, entry.name)

    by_ending = collections.defaultdict(list)
    for stem in done:
        by_ending[re.split(r"[-_ ]", stem)[-1]].append(stem)
    for first, *others in by_ending.values():
        if others and not done[first] & done[others[0]] and habits.layout != "flat":
            raise UsageError(
                f"{text.shown_name(first)} and {text.shown_name(others[0])} may be one student or "
                "two. Say how to read the names, as in --layout '*_{student}_{file}'."
            )
    if done and not (habits.prefix and all(stem.startswith(habits.prefix) for stem in done)):
        shared = re.match(r".*\d[-_]", os.path.commonprefix([*done]))  # noqa: RUF071 (names)
        habits.prefix = shared[0] if shared else habits.prefix
    return [
        Claim(Identity(stem.removeprefix(habits.prefix) or stem), entry, (file,))
        for entry, (stem, file) in owned.items()
    ]


def _beside_exercise(file: str, exercises: Collection[str]) -> tuple[str, str] | None:
    """What stands before the exercise's name, or else after it; and the name without that."""
    match = matching.exercise_of(file, exercises)
    if match is None or match[1]:
        return None
    spelled = "[-_ ]".join(match[0].split("_"))
    found = re.fullmatch(rf"(?is)(?:(.*?)[\W_]+)??({spelled})(?:[-_ ]+([^.]*))?(\..*)", file)
    if not found or not (found[1] or found[3]):
        return None
    return (found[1], file[found.start(2) :]) if found[1] else (found[3], found[2] + found[4])


def sections(entries: Sequence[Entry], exercises: Collection[str], habits: Habits) -> set[str]:
    """The folders at the top that hold several students, rather than one student's versions."""
    holders: dict[str, dict[str, set[str]]] = collections.defaultdict(dict)
    direct = set()
    for entry in (entry for entry in entries if entry.parts[1:] and is_work(entry)):
        top, child = entry.parts[:2]
        exercise, exact = matching.exercise_of(entry.name, exercises) or ("", False)
        claim = platforms.canvas(entry.moved(*entry.parts[1:]))
        if claim and (len(entry.parts) == 2):
            child = claim.who.id
        elif len(entry.parts) == 2 and not platforms.is_unmistakable(child):
            direct |= {top} if exact or not (SECTION.match(top) or top in exercises) else set()
        if top not in direct and (
            exercise or not SOURCE.search(entry.name) or len(entry.parts) == 2
        ):
            holders[top].setdefault(exercise, set()).add(child)
    tops = holders.keys() - direct
    if habits.layout in ("sections", "students"):
        return tops if habits.layout == "sections" else set()
    named = {t for t in tops if SECTION.match(t) or t in exercises or t in habits.sections}
    members = {top: max(holders[top].values(), key=len) for top in tops}
    crowded = {
        top
        for top, children in members.items()
        if len(children) > 1 and not any(map(is_version, children))
    }
    if crowded <= named:
        return named
    everyone = [child for children in members.values() for child in children]
    if not direct and crowded | named == tops and len(set(everyone)) == len(everyone):
        return set(tops)
    if 2 * len(crowded) < len(tops | direct) and all(len(members[top]) == 2 for top in crowded):
        return named  # Those few students are marked `ambiguous`.
    example = min(crowded - named)
    raise UsageError(
        f"{text.shown_name(example)} may be one student or a section, since it has answers in "
        f"{text.shown_name(text.listing(sorted(members[example])))}. "
        "Add --layout sections or --layout students."
    )
