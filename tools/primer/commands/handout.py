"""`primer handout`: writes a student pack and a Gradescope autograder."""

import argparse
from pathlib import Path

from primer import interruptions
from primer.cli import Subparsers
from primer.grading import model, text
from primer.grading.paperwork import late


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "handout",
        help="write a student pack and a Gradescope autograder",
        description="Writes a pack with which students check their own answers, and an autograder "
        "for Gradescope. Neither holds a solution, and each solution has to pass in both.",
    )
    model.add_tasks(parser, "+", "the exercises to set")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where to write them"
    )
    late.add_options(parser)
    parser.set_defaults(handler=_handout)


def _handout(args: argparse.Namespace) -> int:
    from primer.grading import handout  # Only here, so that other commands start quickly.

    interruptions.treat_as_ctrl_c()
    tasks = model.parse_tasks(args.tasks, args.exercises)
    handout.write(tasks, vars(args), args.out)
    total = text.points(sum(task.points for task in tasks))
    print(f"{text.count(len(tasks), 'exercise')}, worth {total} points.")
    print(
        f"Give to students:     {args.out / handout.PACK}.zip (unpacked beside it, for you to try)"
    )
    print(f"Upload to Gradescope: {args.out / handout.AUTOGRADER}")
    return 0
