"""primer run: builds what is needed, runs it and summarises."""

import argparse
import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from primer import backend, cmake, course, interruptions
from primer.cli import Subparsers
from primer.console import say
from primer.errors import Unavailable
from primer.programs import add_options, compiled, named_lessons, named_sources, shell_code

SKIPPED = Unavailable.exit_code


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "run",
        help="run the course, a chapter, a program or your own files",
        usage="primer run [OPTION]... [CHAPTER | PROGRAM | FILE]... [-- ARGS]",
        description="Builds what is needed and runs it. Your .cu, .cpp and .c files make one "
        "program together. ARGS go to the program.",
    )
    parser.add_argument(
        "what", nargs="*", help="such as 02, 01-07, vector_add or homework.cu (default: everything)"
    )
    parser.add_argument(
        "--fast", action="store_true", help="skip the emulator's checks, for a large input"
    )
    parser.add_argument(
        "--counters",
        action="store_true",
        help="print the emulator's model of what each kernel costs, and what bounds it",
    )
    add_options(parser)
    backend.add_option(parser)
    parser.set_defaults(handler=run, passed=[])


def execute(program: Path, arguments: list[str]) -> int:
    """Runs a program on our own stdin and stdout, and returns its exit code as a shell would."""
    with interruptions.child([program, *arguments]) as process:
        return shell_code(program, process.wait())


def summarise(codes: dict[course.Program, int]) -> int:
    failed = {program: code for program, code in codes.items() if code not in (0, SKIPPED)}
    skipped = [program.name for program, code in codes.items() if code == SKIPPED]
    say()
    if skipped:
        say(f"Skipped, for the reasons above: {', '.join(skipped)}")
    for program, code in failed.items():
        say(f"FAILED: {program.chapter}/{program.name} (exit code {code})")
    passed = len(codes) - len(failed) - len(skipped)
    say(f"{passed} passed, {len(failed)} failed, {len(skipped)} skipped")
    if failed:
        return 2 if set(failed.values()) == {2} else 1
    return 0 if passed else SKIPPED


def run_programs(folder: Path, programs: list[course.Program], arguments: list[str]) -> int:
    """While one chapter's programs run, the chapters after it are built."""
    chapters = [list(group) for _, group in itertools.groupby(programs, lambda p: p.chapter)]
    targets = [f"chapter_{c[0].chapter}" if len(c) > 1 else c[0].name for c in chapters]
    codes: dict[course.Program, int] = {}
    say(f"\nBuilding {programs[0].chapter}")
    cmake.build(folder, targets[:1])
    builder = ThreadPoolExecutor(1, initializer=os.nice, initargs=(10,))  # Programs come first.
    try:
        ahead = [builder.submit(cmake.try_build, folder, [target]) for target in targets[1:]]
        for members, building in zip(chapters, [None, *ahead], strict=True):
            if building:
                if not building.done():
                    say(f"\nBuilding {members[0].chapter}")
                building.result().report()
            for program in members:
                say(f"\n[{len(codes) + 1}/{len(programs)}] {program.chapter}/{program.name}")
                codes[program] = execute(folder / "bin" / program.name, arguments)
    finally:
        builder.shutdown(cancel_futures=True)
    return codes[programs[0]] if len(programs) == 1 else summarise(codes)


def choose_checks(fast: bool, chosen: backend.Backend) -> list[str]:
    """Turns the emulator's checks off if that is wanted. Returns the flags for the compiler."""
    if chosen.name == "gpu":
        if fast:
            say("--fast changes nothing on a GPU: it skips the emulator's checks.")
        return []
    if not fast and os.environ.get("CUEMU_CHECKS") != "0":
        return []
    cause = "--fast" if fast else "CUEMU_CHECKS=0"
    say(f"Checks are off ({cause}): races, overruns and unwritten reads will go unreported.")
    os.environ["CUEMU_CHECKS"] = "0"
    # These watch each access, which a program built with --fast does not report.
    watched = os.environ.get("CUEMU_COUNTERS") == "1" or os.environ.get("CUEMU_TRACE")
    return [] if watched else ["--fast"]


def choose_counters(chosen: backend.Backend) -> None:
    if chosen.name == "emulator":
        os.environ["CUEMU_COUNTERS"] = "1"
    else:
        say(
            "--counters changes nothing on a GPU: it is the emulator's model. Add `--backend "
            "emulator` for that, or build with nvcc and measure with `ncu --set full PROGRAM`."
        )


def run(args: argparse.Namespace) -> int:
    sources = named_sources(args)
    chosen = backend.choose(args.backend)
    chosen.announce()
    if args.counters:
        choose_counters(chosen)
    flags = choose_checks(args.fast, chosen)
    if lessons := named_lessons(args.what, sources, chosen):
        return run_programs(lessons.folder, lessons.programs, args.passed)
    interruptions.treat_as_ctrl_c()
    with compiled(sources, chosen, flags) as program:
        return execute(program, args.passed)
