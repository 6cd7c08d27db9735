"""`primer start`: copies an exercise's starter into the work folder."""

from __future__ import annotations

import argparse

from primer.cli import Subparsers
from primer.exercises import catalog, supplied, workspace


def register(commands: Subparsers) -> None:
    parser = commands.add_parser("start", help="copy an exercise's starter into work/")
    catalog.add_name(parser)
    parser.set_defaults(handler=start)


def start(args: argparse.Namespace) -> int:
    exercise = catalog.find(args.name, args.exercises)
    file = workspace.shown(workspace.working_copy(exercise))
    is_new = workspace.start(exercise)
    print(f"{workspace.task(exercise)}\n")
    for path in supplied.for_answers(exercise):
        print(f"The checker supplies {workspace.shown(path)}.")
    if not is_new:
        print(f"{file} is already there, and is left as it is. `reset` starts it afresh.")
    print(f"Edit {file}, then run: {catalog.suggestion('check', exercise)}")
    return 0
