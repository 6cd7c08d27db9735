"""primer bench: the lessons' best kernels beside CUB, cuBLAS and PyTorch."""

import argparse
import contextlib
import datetime
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from primer import backend, cmake, course, paths, toolchain
from primer.benchmarks import blocks, results, sources, tables
from primer.benchmarks.measure import Measurer
from primer.cli import Subparsers
from primer.console import did_you_mean, say
from primer.errors import PrimerError, Unavailable, UsageError

LESSONS = "lessons"  # stands for the programs whose output the lesson pages show


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "bench",
        help="time the best kernels beside CUB, cuBLAS and PyTorch (GPU only)",
        description="Verifies and times every contender in one process. PyTorch takes part if "
        "this Python can import it. A missed target is reported, but is no failure.",
    )
    parser.add_argument(
        "names", nargs="*", help=f"files in bench/, such as add, or {LESSONS} (default: all)"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="also save the results as JSON")
    parser.add_argument("--device", type=int, default=0, help="which GPU to use")
    parser.add_argument("--no-torch", action="store_true", help="leave PyTorch out")
    backend.add_option(parser)
    parser.set_defaults(handler=bench)


def driver_version() -> str:
    if not shutil.which("nvidia-smi"):
        return "unknown"
    query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
    done = subprocess.run(query, capture_output=True, text=True, check=False)
    return done.stdout.split()[0] if done.returncode == 0 and done.stdout.strip() else "unknown"


def steps(names: list[str], folder: Path, measurer: Measurer) -> Iterator[None]:
    """Measures one thing between each two yields."""
    for name in names:
        if name != LESSONS:
            measurer.library(name, folder / "bench" / f"libbench_{name}.so")
            yield
            continue
        for command in blocks.lesson_commands(paths.ROOT):
            measurer.lesson(command, folder / "bin")
            yield


def show(measured: results.Results) -> None:
    print(tables.machine_line(measured))
    for command, output in measured.outputs.items():
        print(f"\n$ {command}\n{output.rstrip()}")
    for family, cases in measured.families().items():
        print(f"\n{family}\n\n{tables.ladder(cases)}")
    if measured.cases:
        print(f"\n{tables.targets(measured.cases)}\n\n{tables.shortfall(measured.cases)}")


def bench(args: argparse.Namespace) -> int:
    known = [*(benchmark.name for benchmark in sources.benchmarks(paths.ROOT)), LESSONS]
    for name in args.names:
        if name not in known:
            hint = did_you_mean(name, known) or f" There are: {', '.join(known)}."
            raise UsageError(f"there is no benchmark '{name}'.{hint}")
    if args.device < 0:
        raise UsageError("--device must be at least 0.")
    if args.out and (args.out.is_dir() or not args.out.parent.is_dir()):
        raise UsageError(f"--out {args.out} must name a file in a folder that exists.")
    chosen = backend.choose(args.backend)
    chosen.announce()
    if chosen.name != "gpu":
        raise Unavailable("bench needs a GPU: the emulator's times say nothing about one.")

    names = args.names or known
    # Until the end, results go to a second file, so that a run cut short spoils no earlier record.
    partial = args.out and args.out.with_name(f"{args.out.name}.partial")
    with contextlib.closing(Measurer(args.device, not args.no_torch)) as measurer:
        folder = course.configure(chosen)
        say("Building the benchmarks")
        cmake.build(folder, ["benchmarks"] if names == known else [f"bench_{n}" for n in names])
        measured = measurer.measured
        measured.machine.update(date=datetime.date.today().isoformat(), driver=driver_version())
        measured.machine["cuda"] = toolchain.nvcc_version(chosen.nvcc)
        for _ in steps(names, folder, measurer):
            if partial and (measured.cases or measured.outputs):
                results.save(measured, partial)

    anything = measured.cases or measured.outputs
    if anything:
        show(measured)
    if measurer.failed:
        kept = f" The other results are in {partial}." if partial and anything else ""
        raise PrimerError(f"{', '.join(measurer.failed)} failed; see above.{kept}")
    if not anything:
        raise Unavailable("no benchmark fits on this machine.")
    if partial:
        partial.replace(args.out)
    return 0
