"""The parts of the benchmark: which workloads each runs, at what size and with which settings."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from record import Runner, Setting, Timing
from runs import ROOT, WORKLOADS, Bench, Command

MEBI = 1 << 20
# Each workload's size, and one that only shows that it works.
KERNELS = {
    "vadd": (8 * MEBI, 1000),
    "matmul": (512, 48),
    "matmul_naive": (512, 48),
    "reduce": (10 * MEBI, 1000),
    "scan": (4 * MEBI, 3008),
    "stencil": (256, 18),
    "hist": (10 * MEBI, 1000),
    "nbody": (4096, 300),
    "shuffle": (10 * MEBI, 1000),
    "sort": (MEBI, 4096),
    "convolution": (2048, 48),
    "helpers": (2 * MEBI, 1024),
}
HOST = {"host_matmul": (600, 20), "host_sort": (4 * MEBI, 1000)}
GROWING = {"vadd": (MEBI, 100), "hist": (4 * MEBI, 100), "reduce": (MEBI, 100), "scan": (MEBI, 100)}
HOMEWORK = {"matmul": (1024, 32)}

SMALL_FILE = """\
#include <stdio.h>
__global__ void answer() { printf("checksum %d\\n", 6 * 7); }
int main() { answer<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""
EDITED = {
    "small": SMALL_FILE,
    "small_cpp": "#include <chrono>\n#include <iostream>\n#include <vector>\n" + SMALL_FILE,
}
ALL_WORKLOADS = [*KERNELS, *HOST, *EDITED]
EMULATORS: tuple[Runner, Runner] = ("release", "current")


@dataclass(frozen=True)
class Choice:
    workloads: list[str]
    tiny: bool

    def among(self, sizes: dict[str, tuple[int, int]]) -> list[tuple[str, int]]:
        return [(name, both[self.tiny]) for name, both in sizes.items() if name in self.workloads]


def kernels(bench: Bench, choice: Choice) -> Iterator[Timing]:
    for name, size in choice.among(KERNELS):
        for checks in (True, False):
            yield bench.time(name, size, Setting("release", checks))
            for cores in (1, 2):
                yield bench.time(name, size, Setting("current", checks, cores))


def homework(bench: Bench, choice: Choice) -> Iterator[Timing]:
    cores = min(len(os.sched_getaffinity(0)), 32)
    for name, size in choice.among(HOMEWORK):
        for checks in (True, False):
            command: Command = ["env", f"PRIMER_CUEMU={bench.current}", sys.executable]
            command += [ROOT / "primer", "run", "--backend", "emulator", WORKLOADS / f"{name}.cu"]
            command += [*([] if checks else ["--fast"]), "--", str(size)]
            setting = Setting("current", checks, cores)
            yield bench.time_command(command, name, size, setting, bench.checksum(name, size))


def host(bench: Bench, choice: Choice) -> Iterator[Timing]:
    for name, size in choice.among(HOST):
        yield bench.time(name, size, Setting("g++"))
        for runner in EMULATORS:
            for checks in (True, False):
                yield bench.time(name, size, Setting(runner, checks))


def growth(bench: Bench, choice: Choice) -> Iterator[Timing]:
    for name, size in choice.among(GROWING):
        for checks in (True, False):
            for times in (1, 10):
                yield bench.time(name, times * size, Setting("current", checks))


def edit(bench: Bench, choice: Choice) -> Iterator[Timing]:
    for name in (name for name in EDITED if name in choice.workloads):
        source = bench.folder / f"{name}.cu"
        source.write_text(EDITED[name], encoding="utf-8")
        for setting in (Setting("release", True), Setting("current", True), Setting("current")):
            command = [*bench.compiler(setting), source, "-o", bench.folder / name, "-run"]
            yield bench.time_command(command, name, 0, setting, 42)


def pocl(bench: Bench, choice: Choice) -> Iterator[Timing]:
    chosen = choice.among({name: KERNELS[name] for name in ("matmul", "scan")})
    if chosen and not bench.has_pocl():
        hint = "sudo apt install pocl-opencl-icd ocl-icd-opencl-dev"
        print(f"PoCL does not work here, so it is left out. On Debian: {hint}", file=sys.stderr)
        return
    for name, size in chosen:
        for cores in (1, 2):
            yield bench.time(name, size, Setting("pocl", False, cores))
            yield bench.time(name, size, Setting("current", False, cores))


PARTS: dict[str, Callable[[Bench, Choice], Iterator[Timing]]] = {
    part.__name__: part for part in (homework, kernels, host, growth, edit, pocl)
}
