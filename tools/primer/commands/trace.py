"""primer trace: runs a program on the emulator, and draws what each of its threads touched."""

import argparse
import dataclasses
import tempfile
from pathlib import Path

from primer import interruptions, subjects
from primer.cli import Subparsers
from primer.console import say
from primer.errors import PrimerError, Unavailable
from primer.subjects import Subject
from primer.trace import capture, destination, page, recording


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "trace",
        help="draw which thread of your kernel touches which element",
        usage="primer trace [OPTION]... (FILE... | EXERCISE [FILE] | PROGRAM) [-- ARGS]",
        description="Runs a program, or your answer to an exercise on a case that it fails, on the "
        "emulator. It writes one HTML page that shows the memory accesses of the kernels. ARGS go "
        "to the program.",
    )
    subjects.add_options(parser)
    parser.add_argument(
        "-o", "--out", type=Path, metavar="PAGE.html", help="default: NAME.trace.html"
    )
    parser.set_defaults(handler=trace, passed=[])


def trace_subject(subject: Subject, out: Path) -> int:
    name = subject.program.name
    with tempfile.TemporaryDirectory(prefix="primer-") as scratch:
        file = Path(scratch) / "trace.jsonl"
        run = capture.run(subject.program, subject.arguments, file, subject.folder)
        if not file.exists():
            if run.exit_code == Unavailable.exit_code:
                raise Unavailable(f"the emulator cannot run {name}, so it has no trace.")
            raise PrimerError(f"{name} stopped before its trace began.")
        recorded = recording.read(file)
    if case := subject.case:  # The checker, not the program, knows whether the values are right.
        code = run.exit_code or int(not case.passed)
        said = f"{case.verdict}\n\n{run.stderr}"
        run = dataclasses.replace(run, command=case.words, exit_code=code, stderr=said)
    destination.write(out, page.render(run, recorded))
    say(f"\nWrote {out}. Open it in a browser: {out.absolute().as_uri()}")
    return run.exit_code


def trace(args: argparse.Namespace) -> int:
    interruptions.treat_as_ctrl_c()
    if args.out:
        destination.check(args.out)
    name, build = subjects.choose(args)
    out = args.out or Path(f"{name}.trace.html")
    destination.check(out)
    with build as subject:
        return trace_subject(subject, out)
