"""primer debug: starts gdb on a program, or on an answer and a case that it fails."""

import argparse
import contextlib
import os
from pathlib import Path

from primer import interruptions, subjects
from primer.cli import Subparsers
from primer.console import say
from primer.debugger import session

ADVICE = """\
`run` starts the program on the emulator, and stops at its first mistake.
Before that, try `break KERNEL` or `break LINE if threadIdx.x == 5`. Then: print EXPRESSION,
info locals, next, step, backtrace, continue, quit. docs/debugging.md has more.
"""


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "debug",
        help="step through your kernel in gdb, one thread at a time",
        usage="primer debug [OPTION]... (FILE... | EXERCISE [FILE] | PROGRAM) [-- ARGS]",
        description="Builds for the emulator and starts gdb: on your files, on your answer to an "
        "exercise and a case that it fails, on a lesson's program, or on a program that you built "
        "with `cuemu -G`. ARGS go to the program.",
    )
    subjects.add_options(parser)
    parser.add_argument(
        "-ex",
        dest="commands",
        action="append",
        default=[],
        metavar="COMMAND",
        help="a command for gdb to begin with; `-ex run` goes straight to the first mistake",
    )
    parser.add_argument("--batch", action="store_true", help="end after the -ex commands")
    parser.set_defaults(handler=debug, passed=[])


def _is_built(words: list[str]) -> bool:
    path = Path(words[0])
    if words[1:] or "/" not in words[0] or not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def debug(args: argparse.Namespace) -> int:
    interruptions.treat_as_ctrl_c()
    gdb = session.find_gdb()
    with contextlib.ExitStack() as stack:
        if _is_built(args.what):
            subject = subjects.Subject(Path(args.what[0]).absolute(), args.passed)
        else:
            subject = stack.enter_context(subjects.choose(args, ["-G"])[1])
        if not args.batch:
            say(ADVICE)
        return session.run(gdb, subject, args.commands, args.batch)
