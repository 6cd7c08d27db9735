"""Opens a download, and groups its files by student and by attempt."""

from __future__ import annotations

import collections
import contextlib
import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from primer.errors import UsageError
from primer.grading.intake import archives, layouts, matching, platforms
from primer.grading.intake.archives import Allowance, Entry
from primer.grading.intake.layouts import Habits
from primer.grading.intake.platforms import Claim
from primer.grading.limits import DOWNLOAD_FILES, DOWNLOAD_SIZE
from primer.grading.people import Identity
from primer.grading.text import shown_name

WRAPPERS = 4  # How many lone folders or archives may lie around the class.


@dataclass
class Attempt:
    time: datetime | None = None
    late: bool | None = None
    files: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Download:
    students: dict[Identity, list[Attempt]]  # The earliest attempt first.
    strays: list[str]  # Files that belong to no student.
    tops: set[str]  # The names at its top.


def read(
    path: Path,
    exercises: Collection[str],
    habits: Habits,
    stack: contextlib.ExitStack,
    skip: Collection[Path] = (),
) -> Download:
    """The students' files stay readable until `stack` is closed. `habits` learns from it."""
    reader = _Reader(exercises, habits, stack)
    try:
        entries, name = reader.open(path, skip)
        claims = reader.claims(entries, name)
    except archives.Damaged as error:
        raise UsageError(f"{path} {error}. Give a folder, a zip or a tar file.") from None
    except archives.Refused as error:
        raise UsageError(f"{path} is refused: it {error}. Nothing was graded.") from None
    if not claims:
        raise UsageError(
            f"{path} holds no submissions. It needs a subfolder for each student, or the files of "
            "a course platform's download."
        )
    claimed = {id(claim.entry.opener) for claim in claims} | reader.opened
    strays = [
        entry.path
        for entry in entries
        if entry.kind != "folder"
        and id(entry.opener) not in claimed
        and entry.parts not in ((platforms.GRADESCOPE_INDEX,), ("index.html",))
    ]
    return Download(_group(claims), strays, {entry.parts[0] for entry in entries})


def _group(claims: Sequence[Claim]) -> dict[Identity, list[Attempt]]:
    students: dict[Identity, dict[datetime | None, Attempt]] = collections.defaultdict(dict)
    for claim in claims:
        name = shown_name(claim.who.name).strip() or claim.who.id or "(no name)"
        who = replace(
            claim.who, name=name, id=shown_name(claim.who.id), team=shown_name(claim.who.team)
        )
        attempt = students[who].setdefault(claim.time, Attempt(claim.time))
        attempt.late = attempt.late or claim.late
        if claim.entry.kind != "folder":
            attempt.files.append(claim.entry.moved(*(claim.parts or claim.entry.parts)))
    return {
        who: sorted(attempts.values(), key=lambda each: each.time.timestamp() if each.time else 0)
        for who, attempts in students.items()
    }


def _below(entries: Sequence[Entry]) -> list[Entry]:
    return [entry.moved(*entry.parts[1:]) for entry in entries if entry.parts[1:]]


class _Reader:
    def __init__(
        self, exercises: Collection[str], habits: Habits, stack: contextlib.ExitStack
    ) -> None:
        self.opened: set[int] = set()  # The openers of archives that hold a section.
        self._exercises = exercises
        self._habits = habits
        self._pattern = layouts.compile_pattern(habits.layout)
        self._stack = stack

    def open(self, path: Path, skip: Collection[Path]) -> tuple[list[Entry], str]:
        """Its entries, and its name."""
        name = archives.ARCHIVE.sub("", path.resolve().name)
        if path.is_dir():
            return self._unwrapped(archives.list_folder(path.resolve(), skip), ""), name
        if not path.is_file():
            raise UsageError(f"there is no folder or file {path}")
        alone = archives.single(path)
        if layouts.SOURCE.search(name):
            return [alone], path.resolve().parent.name
        file = self._stack.enter_context(path.open("rb"))
        entries = archives.list_archive(file, Allowance(DOWNLOAD_SIZE, DOWNLOAD_FILES), self._stack)
        entries = self._unwrapped(entries, name)
        is_students_own = _from_platform(alone) and not self._is_class(entries, named_so=False)
        return [alone] if is_students_own else entries, name

    def _listed(self, archive: Entry) -> list[Entry] | None:
        """None if it cannot be opened. It is then reported as one student's archive."""
        with contextlib.suppress(archives.Refused, archives.Damaged):
            file = io.BytesIO(archive.read(DOWNLOAD_SIZE))
            return archives.list_archive(
                file, Allowance(DOWNLOAD_SIZE, DOWNLOAD_FILES), self._stack
            )
        return None

    def _unwrapped(self, entries: list[Entry], zipped_as: str) -> list[Entry]:
        """Steps into a lone folder or archive, if it holds the class rather than one student."""
        inner = entries
        for _ in range(WRAPPERS):
            if len({entry.parts[0] for entry in inner}) != 1 or _from_platform(inner[0]):
                break
            if self._pattern and self._fits_pattern(inner) and "/" in self._habits.layout:
                return inner
            first = inner[0]
            is_archive = first.kind == "file" and archives.ARCHIVE.search(first.parts[0])
            inner = (
                (self._listed(first) or []) if is_archive and not first.parts[1:] else _below(inner)
            )
            if self._is_class(inner, named_so=first.parts[0] == zipped_as):
                return inner
        return entries

    def _is_class(self, entries: list[Entry], named_so: bool) -> bool:
        if any(map(_from_platform, entries)) or self._fits_pattern(entries):
            return True
        if loose := [e.name for e in entries if not e.parts[1:] and layouts.SOURCE.search(e.name)]:
            matches = [matching.exercise_of(name, self._exercises) for name in loose]
            counts = collections.Counter(filter(None, matches))
            return max(counts.values(), default=0) > 1 and not any(exact for _, exact in counts)
        # One student has one file of each name; a class has the same name in several folders.
        owners = collections.defaultdict(set)
        for entry in entries:
            if archives.ARCHIVE.search(entry.name):
                owners["an archive"].add(entry.parts[0])
            elif layouts.SOURCE.search(entry.name) and entry.name != "starter.cu":
                owners[entry.name.casefold()].add(entry.parts[0])
        if all(layouts.is_version(entry.parts[0]) for entry in entries if layouts.is_work(entry)):
            return False
        least = 1 if named_so else 2  # class.zip holds class/, even for a class of one.
        return any(len(folders) >= least for folders in owners.values())

    def _fits_pattern(self, entries: Sequence[Entry]) -> bool:
        work = [entry for entry in entries if layouts.is_work(entry)]
        return bool(
            self._pattern and work and len(layouts.by_pattern(work, self._pattern)) == len(work)
        )

    def claims(self, entries: Sequence[Entry], name: str) -> list[Claim]:
        if self._pattern and self._fits_pattern(entries):
            return layouts.by_pattern(entries, self._pattern)
        if self._pattern and self._habits.is_new:
            work = [entry for entry in entries if layouts.is_work(entry)]
            odd = next((e.path for e in work if not self._fits_pattern([e])), "the download")
            raise UsageError(f"{odd} does not fit --layout {self._habits.layout}")
        if self._is_one_student(entries):
            return [Claim(Identity(name), entry, entry.parts) for entry in entries]

        claims = platforms.claims(entries)
        taken = {claim.entry.parts[0] for claim in claims}
        by_top = collections.defaultdict(list)
        for entry in (entry for entry in entries if entry.parts[0] not in taken):
            by_top[entry.parts[0]].append(entry)
        rest = [entry for group in by_top.values() for entry in group]
        groups = {
            t: _below(by_top[t]) for t in layouts.sections(rest, self._exercises, self._habits)
        }
        self._habits.sections = sorted({*self._habits.sections, *groups})
        for top, (first, *_) in by_top.items():
            is_archive = (
                first.kind == "file" and archives.ARCHIVE.search(top) and not first.parts[1:]
            )
            if is_archive and layouts.SECTION.search(top) and (inner := self._listed(first)):
                inner = self._unwrapped(inner, archives.ARCHIVE.sub("", top))
                if self._is_class(inner, named_so=False):
                    groups[top] = inner
                    self.opened.add(id(first.opener))
        rest = [entry for entry in rest if entry.parts[0] not in groups]
        return claims + self._of_sections(groups) + self._of_students(rest)

    def _is_one_student(self, entries: Sequence[Entry]) -> bool:
        """A late student's own folder, with NAME.cu at its top."""
        loose = [
            matching.exercise_of(entry.name, self._exercises)
            for entry in entries
            if not entry.parts[1:]
        ]
        exact = [match[0] for match in loose if match and match[1]]
        if len(set(exact)) < len(exact):
            raise UsageError(
                f"several files are {exact[0]}.cu, and nothing says whose each is. Put each in a "
                "folder named after its student."
            )
        elsewhere = [
            e for e in entries if e.parts[1:] and matching.exercise_of(e.name, self._exercises)
        ]
        others = [match for match in loose if match and not match[1]]
        archived = any(archives.ARCHIVE.search(entry.name) for entry in entries)
        return bool(exact) and not (elsewhere or others or archived)

    def _of_sections(self, groups: dict[str, list[Entry]]) -> list[Claim]:
        """Namesakes in two sections are two students, unless the folders are exercises."""
        found = {}
        for top, entries in sorted(groups.items()):
            claims = platforms.claims(entries)
            taken = {claim.entry.parts[0] for claim in claims}
            found[top] = claims + self._of_students([e for e in entries if e.parts[0] not in taken])
        places = collections.defaultdict(set)
        for top, claims in found.items():
            for claim in claims:
                places[claim.who].add("" if top in self._exercises or claim.who.id else top)
        result = []
        for top, claims in found.items():
            for claim in claims:
                qualified = f"{claim.who.name} ({top})"
                if len(places[claim.who]) > 1 or qualified in self._habits.namesakes:
                    self._habits.namesakes = sorted({*self._habits.namesakes, qualified})
                    claim = replace(claim, who=replace(claim.who, name=qualified))
                if (
                    top in self._exercises
                    and len(claim.parts) == 1
                    and layouts.SOURCE.search(claim.parts[0])
                ):
                    claim = replace(claim, parts=(f"{top}.cu",))
                result.append(claim)
        return result

    def _of_students(self, entries: Sequence[Entry]) -> list[Claim]:
        loose = [entry for entry in entries if not entry.parts[1:] and entry.kind != "folder"]
        claims = []
        if layouts.is_canvas(loose, self._habits):
            claims = [claim for claim in map(platforms.canvas, loose) if claim]
            loose = [entry for entry in loose if not platforms.CANVAS.fullmatch(entry.name)]
        numbers = {claim.who.id for claim in claims}
        for entry in (entry for entry in entries if entry.parts[1:] or entry.kind == "folder"):
            # A student's zip in a Canvas download may have been unpacked beside it.
            claim = platforms.canvas(entry)
            own = Claim(Identity(entry.parts[0]), entry, entry.parts[1:])
            claims.append(claim if claim and claim.who.id in numbers else own)
        return claims + layouts.flat(loose, self._exercises, self._habits)


def _from_platform(entry: Entry) -> bool:
    is_loose = not entry.parts[1:] and entry.kind != "folder"
    top = entry.parts[0]
    return platforms.is_unmistakable(top) or bool(is_loose and platforms.CANVAS.fullmatch(top))
