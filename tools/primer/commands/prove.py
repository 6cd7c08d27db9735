"""`primer prove`: for authors. Shows that an exercise tells right answers from wrong ones."""

from __future__ import annotations

import argparse
import os
import textwrap
from pathlib import Path

from primer import backend, interruptions
from primer.cli import Subparsers
from primer.exercises import catalog, manifest, practice, proof
from primer.exercises.model import Exercise


def register(commands: Subparsers) -> None:
    parser = commands.add_parser("prove", help="test an exercise that you have written")
    parser.add_argument(
        "targets", nargs="+", metavar="NAME|FOLDER", help="an exercise, or a folder of them"
    )
    parser.add_argument("--seed", type=int, help="default: a fresh one")
    parser.add_argument("--verbose", action="store_true", help="show the feedback to each answer")
    catalog.add_option(parser)
    backend.add_option(parser)
    parser.set_defaults(handler=prove)


def prove(args: argparse.Namespace) -> int:
    interruptions.treat_as_ctrl_c()
    exercises: list[Exercise] = []
    for target in args.targets:
        if os.path.isdir(target):
            exercises += catalog.load_under(Path(target))
        else:
            exercises.append(catalog.find(target, args.exercises))
    manifest.warn(exercises)
    chosen = backend.choose(args.backend)
    chosen.announce()
    seed = practice.fresh_seed() if args.seed is None else args.seed
    unsound = set()
    for exercise in exercises:
        print(exercise.name)
        for claim in proof.prove(exercise, seed, chosen.name):
            print(f"  {'FAIL' if claim.fault else 'ok  '}  {claim.text}", flush=True)
            if detail := claim.fault or (args.verbose and claim.feedback):
                print(textwrap.indent(detail, " " * 8))
            if claim.fault:
                unsound.add(exercise.name)
    print(f"{len(exercises) - len(unsound)} of {len(exercises)} proved (seed {seed}).")
    return 1 if unsound else 0
