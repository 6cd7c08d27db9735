"""`primer reset`: back to the starter, keeping what the student had written."""

from __future__ import annotations

import argparse

from primer.cli import Subparsers
from primer.exercises import catalog, progress, workspace


def register(commands: Subparsers) -> None:
    parser = commands.add_parser("reset", help="start an exercise afresh, keeping a backup")
    catalog.add_name(parser)
    parser.set_defaults(handler=reset)


def reset(args: argparse.Namespace) -> int:
    exercise = catalog.find(args.name, args.exercises)
    file = workspace.working_copy(exercise)
    with progress.changing() as record:
        if backup := workspace.restart(exercise):
            print(f"Your version is kept as {workspace.shown(backup)}.")
        record.solved.discard(exercise.name)
        record.hints.pop(exercise.name, None)
    print(f"{workspace.shown(file)} is the starter again.")
    return 0
