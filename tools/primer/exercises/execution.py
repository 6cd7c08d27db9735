"""Builds the checking program around an answer, and runs it on one case at a time."""

from __future__ import annotations

import os
import re
import shutil
import signal
import stat
import struct
import tempfile
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from primer import files, needs, paths, toolchain
from primer.errors import PrimerError
from primer.exercises import harness, report, source, supplied
from primer.exercises.bundle import Bundle
from primer.exercises.model import Case, Exercise
from primer.exercises.problem import Problem
from primer.exercises.result import NVCC_REJECTS, Mistake
from primer.exercises.runner import Command, Outcome, Runner

COMPILE_SECONDS = 120.0
GPU_START_SECONDS = 50.0  # A GPU that has been idle can take long to start.
REPORT = "report.json"
REPORT_LIMIT = 1 << 22
WITNESS_LIMIT = 1 << 26
QUOTED_LINES = 20

_STOPS = {
    "time": ("timeout", "was too slow, and was stopped at the time limit of {seconds:g} s."),
    "memory": ("memory-limit", "was stopped at the memory limit."),
    "processes": ("process-limit", "was stopped for starting too many processes."),
    "output": ("output-flood", "was stopped for printing too much."),
}
_USES_CCCL = re.compile(r"\b(thrust|cuda)(/|::)")
_REJECTION = re.compile(r"(?m)^.*: warning: nvcc will reject this: .*(?:\n +.*)*")
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Run:
    """What came back from one case. All of it is untrusted."""

    failure: Mistake | None  # Why there are no outputs.
    outputs: Mapping[str, bytes]
    cuda_error: str | None
    stdout: str
    stderr: str
    report: report.Report | None
    seconds: Sequence[float] = ()  # What each call took, if it was timed.
    witnessed: bytes = b""


class Program:
    def __init__(
        self,
        exercise: Exercise,
        answer: Bundle,
        scratch: Path,
        runner: Runner,
        gpu: bool = False,
        witnessed: bool = False,
    ) -> None:
        self._exercise = exercise
        self._units = harness.units(answer)
        self._sources = harness.files(exercise, answer, witnessed)
        self._scratch = scratch
        self._runner = runner
        self._gpu = gpu
        self._folder = self._new_folder(())
        self.rejection: Mistake | None = None  # What the emulator built, but nvcc will not.

    @property
    def path(self) -> Path:
        return self._folder / "program"

    def compile(self, flags: Sequence[str] = ()) -> Mistake | None:
        compiler = toolchain.nvcc() if self._gpu else [str(toolchain.cuemu())]
        common = paths.ROOT / "common"
        linking = ["-rdc=true"] if self._units[1:] else []
        needed = needs.flags(self._sources.values(), emulated=not self._gpu)
        linking += [flag for flag in needed if flag not in linking]
        # A sandbox would hide the places where cuemu looks for Thrust.
        wants_cccl = not self._gpu and any(map(_USES_CCCL.search, self._sources.values()))
        headers = [common, *(toolchain.cccl() if wants_cccl else ())]
        searched = [f"-I{folder}" for folder in headers]
        argv = (*compiler, *flags, *searched, *linking, *self._units, "-o", "program")
        readable = (Path(compiler[0]).resolve().parent.parent, *headers)
        outcome = self._runner.run(
            Command(
                "compile",
                argv,
                self._folder,
                tuple(folder for folder in readable if folder.is_dir()),
                COMPILE_SECONDS,
                gpu=self._gpu,
                data=sum(path.stat().st_size for path in supplied.for_answers(self._exercise)),
            )
        )
        if outcome.stopped or outcome.status:
            files.require_room(self._scratch)
        if outcome.stopped:
            limit = f"The compiler was stopped at the limit on {outcome.stopped}."
            return Mistake(_STOPS[outcome.stopped][0], limit)
        if outcome.status != 0:
            return Mistake("compile-error", self._explain(outcome.stderr + outcome.stdout))
        if rejected := _REJECTION.findall(outcome.stderr):
            self.rejection = Mistake(NVCC_REJECTS, self.quote("\n".join(dict.fromkeys(rejected))))
        return None

    def folder_for(self, problem: Problem, rounds: int = 1) -> Path:
        """A new folder in which the program finds this case's input."""
        folder = self._new_folder([problem.case])
        (folder / harness.INPUT).write_bytes(struct.pack("i", rounds) + problem.payload)
        return folder

    def run(self, problem: Problem, settings: Mapping[str, str], rounds: int = 1) -> Run:
        folder = self.folder_for(problem, rounds)
        seconds = rounds * problem.case.seconds + (GPU_START_SECONDS if self._gpu else 0)
        command = Command(
            "run",
            (str(self.path),),
            folder,
            (self._folder,),
            seconds,
            {} if self._gpu else {"CUEMU_REPORT": REPORT, **settings},
            self._gpu,
            timed=rounds > 1,
            data=sum(path.stat().st_size for path in folder.rglob("*")),
        )
        try:
            run = self._collect(problem, command, self._runner.run(command))
            if run.failure or not (self._gpu or run.report):
                files.require_room(self._scratch, len(problem.payload))
            return run
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _collect(self, problem: Problem, command: Command, outcome: Outcome) -> Run:
        if self._gpu and outcome.status == harness.SETUP_FAILED:
            raise PrimerError(f"{self.quote(outcome.stderr)}. Try `{paths.command()} doctor`.")
        folder = command.folder
        found = report.parse(_read_untrusted(folder / REPORT, REPORT_LIMIT), self.quote)
        size = sum(len(output.before) for output in problem.outputs)
        data = _read_untrusted(folder / harness.OUTPUT, size + 100)
        status = re.fullmatch(rb"(cuda\w+)\n", data[size:])
        if outcome.stopped or _signal(outcome) or not status:
            return Run(self._failure(outcome, command), {}, None, outcome.stdout, "", found)
        outputs = {}
        for output in problem.outputs:
            outputs[output.name], data = data[: len(output.before)], data[len(output.before) :]
        error = None if status[1] == b"cudaSuccess" else status[1].decode()
        times = _read_untrusted(folder / harness.TIMES, 1024)
        seconds = [time for time in array("d", times[: len(times) // 8 * 8]) if time > 0]
        witnessed = _read_untrusted(folder / harness.WITNESSED, WITNESS_LIMIT)
        return Run(None, outputs, error, outcome.stdout, outcome.stderr, found, seconds, witnessed)

    def quote(self, text: str) -> str:
        """Untrusted text, made short, safe for a terminal, and the same on every run."""
        text = re.sub(re.escape(str(self._scratch)) + r"/\w+/", "", text)
        text = re.sub(r"at (checker-main\.cu|harness\.h):\d+", "by the checker", text)
        lines = [printable(line) for line in text.strip("\n").split("\n")]
        more = [f"({len(lines) - QUOTED_LINES} more lines)"] if len(lines) > QUOTED_LINES else []
        return "\n".join(lines[:QUOTED_LINES] + more)

    def _new_folder(self, cases: Iterable[Case]) -> Path:
        """Runs get the sources too, because the emulator quotes the line that it reports."""
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        for path in supplied.for_answers(self._exercise, cases):
            copy = folder / path.relative_to(self._exercise.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            is_code = path.suffix in source.SUFFIXES
            copy.write_bytes(source.read(path).encode() if is_code else path.read_bytes())
        for name, text in self._sources.items():
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    def _explain(self, messages: str) -> str:
        function = self._exercise.function
        if re.search(rf"(?i)undefined (reference to|symbol:?) \W?{function.name}\(", messages):
            return f"The file must define exactly this function:\n{function.declaration}"
        ours = ("In file included from checker-", "In file included from harness")
        lines = [line for line in messages.split("\n") if not line.startswith(ours)]
        text = self.quote("\n".join(lines))
        if re.search(r"\WCHECK\W+(was not declared|is undefined)|identifier .CHECK", messages):
            text += '\nhint: `#include "../common/common.h"` provides CHECK.'
        return text

    def _failure(self, outcome: Outcome, command: Command) -> Mistake:
        if outcome.stopped:
            kind, what = _STOPS[outcome.stopped]
            return Mistake(kind, f"The program {what.format(seconds=command.seconds)}")
        said = self.quote(outcome.stderr)
        said = f" It said:\n{said}" if said else ""
        if name := _signal(outcome):
            return Mistake("crash", f"The program was ended by {name}.{said}")
        return Mistake(
            "early-exit",
            f"The program exited with code {outcome.status} before "
            f"the answer had returned its results.{said}",
        )


def printable(line: str) -> str:
    return _UNPRINTABLE.sub("", line[:300])


def _signal(outcome: Outcome) -> str | None:
    """A sandbox reports a signal as a shell does, as 128 plus its number."""
    number = -outcome.status if outcome.status < 0 else outcome.status - 128
    known = {member.value: member.name for member in signal.Signals}
    return known.get(number)


def _read_untrusted(path: Path, limit: int) -> bytes:
    """The program may have left a link, a pipe or a huge file in the place of its output."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return b""
    try:
        return os.read(descriptor, limit) if stat.S_ISREG(os.fstat(descriptor).st_mode) else b""
    finally:
        os.close(descriptor)
