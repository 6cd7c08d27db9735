"""How each course platform names the files of a download, and whose each therefore is."""

from __future__ import annotations

import collections
import contextlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from primer import encoding
from primer.errors import UsageError
from primer.grading.intake.archives import Entry
from primer.grading.limits import DOWNLOAD_SIZE
from primer.grading.paperwork import dates
from primer.grading.people import Identity

GRADESCOPE_INDEX = "submission_metadata.yml"

# Text typed into Canvas, and a link, come without an attachment's number.
_ATTACHED = r"(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
CANVAS = re.compile(rf"(?s)(?:(?P<name>.*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>\d+)_{_ATTACHED}")
_ANONYMOUS = re.compile(rf"(?s)(?P<late>(?:LATE|late)_)?(?P<id>anon_[A-Za-z0-9]+)_{_ATTACHED}")
_MOODLE = re.compile(r"(?s)(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
# The word before the time is `attempt`, in the instructor's language.
_BLACKBOARD = re.compile(
    r"(?s)(?P<head>.+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt|)"
)
_BRIGHTSPACE = re.compile(
    r"(?s)(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?)(?: - (?P<file>.+))?"
)
_TEAM = re.compile(r"(?i).*\d|(team|group|gruppe|groupe|grupo|pair|default group)\b.*")


@dataclass(frozen=True)
class Claim:
    """Whose an entry is, and its path within that student's work."""

    who: Identity
    entry: Entry
    parts: tuple[str, ...]
    late: bool | None = None  # None where the platform does not say.
    time: datetime | None = None


def is_unmistakable(top: str) -> bool:
    """Canvas's usual names are not: anyone may put two numbers in a file's name."""
    patterns = (_ANONYMOUS, _MOODLE, _BLACKBOARD, _BRIGHTSPACE)
    return top == GRADESCOPE_INDEX or any(pattern.fullmatch(top) for pattern in patterns)


def claims(entries: Sequence[Entry]) -> list[Claim]:
    """Those entries that no one could take for anything but a platform's."""
    anonymous = (canvas(e) for e in entries if _ANONYMOUS.fullmatch(e.parts[0]))
    readers = (_moodle, _blackboard, _brightspace, _gradescope)
    return [*filter(None, anonymous), *(claim for read in readers for claim in read(entries))]


def _matches(
    pattern: re.Pattern[str], entries: Sequence[Entry]
) -> list[tuple[re.Match[str], Entry]]:
    return [(found, entry) for entry in entries if (found := pattern.fullmatch(entry.parts[0]))]


def _inside(found: re.Match[str], entry: Entry) -> tuple[str, ...]:
    return (*filter(None, [found["file"]]), *entry.parts[1:])


def canvas(entry: Entry) -> Claim | None:
    if not (found := _ANONYMOUS.fullmatch(entry.parts[0]) or CANVAS.fullmatch(entry.parts[0])):
        return None
    # Canvas keeps nothing of a name in some scripts.
    who = Identity(found.groupdict().get("name") or found["id"], found["id"], "canvas")
    return Claim(who, entry, _inside(found, entry), late=bool(found["late"]))


def _moodle(entries: Sequence[Entry]) -> list[Claim]:
    """Before Moodle 4.1 each member of a team has a folder, `Team-Full Name`."""
    matches = _matches(_MOODLE, entries)
    names = {found["name"] for found, _ in matches}
    shared = collections.Counter(name.partition("-")[0] for name in names)
    in_teams = all("-" in name for name in names) and max(shared.values(), default=0) > 1
    result = []
    for found, entry in matches:
        team, _, member = found["name"].partition("-")
        if not (" " in member.strip() or in_teams) or not (in_teams or _TEAM.fullmatch(team)):
            team, member = "", found["name"]
        who = Identity(member, found["id"] or "", "moodle", team.strip())
        result.append(Claim(who, entry, _inside(found, entry)))
    return result


def _blackboard(entries: Sequence[Entry]) -> list[Claim]:
    """A name begins ASSIGNMENT_LOGIN, and both may hold underscores. The receipt settles it."""
    matches = _matches(_BLACKBOARD, entries)
    logins = {found["head"]: found["head"].rpartition("_")[2] for found, _ in matches}
    heads = {head: Identity(login, login, "blackboard") for head, login in logins.items()}
    receipts = [
        entry for found, entry in matches if entry.kind == "file" and not _inside(found, entry)
    ]
    for found, entry in _matches(_BLACKBOARD, receipts):
        named = re.match(r"[^:\n]+: *(.+) \((.+)\)", encoding.decode(entry.read(1000), "replace"))
        if named and found["head"].endswith(f"_{named[2]}"):
            heads[found["head"]] = Identity(named[1], named[2], "blackboard")
    owners: dict[Identity, str] = {}
    for head, who in heads.items():
        if (other := owners.setdefault(who, head)) != head and who.name == who.id:
            raise UsageError(
                f"{other} and {head} may be one student or two. Keep Blackboard's .txt receipts "
                "in the download, or say how to read the names with --layout."
            )
    return [
        Claim(
            heads[found["head"]],
            entry,
            _inside(found, entry) or ("(receipt)",),
            time=_time("{}-{}-{} {}:{}:{}".format(*found["time"].split("-"))),
        )
        for found, entry in matches
    ]


def _brightspace(entries: Sequence[Entry]) -> list[Claim]:
    """It drops the colon from a time: 900 AM."""
    result = []
    folders = collections.defaultdict(set)
    for found, entry in _matches(_BRIGHTSPACE, entries):
        time = _time(re.sub(r"(?i)(\d{4},? \d\d?)_?(\d\d)(?=\s*[AP]M|$)", r"\1:\2", found["time"]))
        who = Identity(found["name"], found["id"], "brightspace")
        result.append(Claim(who, entry, _inside(found, entry), time=time))
        folders[who].add(found["time"])
    for claim in result:
        if claim.time is None and len(folders[claim.who]) > 1:
            raise UsageError(
                f"the date in {claim.entry.path} cannot be read, so neither can which attempt was "
                "the last. Download with Brightspace set to English."
            )
    return result


def _time(text: str) -> datetime | None:
    with contextlib.suppress(ValueError):
        return dates.moment(text)
    return None


def _gradescope(entries: Sequence[Entry]) -> list[Claim]:
    """The index is YAML, of which a few fields are needed, each on a line with a fixed indent."""
    index = next((e for e in entries if e.parts == (GRADESCOPE_INDEX,) and e.kind == "file"), None)
    if index is None:
        return []
    owners: dict[str, list[Claim]] = {}
    text = encoding.decode(index.read(DOWNLOAD_SIZE), "replace")
    for folder, record in re.findall(r"(?m)^(\S+):\n((?:(?: .*)?\n)*)", text + "\n"):
        created = re.search(r"(?m)^  :?created_at: (.+)", record)
        listed = re.search(r"(?m)^  :?submitters:\n((?:  [- ].*\n)*)", record)
        members = re.split(r"(?m)^ +-(?= )", listed[1])[1:] if listed else []
        for member in members:
            fields = {k: _scalar(v) for k, v in re.findall(r"(?m)^ +:?(\w+): +(.+)", member)}
            number = fields.get("sid") or fields.get("email", "")
            who = Identity(fields.get("name") or number or folder, number, "gradescope")
            who = replace(
                who, team=folder if members[1:] else "", handles=(fields.get("email", ""),)
            )
            time = _time(_scalar(created[1])) if created else None
            owners.setdefault(folder, []).append(Claim(who, index, (), time=time))
    if not owners:
        raise UsageError(f"{GRADESCOPE_INDEX} names no student. Export the submissions again.")
    return [
        replace(owner, entry=entry, parts=entry.parts[1:])
        for entry in entries
        for owner in owners.get(entry.parts[0], [])
    ]


def _scalar(text: str) -> str:
    text = text.strip()
    if text.startswith('"'):
        with contextlib.suppress(ValueError):
            return str(json.loads(text))
    return text[1:-1].replace("''", "'") if text.startswith("'") else text
