"""Measures the emulator beside its first release. docs/emulator-speed.md gives the method.

Exits with 1 if a target is missed or a result is wrong.
"""

import argparse
import datetime
import os
import platform
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import tables
from parts import ALL_WORKLOADS, PARTS, Choice
from record import RELEASE, BenchError, Part, Record, Timing, load
from runs import ROOT, Bench, call

PAGE = "emulator-speed.md"
RECORD = "emulator-speed.json"


def program(word: str) -> Path:
    if not os.path.isfile(word) or not os.access(word, os.X_OK):
        raise argparse.ArgumentTypeError(f"{word} is not a program")
    return Path(word).absolute()


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="*", choices=list(PARTS), default=list(PARTS), help="default: all")
    add("--only", nargs="+", choices=ALL_WORKLOADS, metavar="WORKLOAD", help="default: all")
    add("--cuemu", type=program, help="the emulator to measure (default: build emulator/)")
    add("--release", type=program, help=f"the cuemu of commit {RELEASE} (default: build it)")
    add("--rounds", type=int, default=3, help="passes over each part (default: 3)")
    add("--seconds", type=float, default=0.3, help="repeat for this long a pass (default: 0.3)")
    add("--tiny", action="store_true", help="only verify, at tiny sizes, and judge no target")
    add("--save", action="store_true", help=f"put these parts in {RECORD}, and fill {PAGE}")
    add("--docs", type=Path, default=ROOT / "docs", help="the folder of those two files")
    arguments = parser.parse_args()
    if arguments.save and not (arguments.docs / PAGE).is_file():
        parser.error(f"there is no {arguments.docs / PAGE} to fill")
    is_partial = arguments.only or arguments.tiny
    if arguments.save and is_partial and arguments.docs.resolve() == ROOT / "docs":
        parser.error("the manual's record needs every workload at its full size")
    return arguments


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"))
    processor = model[1] if model else platform.machine()
    compiler = call(["g++", "-dumpfullversion"]).strip()
    return f"{processor}, {len(os.sched_getaffinity(0))} cores, g++ {compiler}"


def quickest(timings: tuple[Timing, ...]) -> Timing:
    """A shared machine is slow for seconds at a time, so repeats must lie far apart."""
    best = min(timings, key=lambda timing: timing.seconds)
    return replace(best, runs=sum(timing.runs for timing in timings))


def measure(arguments: argparse.Namespace) -> Record:
    record = Record(describe_machine())
    choice = Choice(arguments.only or ALL_WORKLOADS, arguments.tiny)
    patience, rounds = (0, 1) if arguments.tiny else (arguments.seconds, arguments.rounds)
    with tempfile.TemporaryDirectory(prefix="emulator-speed-") as folder:
        bench = Bench(Path(folder), arguments.release, arguments.cuemu, patience)
        for name in arguments.parts:
            passes = [list(PARTS[name](bench, choice)) for _ in range(rounds)]
            if timings := [quickest(same) for same in zip(*passes, strict=True)]:
                record.parts[name] = Part(datetime.date.today().isoformat(), timings)
    if arguments.parts and not record.parts:
        raise BenchError("these parts and workloads leave nothing to measure")
    return record


def save(new: Record, old: Record, docs: Path) -> None:
    """The parts that were not measured stay, unless they come from another machine."""
    record = new if new.parts else old
    if new.machine == old.machine:
        record = Record(new.machine, old.parts | new.parts)
    page = tables.fill((docs / PAGE).read_text("utf-8"), record)
    for name, text in ((RECORD, record.as_json()), (PAGE, page)):
        draft = docs / f".{name}.part"
        draft.write_text(text, encoding="utf-8")
        draft.replace(docs / name)


def main() -> int:
    arguments = read_arguments()
    try:
        old = load(arguments.docs / RECORD) if arguments.save else None
        record = measure(arguments)
        for name, text in tables.blocks(record).items():
            print(f"\n{name}\n\n{text}")
        if old:
            save(record, old, arguments.docs)
    except (BenchError, OSError) as error:
        print(f"measure.py: error: {error}", file=sys.stderr)
        return 1
    return 0 if arguments.tiny or all(target.met for target in tables.targets(record)) else 1


if __name__ == "__main__":
    sys.exit(main())
