"""Checks answers as a Slurm job array. Each task runs the same workers as a local run.

The tasks and the submitting process meet in a folder inside the results, which the nodes must
share. A verdict is a file that appears there. Whatever has none when the array has left the queue
was lost, and is submitted again.
"""

from __future__ import annotations

import contextlib
import math
import os
import pickle
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from primer import files, interruptions, paths, toolchain
from primer.console import say
from primer.errors import PrimerError
from primer.grading import bubblewrap, checker, store
from primer.grading.checker import Job
from primer.grading.limits import Limits
from primer.grading.model import Verdict
from primer.grading.workers import Pool

TRIES = 3
ANSWERS_PER_TASK = 10  # At least, so that a task's start-up is a small part of it.
MOST_TASKS = 200  # Well under what clusters allow in one array.
SILENT_SECONDS = 300  # For which the controller may fail to answer.
ORPHAN_SECONDS = 300  # After which tasks conclude that nobody waits for them.
LOGS = ".slurm"

_BATCH, _ALIVE = "batch.pickle", "alive"


@dataclass(frozen=True)
class Batch:
    backend: str
    view: bubblewrap.View | None
    limits: Limits
    tasks: Sequence[Sequence[tuple[int, Job]]]  # Each job with the number of its verdict's file.


def require() -> None:
    for program in ("sbatch", "squeue", "scancel"):
        if not shutil.which(program):
            raise PrimerError(
                f"--slurm needs {program}, which was not found. Use a cluster's login node, or "
                "`sudo apt install slurm-client`."
            )


@dataclass(frozen=True)
class Cluster:
    out: Path
    backend: str
    view: bubblewrap.View | None
    limits: Limits
    at_once: int | None
    options: Sequence[str]  # For sbatch.

    def check(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Verdict]]:
        waiting = dict(enumerate(jobs))
        failures: dict[int, Verdict] = {}
        folders = []
        for attempt in range(TRIES):
            if not waiting:
                break
            if attempt:
                say(f"Slurm gave no result for {len(waiting)} of the checks. Trying those again.")
            (self.out / LOGS).mkdir(exist_ok=True)
            folders.append(Path(tempfile.mkdtemp(dir=self.out.resolve() / LOGS)))
            # One answer that takes its task down must not take the others with it every time.
            per_task = 1 if attempt else ANSWERS_PER_TASK
            for number, verdict in self._run(dict(waiting), per_task, folders[-1]):
                if verdict.score is None:
                    failures[number] = verdict
                else:
                    yield waiting.pop(number), verdict
        for number, job in waiting.items():
            yield job, failures.get(number) or Verdict(None, _lost(folders[-1]))
        if not waiting:
            shutil.rmtree(self.out / LOGS, ignore_errors=True)

    def _run(
        self, jobs: dict[int, Job], per_task: int, folder: Path
    ) -> Iterator[tuple[int, Verdict]]:
        numbered = list(jobs.items())
        size = max(per_task, math.ceil(len(jobs) / MOST_TASKS))
        tasks = [numbered[start : start + size] for start in range(0, len(jobs), size)]
        batch = Batch(self.backend, self.view, self.limits, tasks)
        files.write_together({folder / _BATCH: pickle.dumps(batch), folder / _ALIVE: b""})
        array = self._submit(folder, len(tasks))
        try:
            for _ in _while_queued(array):
                (folder / _ALIVE).touch()
                for name in os.listdir(folder):
                    number = int(name) if name.isdecimal() else -1
                    if number in jobs and (verdict := store.read_verdict(folder / name)):
                        del jobs[number]
                        yield number, verdict
                if not jobs:
                    return
        finally:
            if jobs:
                subprocess.run(["scancel", array], capture_output=True, check=False)

    def _submit(self, folder: Path, tasks: int) -> str:
        settings = {"PRIMER_CUEMU": toolchain.cuemu(), "PYTHONPATH": paths.ROOT / "tools"}
        words = ["env", *(f"{name}={value}" for name, value in settings.items())]
        words += [sys.executable, "-m", __name__, str(folder)]
        command = ["sbatch", "--parsable", "--job-name=primer-grade", "--ntasks=1"]
        if self.backend == "gpu" and not re.search("--gres|--gpus|-G", " ".join(self.options)):
            command.append("--gres=gpu:1")
        command += [*self.options, f"--chdir={folder}", "--output=%a.log"]
        command.append(f"--array=0-{tasks - 1}{f'%{self.at_once}' if self.at_once else ''}")
        script = f"#!/bin/sh\nexec {shlex.join(words)}\n"
        done = subprocess.run(command, input=script, capture_output=True, text=True, check=False)
        if done.returncode or not (array := re.search(r"(?m)^\d+", done.stdout)):
            raise PrimerError(
                f"{done.stderr.strip() or 'sbatch gave no job number'}\nNothing was changed. A "
                "partition or an account can be given as --slurm-option=--partition=NAME."
            )
        say(f"Submitted Slurm job {array[0]}, an array of {tasks}.")
        return array[0]


def _while_queued(array: str) -> Iterator[None]:
    """Yields now and then, and a few more times at the end, for a shared disk to catch up."""
    start = answered = time.monotonic()
    told = False
    while True:
        command = ["squeue", "--noheader", f"--jobs={array}", "--format=%T %r"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        now = time.monotonic()
        if "Invalid job id" in done.stderr or not (done.returncode or done.stdout.strip()):
            break
        answered = answered if done.returncode else now
        if now - answered > SILENT_SECONDS:
            raise PrimerError(f"{done.stderr.strip()}\nRun the same command to resume.")
        if not told and now - start > 30 and re.fullmatch(r"(PENDING .*\n)+", done.stdout):
            told = True
            say(f"Slurm job {array} is waiting: {done.stdout.splitlines()[0].partition(' ')[2]}")
        yield
        time.sleep(min(0.3 + (now - start) / 20, 15))  # A controller serves the whole cluster.
    for _ in range(3):
        yield
        time.sleep(0.5)


def _lost(folder: Path) -> str:
    logs = (
        log.read_text(encoding="utf-8", errors="replace") for log in sorted(folder.glob("*.log"))
    )
    said = next((log.strip().split("\n")[-1][:300] for log in logs if log.strip()), "")
    return f"its Slurm task was lost {TRIES} times. " + (
        f"The last log in {folder} ends: {said}" if said else f"Can the nodes reach {folder}?"
    )


def _task(folder: Path, index: int) -> None:
    interruptions.treat_as_ctrl_c()
    batch: Batch = pickle.loads((folder / _BATCH).read_bytes())
    numbers = {id(job): number for number, job in batch.tasks[index]}
    jobs = [job for _, job in batch.tasks[index]]
    try:
        if batch.view:
            bubblewrap.require()
        with (
            checker.set_up(batch.backend, batch.view, batch.limits) as setup,
            Pool(setup, 1) as pool,
        ):
            pool.try_out()
            for job, verdict in pool.check(jobs):
                result = folder / str(numbers.pop(id(job)))
                store.write_verdict(result, verdict)
                if result.stat().st_mtime - (folder / _ALIVE).stat().st_mtime > ORPHAN_SECONDS:
                    return
    except PrimerError as error:
        for number in numbers.values():
            store.write_verdict(folder / str(number), Verdict(None, f"on {os.uname()[1]}, {error}"))


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        _task(Path(sys.argv[1]), int(os.environ["SLURM_ARRAY_TASK_ID"]))
