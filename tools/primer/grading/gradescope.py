"""Grades one submission inside Gradescope's container. templates/run_autograder starts it.

Gradescope has no user namespaces, and so no bubblewrap. The answer runs as a user who owns
nothing, and the autograder's own folders are closed to everyone but root.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from primer import files, paths
from primer.errors import PrimerError
from primer.exercises import manifest
from primer.exercises.model import VISIBILITIES
from primer.exercises.result import NVCC_REJECTS
from primer.grading import bubblewrap, checker, marking, pack, reports, store
from primer.grading.intake import archives
from primer.grading.intake.download import Attempt
from primer.grading.limits import Limits
from primer.grading.model import Grade, Mark, Task, Verdict
from primer.grading.paperwork import dates, late

SECONDS = 540  # For all exercises together. Gradescope gives up after ten minutes.

_PRIVATE = ("source", "submission", "results", "submission_metadata.json")
_OUT_OF_TIME = Verdict(0, "Not checked to the end: the time for the whole submission ran out.")


class _Deadline(BaseException):
    """Not an Exception, which the checker would take for a failure of its own."""


@contextlib.contextmanager
def _checker() -> Iterator[checker.Checker]:
    view = None
    if os.geteuid() != 0:  # Someone is trying the autograder out, and cannot change user.
        bubblewrap.require()
        view = bubblewrap.View((), (paths.ROOT.parent,))
    with checker.set_up("emulator", view, Limits()) as setup:
        ready = checker.Checker(setup)
        ready.prove_working("emulator")
        yield ready


def _assignment() -> tuple[list[Task], dict[str, Any]]:
    assignment = store.read_versioned(paths.ROOT / pack.ASSIGNMENT)
    tasks = [
        Task(manifest.load(paths.ROOT / "exercises" / name), points)
        for name, points in assignment["points"].items()
    ]
    return tasks, assignment


def _seed(secret: str, work: marking.Work) -> int:
    """The same files get the same inputs, so a regrade repeats. Any edit gets new ones."""
    answers = [answer for choice in work.choices.values() for answer in choice.to_check]
    return int(checker.digest([], secret, *answers), 16) % 10**9


def _marks(
    work: marking.Work, tasks: Sequence[Task], spool: Path, seed: int, seconds: float
) -> list[Mark]:
    def expire(*_: object) -> None:
        raise _Deadline

    def verdict_of(task: Task, answer: str) -> Verdict:
        return ready.check(checker.Job(task.exercise, spool / answer, seed))

    marks = []
    with _checker() as ready, contextlib.suppress(_Deadline):
        signal.signal(signal.SIGALRM, expire)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for task in tasks:
            marks.append(marking.mark(work, task, verdict_of))
        signal.setitimer(signal.ITIMER_REAL, 0)
    return marks + [
        marking.mark(work, task, lambda *_: _OUT_OF_TIME) for task in tasks[len(marks) :]
    ]


def _lateness(policy: late.Policy, metadata_file: Path) -> late.Lateness:
    """The deadline is the handout's, or else Gradescope's. Extensions are Gradescope's."""
    if not policy.rate:
        return late.Lateness()
    try:
        metadata = json.loads(metadata_file.read_bytes())
        arrived = dates.moment(metadata["created_at"])
        usual = (metadata.get("assignment") or {}).get("due_date")
        own = {(user.get("assignment") or {}).get("due_date") for user in metadata.get("users", [])}
        extension = max((dates.moment(due) for due in own - {usual} if due), default=None)
        policy = replace(policy, due=policy.due or dates.moment(usual or ""))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise PrimerError(f"{metadata_file.name} gives no time or no due date: {error}") from None
    return policy.assess(late.Arrival(arrived), extension)


def results(root: Path, seconds: float = SECONDS) -> dict[str, Any]:
    for path in (root / name for name in _PRIVATE):
        if path.exists():
            path.chmod(path.stat().st_mode & 0o700)
    tasks, assignment = _assignment()
    lateness = _lateness(late.policy(assignment["late"]), root / "submission_metadata.json")
    with tempfile.TemporaryDirectory() as spool:
        entries = (
            archives.list_folder(root / "submission") if (root / "submission").exists() else []
        )
        exercises = {task.name: task.exercise for task in tasks}
        work = marking.collect([Attempt(files=entries)], exercises, Path(spool))
        seed = _seed(assignment["secret"], work)
        marks = _marks(work, tasks, Path(spool), seed, seconds)
    if failures := [mark.remark for mark in marks if mark.points is None]:
        raise PrimerError(failures[0])
    grade = Grade("", "", tuple(replace(mark, lateness=lateness) for mark in marks))
    tests = [test for mark in marks for test in _tests(mark)]
    if grade.penalty:
        # Its size would give away the points of any test that is not shown yet.
        visibility = max((test["visibility"] for test in tests), key=VISIBILITIES.index)
        tests.append(_test("Late penalty", -grade.penalty, 0, lateness.said, visibility))
    note = f"Checked on the emulator. `./primer check NAME --seed {seed}` repeats these inputs."
    return {
        "score": grade.total,
        "output": "\n".join(filter(None, [*work.refusals, lateness.said, note])),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
        "extra_data": {"version": 1, "seed": seed, "status": grade.status},
    }


def _tests(mark: Mark) -> Iterator[dict[str, Any]]:
    """One for each part, since Gradescope shows or hides a test as a whole."""
    name, worth = f"{mark.task.name}: {mark.task.exercise.title}", mark.task.points
    if NVCC_REJECTS in mark.verdict.mistakes:  # With full points, no other test would fail.
        marked = _test(f"{name} (compiles with nvcc)", 0, 0, mark.remark, "visible")
        yield marked | {"status": "failed"}
    if not mark.verdict.parts[1:]:
        yield _test(name, mark.points or 0, worth, reports.explain(mark), "visible")
        return
    for part in mark.verdict.parts:
        title = f"{name} ({part.title})" if part.title else name
        output = part.feedback if part.title else reports.explain(mark, part.feedback)
        yield _test(title, worth * part.earned, worth * part.worth, output, part.visibility)


def _test(name: str, score: float, most: float, output: str, visibility: str) -> dict[str, Any]:
    return {
        "name": name,
        "score": round(score, 2),
        "max_score": round(most, 2),
        "status": "passed" if round(score, 2) == round(most, 2) else "failed",
        "output": output,
        "visibility": visibility,
    }


def main(argument: str) -> int:
    if argument == "--try-out":
        with _checker():
            print(f"The autograder is ready for {', '.join(t.name for t in _assignment()[0])}.")
        return 0
    try:
        outcome = results(Path(argument))
    except (PrimerError, OSError) as error:
        # Without a score, Gradescope shows the run as failed rather than as a zero.
        outcome = {"output": f"The autograder failed: {error}\nTell your instructor."}
        print(outcome["output"], file=sys.stderr)
    files.write_whole(Path(argument, "results", "results.json"), json.dumps(outcome).encode())
    return 0 if "score" in outcome else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
