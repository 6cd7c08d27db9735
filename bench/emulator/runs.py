"""Builds the two emulators and the workloads, and times one program with its result verified."""

import os
import resource
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from record import RELEASE, BenchError, Setting, Timing

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = Path(__file__).resolve().parent / "workloads"
MOST_RUNS = 9

Command = list[str | Path]


def call(command: Command, variables: dict[str, str] | None = None) -> str:
    """Its stdout. The caller's own settings of the emulator do not reach it."""
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("CUEMU_")}
    done = subprocess.run(
        command, env=inherited | (variables or {}), capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        words = shlex.join(map(str, command))
        raise BenchError(f"{words} exited with {done.returncode}\n{done.stderr[-2000:]}")
    return done.stdout


def figures_in(output: str) -> dict[str, int]:
    return {name: int(value) for name, value in map(str.split, output.splitlines())}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Bench:
    folder: Path
    given_release: Path | None
    given_current: Path | None
    patience: float  # A program is run again until it has had this many seconds.
    checksums: dict[tuple[str, int], int] = field(default_factory=dict)

    def _build_cuemu(self, source: Path, name: str) -> Path:
        print(f"Building the {name} emulator", file=sys.stderr)
        build = self.folder / f"build-{name}"
        call(["cmake", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=Release"])
        call(["cmake", "--build", build, "--parallel", str(len(os.sched_getaffinity(0)))])
        return build / "bin" / "cuemu"

    @cached_property
    def current(self) -> Path:
        return self.given_current or self._build_cuemu(ROOT / "emulator", "current")

    @cached_property
    def release(self) -> Path:
        if self.given_release:
            return self.given_release
        archive = self.folder / "release.tar"
        try:
            call(["git", "-C", ROOT, "archive", "-o", archive, RELEASE, "emulator"])
        except (BenchError, OSError) as error:
            raise BenchError(f"{error}\nName a cuemu of commit {RELEASE} with --release") from None
        call(["tar", "-xf", archive, "-C", self.folder])
        return self._build_cuemu(self.folder / "emulator", "release")

    def compiler(self, setting: Setting) -> Command:
        if setting.runner == "release":
            return [self.release]
        if setting.runner == "current":
            return [self.current] if setting.checks else [self.current, "--fast"]
        return ["g++", "-O2", "-x", "c++"]

    def program(self, workload: str, setting: Setting) -> Path:
        if setting.runner == "pocl":
            program, inputs = self.folder / "pocl", [str(WORKLOADS / "pocl.cpp"), "-lOpenCL"]
        else:
            kind = "-fast" if setting == Setting("current", False, setting.cores) else ""
            program = self.folder / f"{workload}-{setting.runner}{kind}"
            inputs = [str(WORKLOADS / f"{workload}.cu")]
        if not program.exists():
            call([*self.compiler(setting), *inputs, "-o", program])
        return program

    def variables(self, setting: Setting) -> dict[str, str]:
        return {
            "CUEMU_CHECKS": str(int(setting.checks)),
            "CUEMU_THREADS": str(setting.cores),
            "POCL_MAX_PTHREAD_COUNT": str(setting.cores),
            "POCL_CACHE_DIR": str(self.folder / "pocl-cache"),
        }

    def checksum(self, workload: str, size: int) -> int:
        if (workload, size) not in self.checksums:
            plain = Setting("g++" if workload.startswith("host_") else "current")
            output = call([self.program(workload, plain), str(size), "reference"])
            self.checksums[workload, size] = figures_in(output)["checksum"]
        return self.checksums[workload, size]

    def time_command(
        self, command: Command, workload: str, size: int, setting: Setting, checksum: int
    ) -> Timing:
        runs: list[tuple[float, float, dict[str, int]]] = []
        while not runs or (len(runs) < MOST_RUNS and sum(run[0] for run in runs) < self.patience):
            start, cpu_start = time.perf_counter(), cpu_seconds()
            figures = figures_in(call(command, self.variables(setting)))
            runs.append((time.perf_counter() - start, cpu_seconds() - cpu_start, figures))
            if figures.get("checksum") != checksum:
                raise BenchError(f"{workload} {size} gave a wrong result with {setting}")
        seconds, cpu, figures = min(runs, key=lambda run: run[0])
        label = f"{setting.runner}, checks {'on' if setting.checks else 'off'}, {setting.cores}"
        print(f"{workload:<14}{size:>9}  {label:<24}{seconds:7.3f} s", file=sys.stderr)
        memory = figures.get("data", 0), figures.get("peak", 0)
        kernel = figures.get("kernel", 0) / 1e9
        return Timing(
            workload, size, setting, len(runs), round(seconds, 4), round(cpu, 4), *memory, kernel
        )

    def time(self, workload: str, size: int, setting: Setting) -> Timing:
        command: Command = [self.program(workload, setting), str(size)]
        if setting.runner == "pocl":
            command.append(workload)
            call(command, self.variables(setting))  # PoCL compiles the kernel, and keeps it.
        return self.time_command(command, workload, size, setting, self.checksum(workload, size))

    def has_pocl(self) -> bool:
        try:
            call(
                [self.program("scan", Setting("pocl")), "16", "scan"],
                self.variables(Setting("pocl")),
            )
        except BenchError:
            return False
        return True
