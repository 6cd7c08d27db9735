"""`primer check`: judges an answer. It exits with 0 only for a right one."""

from __future__ import annotations

import argparse
from pathlib import Path

from primer import backend, interruptions
from primer.cli import Subparsers
from primer.exercises import catalog, practice, workspace


def register(commands: Subparsers) -> None:
    parser = commands.add_parser("check", help="check your answer to an exercise")
    catalog.add_name(parser)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="default: work/NAME.cu")
    parser.add_argument("--seed", type=int, help="repeat the inputs of an earlier check")
    practice.add_output_option(parser)
    backend.add_option(parser)
    parser.set_defaults(handler=check)


def check(args: argparse.Namespace) -> int:
    interruptions.treat_as_ctrl_c()
    exercise = catalog.find(args.name, args.exercises)
    file = workspace.answer(exercise, args.file)
    chosen = backend.choose(args.backend)
    chosen.announce()
    seed = practice.fresh_seed() if args.seed is None else args.seed
    if practice.check(exercise, file, seed, chosen.name, args.show_output):
        return 0
    print(f"For a hint: {catalog.suggestion('hint', exercise)}")
    return 1
