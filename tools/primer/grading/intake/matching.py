"""Finds, among one student's files, those that could be the answer to each exercise."""

from __future__ import annotations

import contextlib
import functools
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

from primer.exercises import source
from primer.grading.intake import archives
from primer.grading.intake.archives import Allowance, Entry
from primer.grading.limits import ARCHIVE_DEPTH, ARCHIVE_FILES, ARCHIVE_SIZE, MIB, MOST_CANDIDATES

# What browsers, course platforms, Finder and Explorer add to the name of a second copy.
_COPY = r"\s*\(\d+\)|[-\s]\d+|[-_\s]+copy"
_DECORATION = re.compile(rf"(?:\.cu|\.txt|{_COPY}|[.\s])$")
_EXTENSION = re.compile(r"\.(cu|txt|cpp|c)\b[-\s\d().]*$")
_NOT_CUDA = re.compile(r"\.(cpp|c)\b")


# What a student pack brings along, when a student hands in their whole repository.
_PACKS_OWN = ("cmake", "common", "docs", "emulator", "exercises", "tools", ".github")


@dataclass(frozen=True)
class Candidate:
    path: str
    exact: bool  # It has the exercise's name, rather than a name that contains it.
    text: str | None
    problem: str = ""  # Why there is no text.


@dataclass
class Submission:
    candidates: dict[str, list[Candidate]] = field(default_factory=dict)  # By exercise.
    sources: dict[str, Callable[[], str]] = field(default_factory=dict)  # For answers to include.
    files: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # What was not looked into, and why.
    failure: str = ""  # The download itself is damaged here, so no score can be trusted.


def exercise_of(file_name: str, names: Collection[str]) -> tuple[str, bool] | None:
    """The exercise that a file's name stands for, and whether it does so exactly."""
    plain = unicodedata.normalize("NFKC", file_name[-255:]).casefold().removeprefix("copy of ")
    if not _EXTENSION.search(plain):
        return None
    is_cuda = re.search(r"\.cu\b", plain) is not None
    by_letters = {name.replace("_", ""): name for name in names}
    # One step at a time, so that the exercise step_2 is not taken for a copy of `step`.
    while _DECORATION.search(plain):
        plain = _DECORATION.sub("", plain)
        if name := by_letters.get(re.sub(r"[-_+\s]|%20", "", plain)):
            return name, is_cuda
    if not is_cuda and not _NOT_CUDA.search(plain):
        return None  # Such as vector_add_output.txt.
    words = "_" + re.sub(r"[\W_]+", "_", plain) + "_"
    contained = [name for name in names if f"_{name}_" in words]
    return (max(contained, key=len), False) if contained else None


def read(files: Iterable[Entry], names: Collection[str], stack: contextlib.ExitStack) -> Submission:
    """`names` are those of every exercise, so that none is mistaken for one with a similar name."""
    submission = Submission()
    allowance = Allowance(ARCHIVE_SIZE, ARCHIVE_FILES)
    entries: list[tuple[Entry, bool]] = []
    for handed_in in files:
        try:
            inside = _unpacked(handed_in, 0, allowance, stack, submission.refusals)
            entries += ((entry, entry is handed_in) for entry in inside)
        except archives.Damaged as error:
            submission.failure = f"{handed_in.path} {error}."
    packs = [e.parts[:-3] for e, _ in entries if e.parts[-3:] == ("tools", "primer", "cli.py")]
    ours = {(*pack, folder) for pack in packs for folder in _PACKS_OWN}
    for entry, in_download in entries:
        if not any(entry.parts[: len(folder)] == folder for folder in ours):
            _consider(entry, in_download, names, submission)
    return submission


def _unpacked(
    entry: Entry, depth: int, allowance: Allowance, stack: contextlib.ExitStack, refusals: list[str]
) -> Iterator[Entry]:
    """Raises Damaged only for a file of the download itself, which is not the student's doing."""
    if entry.kind == "link":
        refusals.append(f"{entry.path} is a link or a special file, and is not followed.")
    elif entry.kind == "folder":
        return
    elif archives.UNSUPPORTED_ARCHIVE.search(entry.name):
        refusals.append(f"{entry.path} cannot be opened: only zip and tar archives can.")
    elif not archives.ARCHIVE.search(entry.name):
        yield entry
    elif depth == ARCHIVE_DEPTH:
        refusals.append(f"{entry.path} is refused: archives may be nested only {depth} deep.")
    else:
        data = entry.read(ARCHIVE_SIZE + 1) if depth == 0 else None
        try:
            data = entry.read(ARCHIVE_SIZE + 1) if data is None else data
            if len(data) > ARCHIVE_SIZE:
                raise archives.Refused(f"is larger than the limit of {ARCHIVE_SIZE // MIB} MiB")
            # zipfile would build a list of millions of entries before they could be counted.
            if data.count(b"PK\1\2") > ARCHIVE_FILES:
                raise archives.Refused(f"holds more than the limit of {ARCHIVE_FILES} files")
            members = archives.list_archive(io.BytesIO(data), allowance, stack)
        except (archives.Refused, archives.Damaged) as error:
            refusals.append(f"{entry.path} is refused: it {error}.")
            return
        for member in members:
            inner = member.moved(*entry.parts, *member.parts)
            yield from _unpacked(inner, depth + 1, allowance, stack, refusals)


def _text(entry: Entry, in_download: bool, into: Submission) -> str:
    try:
        return source.decode(entry.read(source.SIZE_LIMIT + 1))
    except archives.Damaged as error:
        if in_download:
            into.failure = f"{entry.path} {error}."
        raise source.NotSourceError(f"the file {error}") from None


def _consider(entry: Entry, in_download: bool, names: Collection[str], into: Submission) -> None:
    into.files.append(entry.path)
    match = exercise_of(entry.name, names)
    if entry.parts[-2:-1] == ("backups",) and not (match and match[1]):
        return  # `primer reset` keeps abandoned attempts as backups/NAME.1.cu.
    reader = functools.partial(_text, entry, in_download, into)
    if entry.name.casefold().removesuffix(".txt").endswith(source.SUFFIXES):
        into.sources[entry.path] = reader
    if match is None:
        return
    name, exact = match
    known = into.candidates.setdefault(name, [])
    if sum(other.exact == exact for other in known) > MOST_CANDIDATES:
        return  # Enough to know that there are too many.
    try:
        candidate = Candidate(entry.path, exact, reader())
    except source.NotSourceError as error:
        candidate = Candidate(entry.path, exact, None, f"{entry.path}: {error}.")
    twins = [other for other in known if same_text(other.text, candidate.text)]
    if not any(twin.exact >= exact for twin in twins):
        known[:] = [*(other for other in known if other not in twins), candidate]


def same_text(a: str | None, b: str | None) -> bool:
    return a is not None and b is not None and a.strip() == b.strip()
