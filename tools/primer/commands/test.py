"""primer test: builds everything and runs CTest."""

import argparse
import subprocess
import xml.etree.ElementTree as ElementTree
from collections import Counter

from primer import backend, cmake, course
from primer.cli import Subparsers
from primer.console import say


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "test",
        help="build and run every test",
        usage="primer test [--backend B] [-- CTEST_ARGS]",
        description="Builds and runs every test. `-- -L 02_vector_add` chooses one chapter's.",
    )
    backend.add_option(parser)
    parser.set_defaults(handler=test, passed=[])


def count_outcomes(junit: str) -> Counter[str]:
    """CTest's own percentage counts a skip as a pass, so we count again."""
    outcomes: Counter[str] = Counter()
    for case in ElementTree.fromstring(junit).iter("testcase"):
        skip = case.find("skipped")
        if case.get("status") == "run":
            outcomes["passed"] += 1
        elif skip is not None and skip.get("message", "").startswith("SKIP_"):
            outcomes["skipped"] += 1
        else:
            outcomes["failed"] += 1
    return outcomes


def test(args: argparse.Namespace) -> int:
    chosen = backend.choose(args.backend)
    chosen.announce()
    folder = course.configure(chosen)
    say("Building the programs and tests")
    cmake.build(folder)
    junit = folder / "junit.xml"
    junit.unlink(missing_ok=True)
    command = [cmake.tool("ctest"), "--test-dir", str(folder), "--output-junit", str(junit)]
    at_once = min(cmake.cores(), 16)  # More would crowd a GPU's memory.
    command += ["--parallel", str(at_once), "--output-on-failure", "--no-tests=error"]
    code = subprocess.run([*command, *args.passed], check=False).returncode
    if junit.exists():
        outcomes = count_outcomes(junit.read_text(encoding="utf-8", errors="replace"))
        print(", ".join(f"{outcomes[kind]} {kind}" for kind in ("passed", "failed", "skipped")))
    return 1 if code else 0
