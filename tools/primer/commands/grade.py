"""`primer grade`: grades a whole class."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from primer import backend, interruptions
from primer.cli import Subparsers
from primer.console import say
from primer.errors import UsageError
from primer.grading import model, text
from primer.grading.limits import MIB, Limits
from primer.grading.paperwork import late

if TYPE_CHECKING:
    from primer.grading.session import Outcome

MOST_LINES = 10
MOST_CHANGES = 40


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "grade",
        help="grade a class: grades, feedback, and the file that Canvas or Moodle imports",
        description="Grades a class in a sandbox. DIR remembers the class and the assignment, so a "
        "later run adds late work, applies DIR/adjustments.csv and says whose score changed. The "
        "value `none` makes it forget a roster or an option of late work.",
    )
    parser.add_argument(
        "download",
        type=Path,
        nargs="?",
        metavar="FOLDER_OR_ZIP",
        help="a platform's download, or a subfolder for each student (default: regrade DIR)",
    )
    model.add_tasks(parser, "*", "the exercises to grade (default: DIR's, or those handed in)")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
    _add_class_options(parser)
    late.add_options(parser)
    _add_checking_options(parser)
    parser.set_defaults(handler=_grade)


def _add_class_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the class").add_argument
    add(
        "--roster",
        type=Path,
        action="append",
        default=[],
        metavar="CSV",
        help="Canvas's gradebook or groups, Moodle's grading worksheet, or a list; may be repeated",
    )
    add("--column", metavar="TITLE", help="the assignment's title in Canvas's gradebook")
    add("--layout", help="canvas, flat, sections, students, or like 'lab_*_{student}_{file}'")
    add("--forget", action="append", default=[], metavar="STUDENT", help="remove a submission")


def _add_checking_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("checking").add_argument
    add("--seed", type=int, help="for the inputs (default: a new one)")
    add(
        "--backend",
        choices=backend.CHOICES,
        help="with gpu, answers must be right on the GPU too (default: emulator)",
    )
    add(
        "--time-limit", type=float, metavar="SECONDS", help="for a case, in place of the exercise's"
    )
    add(
        "--memory-limit",
        type=int,
        metavar="MIB",
        help=f"for one answer or its compiler (default: {Limits.memory // MIB})",
    )
    add("-j", "--jobs", type=int, help="checks at once (default: one a core)")
    add("--slurm", action="store_true", help="check the answers as a Slurm job array")
    add(
        "--slurm-option",
        action="append",
        default=[],
        metavar="OPTION",
        help="for sbatch, as in --slurm-option=--partition=gpu; may be repeated",
    )
    add(
        "--visible",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="let the sandbox read DIR, such as a compiler installed outside /usr",
    )
    add(
        "--no-sandbox",
        action="store_true",
        help="grade without bubblewrap: submissions can then read solutions and your files",
    )


def _grade(args: argparse.Namespace) -> int:
    from primer.grading import session  # Only here, so that other commands start quickly.

    for option in ("jobs", "time_limit", "memory_limit"):
        if getattr(args, option) is not None and not 0 < getattr(args, option) < 1e6:
            raise UsageError(f"--{option.replace('_', '-')} must be above 0 and below a million")
    if args.seed is not None and args.seed < 0:
        raise UsageError("--seed must not be negative")
    for folder in args.visible:
        if not folder.is_dir():
            raise UsageError(f"--visible {folder}: there is no such folder")
    if args.download and not args.download.exists() and re.search(r"=[\d.]+$", args.download.name):
        args.download, args.tasks = None, [str(args.download), *args.tasks]
    request = session.Request(
        download=args.download,
        out=args.out,
        tasks=args.tasks,
        exercises=args.exercises,
        options=vars(args),
        rosters=args.roster,
        forget=args.forget,
        jobs=args.jobs,
        slurm=args.slurm_option if args.slurm or args.slurm_option else None,
        sandboxed=not args.no_sandbox,
        visible=[folder.absolute() for folder in args.visible],
    )
    interruptions.treat_as_ctrl_c()
    try:
        return _summarise(session.grade(request), args.out)
    except KeyboardInterrupt:
        say("\nThe checks that finished are kept. Run the same command to resume.")
        raise


def _show(heading: str, lines: Sequence[str], most: int, file: str) -> None:
    more = [f"... and {len(lines) - most} more in {file}."] if lines[most:] else []
    if lines:
        print("\n  ".join([heading, *lines[:most], *more]))


def _summarise(outcome: Outcome, out: Path) -> int:
    flagged = [grade for grade in outcome.grades if grade.status in model.PRESSING]
    flagged.sort(key=lambda grade: grade.status == "missing")
    lines = [f"{grade.student} ({grade.status}): {' '.join(grade.remarks)}" for grade in flagged]
    _show("To look at:", lines, MOST_LINES, "overview.html")
    lines = [
        f"{each.exercise}, {each.how}: {text.listing([*each.answers])}" for each in outcome.similar
    ]
    _show("Similar answers:", lines, MOST_LINES, "similar.csv")
    _show("Changed by this run:", outcome.changes or [], MOST_CHANGES, "changes.txt")
    if outcome.changes == []:
        print("No score has changed.")
    failed = sum(grade.status == "error" for grade in outcome.grades)
    print(
        f"Graded {text.count(len(outcome.grades) - failed, 'student')}. "
        f"See grades.csv, feedback/ and overview.html in {out}."
    )
    if outcome.imports:
        print(f"To import: {' and '.join(str(out / name) for name in outcome.imports)}")
    if failed:
        say(
            f"primer: error: the grader failed for {text.count(failed, 'student')}, whose total is "
            "left blank. Put the cause right and run the same command again."
        )
    return 1 if failed else 0
