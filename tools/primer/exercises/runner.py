"""How a student's code is compiled and run. Grading swaps in a runner with a sandbox."""

from __future__ import annotations

import contextlib
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from primer import interruptions

Stop = Literal["time", "memory", "output", "processes"]

OUTPUT_LIMIT = 1 << 20


@dataclass(frozen=True)
class Command:
    """One compile or run of untrusted code."""

    stage: Literal["compile", "run"]
    argv: tuple[str, ...]
    folder: Path  # The working directory, and the only place that it needs to write to.
    readable: tuple[Path, ...]  # What it needs to read, beyond `folder` and the system.
    seconds: float
    env: Mapping[str, str] = field(default_factory=dict)  # On top of PATH and the like.
    gpu: bool = False  # It needs the GPU's device files.
    timed: bool = False  # It needs the GPU to itself.
    data: int = 0  # The bytes that it is given, by which limits on memory and files grow.


@dataclass(frozen=True)
class Outcome:
    status: int  # The exit code, or minus the signal that ended it.
    stdout: str
    stderr: str
    stopped: Stop | None = None  # The limit that the runner stopped it for.


class Runner(Protocol):
    def run(self, command: Command) -> Outcome:
        """Run to the end or to a limit. No process that it started may outlive the call."""


class LocalRunner:
    """Runs a student's own code as that student, with limits on time and output only."""

    def run(self, command: Command) -> Outcome:
        # A leftover CUEMU_CHECKS=0 in the student's shell must not change the verdict.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("CUEMU_")}
        with subprocess.Popen(
            interruptions.guarded(command.argv),
            cwd=command.folder,
            env={**inherited, **command.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            return supervise(process, command.seconds)


def supervise(process: subprocess.Popen[bytes], seconds: float) -> Outcome:
    """Collect the output of a process that leads its own group, then end the whole group."""
    deadline = time.monotonic() + seconds
    stdout, stderr = bytearray(), bytearray()
    stopped: Stop | None = None
    try:
        with selectors.DefaultSelector() as selector:
            for pipe, collected in ((process.stdout, stdout), (process.stderr, stderr)):
                assert pipe is not None
                selector.register(pipe, selectors.EVENT_READ, collected)
            while selector.get_map() and stopped is None:
                for key, _ in selector.select(deadline - time.monotonic()):
                    if chunk := os.read(key.fd, 1 << 16):
                        key.data.extend(chunk)
                    else:
                        selector.unregister(key.fileobj)
                if len(stdout) + len(stderr) > OUTPUT_LIMIT:
                    stopped = "output"
                elif time.monotonic() >= deadline:
                    stopped = "time"
        if stopped is None:
            process.wait(max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired:
        stopped = "time"
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    return Outcome(
        process.wait(), stdout.decode(errors="replace"), stderr.decode(errors="replace"), stopped
    )
