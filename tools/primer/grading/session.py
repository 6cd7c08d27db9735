"""One run of `primer grade`, from the download to the reports.

All that can be refused is read before any answer is checked, and nothing in the results folder is
replaced until every report is ready.
"""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from primer import backend, cmake, paths
from primer.console import say
from primer.errors import PrimerError, UsageError
from primer.exercises import catalog, manifest
from primer.exercises.model import Exercise
from primer.grading import (
    assignment,
    bubblewrap,
    changes,
    checker,
    gradebook,
    ledger,
    marking,
    migration,
    overview,
    reports,
    slurm,
    store,
    text,
    workers,
)
from primer.grading.intake import download
from primer.grading.intake.layouts import Habits
from primer.grading.model import Grade, Task
from primer.grading.paperwork import adjustments, exports, late, roster, similarity, tables
from primer.grading.verdicts import Checking, Verdicts


@dataclass(frozen=True)
class Request:
    download: Path | None  # None regrades what the folder holds.
    out: Path
    tasks: Sequence[str]
    exercises: Sequence[Path]
    options: Mapping[str, Any]  # Those that the folder remembers. None leaves one as it is.
    rosters: Sequence[Path]
    forget: Sequence[str]
    jobs: int | None
    slurm: Sequence[str] | None  # Options for sbatch.
    sandboxed: bool
    visible: Sequence[Path]


@dataclass(frozen=True)
class Outcome:
    grades: list[Grade]
    changes: list[str] | None  # None on a first run.
    similar: list[similarity.Likeness]
    imports: list[str]  # The files written for the platform.


def grade(request: Request) -> Outcome:
    if sys.platform != "linux":
        raise PrimerError("grading needs Linux. On Windows, WSL 2 will do.")
    if request.slurm is not None:
        slurm.require()
    elif request.sandboxed:
        bubblewrap.require()
    ours = [request.out.resolve() / name for name in ("", store.FEEDBACK, store.ANSWERS)]
    if request.download and request.download.resolve() in ours:
        raise UsageError("--out must not be the folder of submissions itself")
    with store.opened(request.out) as output:
        return _Session(request, output).run()


class _Session:
    def __init__(self, request: Request, output: store.Store) -> None:
        self.request, self.output, self.out = request, output, request.out
        self.assignment = assignment.settle(
            output.record, request.tasks, request.exercises, request.options, self.out
        )
        self.policy = late.policy(self.assignment.options)
        self.rosters: dict[str, list[str]] = dict(output.memory.get("rosters", {}))  # By kind.
        self.habits = Habits(**output.memory.get("habits", {}))
        self.habits.layout = self.assignment.options.get("layout", "")
        self.habits.is_new = request.options.get("layout") is not None
        self.submissions = ledger.from_json(output.memory.get("submissions", []))
        self.before: list[changes.Snapshot] = output.memory.get("grades", [])
        self.strays: list[str] = []
        if migration.is_needed(output):
            self.submissions = migration.submissions(output)
        self.carried = migration.grades(self.submissions, output, self.assignment.tasks)
        if migration.is_needed(output):
            self.before = [changes.snapshot(each, {}) for each in self.carried]

    @property
    def tasks(self) -> list[Task]:
        return self.assignment.tasks

    @property
    def _names(self) -> str:
        return text.listing([f"{task.name}={text.points(task.points)}" for task in self.tasks])

    def run(self) -> Outcome:
        sheets = self._read_rosters()
        if self.request.download:
            self._take_in(self.request.download)
        elif not self.submissions:
            raise UsageError(f"{self.out} holds no earlier run. Name the download to grade.")
        students = self._enrol(roster.combined(list(sheets.values())))
        column = self._canvas_column(sheets)
        self._announce(students)
        with contextlib.ExitStack() as stack:
            pool, setup = self._start(stack)
            self.output.begin(self.assignment.seed)
            verdicts = Verdicts(self.output, pool, setup, self.tasks, self.assignment.seed)
            verdicts.check_solutions(self.tasks)
            verdicts.obtain(gradebook.to_check(students, self.tasks))
        grades = [gradebook.grade(s, self.tasks, verdicts.of, self.policy) for s in students]
        guessed = self.assignment.guessed
        guessed[:] = migration.still_guessed(self.out, guessed, self.carried, grades)

        imports: dict[str, bytes] = {}
        if sheet := sheets.get(roster.CANVAS) or sheets.get(roster.GROUPS):
            imports |= exports.canvas(sheet, grades, column, self.out.resolve().name)
        if sheet := sheets.get(roster.MOODLE):
            imports |= exports.moodle(sheet, grades, gradebook.moodle_teams(students))
        peak = pool.peak_memory if isinstance(pool, workers.Pool) else 0
        return self._publish(grades, verdicts, imports, peak)

    def _read_rosters(self) -> dict[str, roster.Sheet]:
        """A new roster replaces the remembered one of its kind."""
        if [path.name for path in self.request.rosters] == [assignment.FORGET]:
            self.rosters = {}
            return {}
        sheets: dict[str, roster.Sheet] = {}
        for path in self.request.rosters:
            contents = tables.load(path)
            sheet = roster.parse(str(path), contents)
            if sheets.setdefault(sheet.kind, sheet) is not sheet:
                raise UsageError(f"{path} is a second roster of one kind. Put the two in one file.")
            self.rosters[sheet.kind] = [str(path), contents]
        return {
            kind: sheets.get(kind) or roster.parse(*kept) for kind, kept in self.rosters.items()
        }

    def _take_in(self, path: Path) -> None:
        known = (*catalog.load_all(self.request.exercises), *(task.exercise for task in self.tasks))
        exercises = {exercise.name: exercise for exercise in known}
        with contextlib.ExitStack() as stack:
            found = download.read(path, exercises, self.habits, stack, skip=[self.out.resolve()])
            works = {
                who: marking.collect(attempts, exercises, self.out / store.ANSWERS)
                for who, attempts in found.students.items()
            }
        handed_in = collections.Counter(name for work in works.values() for name in work.choices)
        if not self.tasks:
            self.assignment.tasks = _handed_in(handed_in, list(works.values()), exercises)
        elif others := sorted(handed_in.keys() - {task.name for task in self.tasks}):
            if len(others) == len(handed_in) and self.submissions:
                raise UsageError(
                    f"{self.out} is for {self._names}, and this download has only "
                    f"{text.listing(others)}. Choose another --out, or name the exercises to add."
                )
            say(f"Handed in, but not part of this assignment: {text.listing(others)}.")
        ledger.add(self.submissions, works, str(path.resolve()))
        migration.drop_misread(self.submissions, found.tops, works)
        self.strays = found.strays
        if self.strays:
            say(f"These files belong to no student: {text.listing(self.strays)}.")

    def _enrol(self, listed: Sequence[roster.Person]) -> list[gradebook.Student]:
        students = gradebook.enrol(self.submissions, listed)
        for name in self.request.forget:
            gone = gradebook.submissions_of(students, name)
            self.submissions = [each for each in self.submissions if each not in gone]
            students = gradebook.enrol(self.submissions, listed)
        if not students:
            raise UsageError("--forget would leave no student. Choose another --out instead.")
        worth = {task.name: task.points for task in self.tasks}
        gradebook.adjust(
            students, adjustments.read(self.out / adjustments.FILE, worth, self.policy.order)
        )
        return students

    def _canvas_column(self, sheets: Mapping[str, roster.Sheet]) -> str:
        sheet = sheets.get(roster.CANVAS) or sheets.get(roster.GROUPS)
        names = [self.out.resolve().name, *(task.name for task in self.tasks)]
        column = (
            exports.canvas_column(sheet, self.assignment.options.get("column", ""), names)
            if sheet
            else ""
        )
        self.assignment.options |= {"column": column} if column else {}
        return column

    def _announce(self, students: Sequence[gradebook.Student]) -> None:
        size = text.count(len(students), "student")
        say(f"Grading {size} on {self._names} with seed {self.assignment.seed}.")
        manifest.warn(task.exercise for task in self.tasks)
        needing = [task.name for task in self.tasks if task.exercise.needs_gpu]
        if needing and self.assignment.backend == "emulator":
            say(f"warning: without --backend gpu, some of {text.listing(needing)} is not counted.")
        if carried := [each.who.name for each in self.submissions if each.is_carried]:
            say(f"Kept from an earlier release, and not checked again: {text.listing(carried)}.")
        arrivals = [
            gradebook.arrival(student, task.name, self.policy)[0]
            for student in students
            for task in self.tasks
            if student.latest(task.name)
        ]
        unknown = sum(self.policy.cannot_place(arrival) for arrival in arrivals)
        if unknown and (self.policy.due or self.policy.rate):
            fix = late.GIVE_TIME if self.policy.due else "Add --due."
            say(
                f"warning: nothing says whether {text.count(unknown, 'answer')} came in time. {fix}"
            )

    def _start(self, stack: contextlib.ExitStack) -> tuple[Checking, checker.Setup]:
        request, limits = self.request, self.assignment.limits
        chosen = backend.choose(self.assignment.backend)
        if self.assignment.backend != "emulator":
            chosen.announce()
        self.assignment.options["backend"] = chosen.name
        private = [paths.ROOT, self.out, *filter(None, [request.download]), *request.exercises]
        private += [*request.rosters, *(task.exercise.folder for task in self.tasks)]
        hidden = tuple(path.resolve() for path in private)
        view = bubblewrap.View(tuple(request.visible), hidden) if request.sandboxed else None
        setup = stack.enter_context(checker.set_up(chosen.name, view, limits))
        if request.slurm is not None:
            return slurm.Cluster(
                self.out, chosen.name, view, limits, request.jobs, request.slurm
            ), setup
        pool = stack.enter_context(workers.Pool(setup, request.jobs or cmake.cores()))
        pool.try_out()
        return pool, setup

    def _publish(
        self, grades: list[Grade], verdicts: Verdicts, imports: Mapping[str, bytes], peak: int
    ) -> Outcome:
        seed, out = self.assignment.seed, self.out
        similar = similarity.find(grades, self.tasks, out)
        now = [changes.snapshot(each, verdicts.inputs) for each in grades]
        changed = changes.describe(self.before, grades, now) if self.before else None
        where = (
            "the emulator" if self.assignment.backend == "emulator" else "the emulator and the GPU"
        )
        about = f"{text.shown_name(out.resolve().name)}, checked on {where} with seed {seed}"
        about += "." if self.request.sandboxed else ", without the sandbox."
        names = reports.feedback_files(grades)
        texts = {
            **{names[each.student]: reports.feedback(each) for each in grades},
            similarity.FILE: similarity.as_csv(similar),
            store.OVERVIEW: overview.page(grades, self.tasks, similar, self.strays, about),
            store.GRADES: reports.grades_csv(grades, self.tasks, similar, seed),
        }
        others = {}
        if not (out / adjustments.FILE).exists():
            others[adjustments.FILE] = adjustments.template((g.student, g.id) for g in grades)
        if changed:
            earlier = (out / changes.FILE).read_bytes() if (out / changes.FILE).exists() else b""
            entry = "\n  ".join([time.strftime("%Y-%m-%d %H:%M"), *changed])
            others[changes.FILE] = earlier + f"{entry}\n".encode()
        record = self.assignment.record(out) | {"sandbox": self.request.sandboxed}
        record["peakBytes"] = {"worker": peak, "main": workers.peak_memory()}
        memory = {
            "submissions": ledger.to_json(self.submissions),
            "grades": now,
            "rosters": self.rosters,
            "habits": dataclasses.asdict(self.habits),
        }
        encoded = {name: contents.encode() for name, contents in texts.items()}
        self.output.publish({**imports, **encoded}, others, record, memory)
        return Outcome(grades, changed, similar, list(imports))


def _handed_in(
    answers: Mapping[str, int], works: Sequence[marking.Work], exercises: Mapping[str, Exercise]
) -> list[Task]:
    if not answers:
        problems = [
            problem for work in works for problem in (*work.refusals, work.failure) if problem
        ]
        files = [work.files for work in works if work.files]
        seen = " ".join([*problems[:3], *(f"One student has {each}." for each in files[:1])])
        raise UsageError(
            "no file is named after an exercise, as vector_add.cu is, so say which to grade: "
            f"`grade SUBMISSIONS NAME`. Your own exercises need --exercises DIR. {seen}".rstrip()
        )
    if rare := [name for name, number in answers.items() if 2 * number < max(answers.values())]:
        say(
            f"warning: few students handed in {text.listing(rare)}, but all are graded on it. "
            "To choose the exercises, name them after the submissions."
        )
    return [Task(exercise) for name, exercise in exercises.items() if name in answers]
