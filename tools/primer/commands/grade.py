"""`primer grade`: grades a whole class."""

import argparse
from pathlib import Path

from primer import backend, cmake, interruptions
from primer.cli import Subparsers
from primer.console import say
from primer.errors import UsageError
from primer.exercises import catalog
from primer.grading import model, text
from primer.grading.limits import MIB, Limits

MOST_REMARKS = 10


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "grade",
        help="grade a class: grades.csv, feedback for each student and an overview",
        description="Grades a class in a sandbox. Run it again with the same --out to resume or "
        "to regrade: only new and changed answers are checked.",
    )
    parser.add_argument(
        "download",
        type=Path,
        metavar="FOLDER_OR_ZIP",
        help="a subfolder for each student, or a download from Canvas or Moodle",
    )
    model.add_tasks(parser, "*", "the exercises to grade (default: those that were handed in)")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
    parser.add_argument(
        "--seed", type=int, help="for the inputs (default: the one recorded in DIR, else a new one)"
    )
    parser.add_argument(
        "--backend",
        choices=backend.CHOICES,
        default="emulator",
        help="with gpu, answers must be right on the GPU too (default: emulator)",
    )
    parser.add_argument(
        "-j", "--jobs", type=int, default=cmake.cores(), help="checks at once (default: one a core)"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=Limits.run_seconds,
        metavar="SECONDS",
        help="for one case of one answer (default: %(default)s)",
    )
    parser.add_argument(
        "--memory-limit",
        type=int,
        default=Limits.memory // MIB,
        metavar="MIB",
        help="for one answer or its compiler (default: %(default)s)",
    )
    parser.add_argument(
        "--visible",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="let the sandbox read DIR, such as a compiler installed outside /usr",
    )
    parser.add_argument(
        "--no-sandbox",
        action="store_true",
        help="grade without bubblewrap: submissions can then read solutions and your files",
    )
    parser.set_defaults(handler=_grade)


def _grade(args: argparse.Namespace) -> int:
    from primer.grading import session  # Only here, so that other commands start quickly.

    for option in ("jobs", "time_limit", "memory_limit"):
        if not 0 < getattr(args, option) < 1e6:
            raise UsageError(f"--{option.replace('_', '-')} must be above 0 and below a million")
    if args.seed is not None and args.seed < 0:
        raise UsageError("--seed must not be negative")
    for folder in args.visible:
        if not folder.is_dir():
            raise UsageError(f"--visible {folder}: there is no such folder")
    chosen = backend.choose(args.backend)
    if args.backend != "emulator":
        chosen.announce()
    request = session.Request(
        download=args.download,
        out=args.out,
        tasks=model.parse_tasks(args.tasks, args.exercises),
        exercises=catalog.load_all(args.exercises),
        seed=args.seed,
        backend=chosen.name,
        jobs=args.jobs,
        limits=Limits(run_seconds=args.time_limit, memory=args.memory_limit * MIB),
        sandboxed=not args.no_sandbox,
        visible=[folder.absolute() for folder in args.visible],
    )
    interruptions.treat_as_ctrl_c()
    try:
        grades = session.grade(request)
    except KeyboardInterrupt:
        say("\nThe checks that finished are kept. Run the same command to resume.")
        raise

    flagged = [grade for grade in grades if grade.status != "ok"]
    for grade in flagged[:MOST_REMARKS]:
        print(f"{grade.student} ({grade.status}): {' '.join(grade.remarks)}")
    if flagged[MOST_REMARKS:]:
        print(f"... and {len(flagged) - MOST_REMARKS} more to look at in the overview.")
    failed = sum(grade.total is None for grade in grades)
    print(
        f"Graded {text.count(len(grades) - failed, 'student')}. "
        f"See grades.csv, feedback/ and overview.html in {args.out}."
    )
    if failed:
        say(
            f"primer: error: the grader failed for {text.count(failed, 'student')}, whose total is "
            "left blank. Put the cause right and run the same command again."
        )
    return 1 if failed else 0
