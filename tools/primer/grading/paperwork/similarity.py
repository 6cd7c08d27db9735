"""Lists answers that are alike, for a person to read. It changes no grade, and tells no student.

Answers that are the same but for comments, spacing and names are found here. Finding those that are
only nearly the same takes copydetect, which is optional.
"""

from __future__ import annotations

import collections
import importlib
import io
import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from primer.console import say
from primer.exercises import source
from primer.grading import marking, store
from primer.grading.model import Grade, Task
from primer.grading.paperwork import tables

FILE = "similar.csv"
RUN = 25  # The shortest stretch that counts, in characters once each name is down to one.
LEAST_RUNS = 40  # That two answers of a length have to share.
MANY_RUNS = 150  # That a short answer has to share with a long one, which may be it with padding.
THRESHOLD = 0.7
MOST_PAIRS = 200

Fingerprinter = Callable[[str], set[int]]


@dataclass(frozen=True)
class Likeness:
    exercise: str
    how: str
    answers: Mapping[str, str]  # The file in the results folder, by student.


def find(grades: Sequence[Grade], tasks: Sequence[Task], folder: Path) -> list[Likeness]:
    handed_in = sum(any(mark.answer for mark in grade.marks) for grade in grades)
    fingerprint = _copydetect() if handed_in > 1 else None
    teams = {
        grade.student: ("team", grade.team) if grade.team else grade.student for grade in grades
    }
    found: list[Likeness] = []
    for column, task in enumerate(tasks):
        answers = {g.student: g.marks[column].answer for g in grades if g.marks[column].answer}
        for how, students in _alike(task, answers, folder / store.ANSWERS, fingerprint):
            if len({teams[student] for student in students}) > 1:
                files = (
                    f"{store.ANSWERS}/{answers[s]}/{task.exercise.file_name}" for s in students
                )
                found.append(Likeness(task.name, how, dict(zip(students, files, strict=True))))
    return found


def as_csv(found: Sequence[Likeness]) -> str:
    rows = (
        [group, likeness.exercise, likeness.how, tables.cell(student), file]
        for group, likeness in enumerate(found, 1)
        for student, file in likeness.answers.items()
    )
    return tables.written([["group", "exercise", "alike", "student", "file"], *rows])


def _copydetect() -> Fingerprinter | None:
    try:
        library = importlib.import_module("copydetect")
    except ImportError:
        say(
            "Only answers that are the same but for names are listed as similar. To find those "
            f"that are nearly the same too: {Path(sys.executable).name} -m pip install copydetect"
        )
        return None
    return lambda code: set(
        map(int, library.CodeFingerprint("", RUN, 1, language="cuda", fp=io.StringIO(code)).hashes)
    )


def _renamed(tokens: Sequence[str]) -> tuple[object, ...]:
    """Each name becomes its place in the order of first use."""
    places: dict[str, int] = {}
    return tuple(places.setdefault(t, len(places)) if t.isidentifier() else t for t in tokens)


def _alike(
    task: Task, answers: Mapping[str, str], folder: Path, fingerprint: Fingerprinter | None
) -> Iterator[tuple[str, list[str]]]:
    starter = source.read(task.exercise.starter)
    unchanged = source.tokens(starter)
    groups: dict[int, dict[str, int]] = collections.defaultdict(dict)
    examples: dict[int, str] = {}
    for student, answer in answers.items():
        files = marking.kept_files(folder / answer) or {}
        main = files.pop(task.exercise.file_name, "")
        code = "\n".join([*files.values(), main])
        if (tokens := source.tokens(code)) and tokens != unchanged:
            shape = hash(_renamed(tokens))
            groups[shape][student] = hash(tuple(tokens))
            examples.setdefault(shape, code)
    for group in sorted(groups.values(), key=len):
        if len(group) > 1:
            yield (
                "identical" if len(set(group.values())) == 1 else "same but for names",
                list(group),
            )
    if fingerprint:
        given = fingerprint(starter)
        own = {shape: fingerprint(code) - given for shape, code in examples.items()}
        for share, a, b in _close_pairs(own):
            yield f"{share:.0%} the same", [*groups[a], *groups[b]]


def _close_pairs(own: Mapping[int, set[int]]) -> list[tuple[float, int, int]]:
    """What a quarter of a large class wrote is an idiom, and is discounted like the starter."""
    users = collections.defaultdict(list)
    for shape, runs in own.items():
        for run in runs:
            users[run].append(shape)
    rare = [shapes for shapes in users.values() if len(shapes) <= max(10, min(len(own) // 4, 100))]
    sizes = collections.Counter(shape for shapes in rare for shape in shapes)
    shared = collections.Counter(
        pair for shapes in rare for pair in itertools.combinations(shapes, 2)
    )
    pairs = [
        (count / min(sizes[a], sizes[b]), a, b)
        for (a, b), count in shared.items()
        if count >= max(LEAST_RUNS, THRESHOLD * max(sizes[a], sizes[b]))
        or count >= max(MANY_RUNS, THRESHOLD * min(sizes[a], sizes[b]))
    ]
    place = {shape: index for index, shape in enumerate(own)}
    return sorted(pairs, key=lambda p: (-p[0], place[p[1]], place[p[2]]))[:MOST_PAIRS]
