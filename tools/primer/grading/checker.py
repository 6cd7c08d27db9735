"""Checks one answer in the sandbox, and tells a failing answer from a failing machine."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from primer import files, paths, toolchain
from primer.errors import PrimerError
from primer.exercises import engine
from primer.exercises.model import Exercise
from primer.exercises.result import Result, joined
from primer.exercises.runner import Command
from primer.grading import bubblewrap, marking, sandbox, text
from primer.grading.limits import Limits
from primer.grading.model import Verdict
from primer.grading.sandbox import GraderError, Sandbox

# A broken compiler, disk or sandbox would look like one of these.
_COULD_BE_OURS = {
    "compile-error",
    "crash",
    "early-exit",
    "timeout",
    "memory-limit",
    "process-limit",
}

_TRIAL = """\
#include <stdio.h>
__global__ void mark(int *flag) { *flag = 1; }
int main(void) {
    int *d_flag, flag = 0;
    cudaMalloc(&d_flag, sizeof flag);
    mark<<<1, 1>>>(d_flag);
    cudaMemcpy(&flag, d_flag, sizeof flag, cudaMemcpyDeviceToHost);
    cudaFree(d_flag);
    if (flag != 1)
        fprintf(stderr, "%s", cudaGetErrorString(cudaGetLastError()));
    return flag != 1;
}
"""


@dataclass(frozen=True)
class Job:
    exercise: Exercise
    answer: Path  # A folder that `marking.keep` made.
    seed: int


@dataclass(frozen=True)
class Setup:
    """All that a worker process needs to know."""

    scratch: Path
    backend: str
    sandbox: sandbox.Settings

    @property
    def cuemu(self) -> Path:
        return self.scratch / "emulator" / "bin" / "cuemu"

    def fingerprint(self) -> str:
        """Of the code that decides a verdict."""
        checker = Path(engine.__file__).parent
        tools = [self.cuemu.parent.parent, *self.sandbox.copies.values()]
        deciding = [*checker.glob("*.*"), *(path for tool in tools for path in tool.rglob("*"))]
        return digest(deciding)

    def conditions(self) -> str:
        barred = os.environ.get("PRIMER_NO_MANAGED", "") if self.backend == "gpu" else ""
        return digest(
            [], repr((self.backend, self.sandbox.limits, self.sandbox.view is None, barred))
        )


def digest(deciding: Iterable[Path], *words: str) -> str:
    parts = [
        (file.name, hashlib.sha256(file.read_bytes()).hexdigest())
        for file in deciding
        if file.is_file()
    ]
    return hashlib.sha256(repr((sorted(parts), words)).encode()).hexdigest()


@contextlib.contextmanager
def set_up(backend: str, view: bubblewrap.View | None, limits: Limits) -> Iterator[Setup]:
    """Copies the tools to where an unprivileged user can read them, and nothing else with them."""
    cuemu = toolchain.cuemu().resolve()
    with tempfile.TemporaryDirectory(prefix="primer-grade-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        common = paths.ROOT / "common"
        if view:
            view = dataclasses.replace(view, hidden=(*view.hidden, scratch))
        copies = {common: scratch / "common"}
        setup = Setup(
            scratch, backend, sandbox.Settings(view, limits, copies, scratch / "gpu.lock")
        )
        home = cuemu.parents[1] / "lib/cuemu"
        bound = "*.gch"  # A precompiled header works only in the folder where it was made.
        size = sum(path.stat().st_size for path in home.rglob("*") if not path.match(bound))
        files.require_room(scratch.parent, size)
        setup.cuemu.parent.mkdir(parents=True)
        shutil.copy(cuemu, setup.cuemu)
        # Not the whole prefix, which may be a build folder with the solutions in it.
        copy = setup.cuemu.parents[1] / "lib/cuemu"
        shutil.copytree(home, copy, ignore=shutil.ignore_patterns(bound))
        shutil.copytree(common, scratch / "common")
        for path in scratch.rglob("*"):
            path.chmod(0o755)
        if os.geteuid() == 0:
            scratch.chmod(0o711)
        yield setup


class Checker:
    """It takes over the process's temporary folder and compiler, so a process has only one."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        os.environ["PRIMER_CUEMU"] = str(setup.cuemu)
        os.environ["PRIMER_BUILD"] = tempfile.mkdtemp(dir=setup.scratch)
        toolchain.cuemu.cache_clear()
        tempfile.tempdir = str(setup.scratch)
        self._sandbox = Sandbox(setup.sandbox)
        self._examiner: engine.Examiner | None = None

    def check(self, job: Job) -> Verdict:
        try:
            result = self._result(job)
            if _COULD_BE_OURS.intersection(result.kinds):
                self.prove_working(result.backend)
        except Exception as error:  # Whatever it is, it must not become the student's zero.
            reason = str(error) if isinstance(error, PrimerError | OSError) else repr(error)
            return Verdict(None, text.printable(reason))

        def clean(said: str) -> str:
            return text.printable(said.replace(f"{self._setup.scratch}/", ""))

        parts = [dataclasses.replace(p, feedback=clean(p.feedback)) for p in result.parts()]
        mistakes = tuple(clean(kind[:60]) for kind in result.kinds if kind != "not-run")
        doubts = tuple(doubt.feedback for doubt in result.doubts)
        if result.rejection:
            first = result.rejection.feedback.partition("\n")[0]
            doubts += (clean(first.replace(": warning: ", ": ", 1)),)
        return Verdict(result.score, joined(parts), mistakes, doubts, tuple(parts))

    def _result(self, job: Job) -> Result:
        """A shortage on this machine may pass. An answer that only imitates one fails again."""
        examiner, answer = self._examiner_for(job), marking.load(job.exercise, job.answer)
        self._sandbox.may_have_starved = False
        result = examiner.check(answer)
        return examiner.check(answer) if self._sandbox.may_have_starved else result

    def _examiner_for(self, job: Job) -> engine.Examiner:
        """Jobs come exercise by exercise, so only the last one's inputs are worth keeping."""
        exercise = job.exercise
        if seconds := self._setup.sandbox.limits.run_seconds:
            cases = tuple(dataclasses.replace(case, seconds=seconds) for case in exercise.cases)
            exercise = dataclasses.replace(exercise, cases=cases)
        last = self._examiner
        if last and (last.exercise, last.seed) == (exercise, job.seed):
            return last
        if last:
            last.close()
        self._examiner = engine.Examiner(exercise, job.seed, self._setup.backend, self._sandbox)
        return self._examiner

    def prove_working(self, backend: str) -> None:
        """Raises GraderError unless a program that is known to be right compiles and runs."""
        gpu = backend == "gpu"
        compiler = toolchain.nvcc() if gpu else [str(self._setup.cuemu)]
        prefix = Path(compiler[0]).resolve().parent.parent
        with tempfile.TemporaryDirectory() as parent:
            folder = Path(tempfile.mkdtemp(dir=parent))
            (folder / "trial.cu").write_text(_TRIAL)
            build = (*compiler, "trial.cu", "-o", "trial")
            for command in (
                Command("compile", build, folder, (prefix,), 120, gpu=gpu),
                Command("run", (str(folder / "trial"),), folder, (), 60, gpu=gpu),
            ):
                outcome = self._sandbox.run(command)
                if outcome.status or outcome.stopped:
                    files.require_room(folder)
                    why = (
                        f"the {outcome.stopped} limit"
                        if outcome.stopped
                        else outcome.stderr.strip()
                    )
                    raise GraderError(
                        f"even a correct program does not {command.stage} on the {backend} back "
                        f"end: {why[:600] or f'exit code {outcome.status}'}"
                    )
