"""Runs a ladder's lessons on the emulator, and sets each step's cost beside the GPU's time."""

import itertools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ladders import ROOT, Ladder, gpu_times, step_name

APART = 1.5  # Pairs whose times are closer than this are not judged.


class CompareError(Exception):
    pass


@dataclass(frozen=True)
class Step:
    name: str
    milliseconds: float
    cost: int
    bound: str


@dataclass(frozen=True)
class Pair:
    faster: Step  # On the GPU.
    slower: Step

    @property
    def on_gpu(self) -> float:
        return self.slower.milliseconds / self.faster.milliseconds

    @property
    def in_model(self) -> float:
        return self.slower.cost / self.faster.cost

    @property
    def agrees(self) -> bool:
        """A tie is a miss."""
        return self.slower.cost > self.faster.cost


@dataclass(frozen=True)
class Outcome:
    ladder: Ladder
    steps: list[Step]

    @property
    def pairs(self) -> list[Pair]:
        ordered = sorted(self.steps, key=lambda step: step.milliseconds)
        every = itertools.starmap(Pair, itertools.combinations(ordered, 2))
        return [pair for pair in every if pair.on_gpu >= APART]


def _output_of(command: list[str | Path]) -> str:
    environment = {name: value for name, value in os.environ.items() if "CUEMU_" not in name}
    environment |= {"CUEMU_CHECKS": "0", "CUEMU_THREADS": "1"}  # The same cost, for less work.
    try:
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    except OSError as error:
        raise CompareError(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode:
        raise CompareError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


class Lessons:
    """Takes programs from `folder`. With a `cuemu`, it first builds those that are not there."""

    def __init__(self, folder: Path, cuemu: Path | None) -> None:
        self._folder, self._cuemu = folder, cuemu
        self._printed: dict[tuple[str, str], str] = {}

    def measure(self, ladder: Ladder) -> Outcome:
        costs = {}
        for program in ladder.programs.split():
            records = json.loads(self._run(program, ladder.size))["records"]
            # Of two records with one name, the one that is met last stays.
            for record in records if ladder.second_input else reversed(records):
                if "cost" in record:
                    name = step_name(record["name"])
                    costs[ladder.renamed.get(name, name)] = (record["cost"], record["bound"])
        times = gpu_times(ladder)
        if missing := [name for name, _ in times if name not in costs]:
            raise CompareError(f"{ladder.programs} gave no cost for {missing[0]!r}")
        return Outcome(ladder, [Step(name, time, *costs[name]) for name, time in times])

    def _run(self, name: str, size: str) -> str:
        program = self._folder / name
        if self._cuemu and not program.exists():
            _output_of([self._cuemu, next(ROOT.glob(f"[0-9][0-9]_*/{name}.cu")), "-o", program])
        if (name, size) not in self._printed:
            self._printed[name, size] = _output_of([program, *size.split(), "--json"])
        return self._printed[name, size]
