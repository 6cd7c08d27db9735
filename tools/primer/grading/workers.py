"""Worker processes, each checking one answer at a time.

A worker is a fresh interpreter rather than a fork, so its size does not depend on the class's.
"""

from __future__ import annotations

import contextlib
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from pathlib import Path

from primer import paths
from primer.errors import PrimerError
from primer.grading import bubblewrap, syscalls
from primer.grading.checker import Checker, Job, Setup
from primer.grading.model import Verdict
from primer.grading.sandbox import GraderError

# One failure costs only that answer its score. This many in a row mean a broken machine.
FAILURES_IN_A_ROW = 10

_PR_SET_PDEATHSIG = 1
_START = (
    "import sys; sys.path[0] = sys.argv[1]; from primer.grading import workers; workers.serve()"
)


class _Worker:
    def __init__(self, setup: Setup) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            tools = Path(__file__).resolve().parents[2]
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, tools, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C reaches only the parent, which ends its workers.
            )
        self.send(setup)

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # A worker that has died shows when it is read.
            self.connection.send(message)

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
        self.connection.close()


class Pool:
    def __init__(self, setup: Setup, size: int) -> None:
        self.peak_memory = 0  # Of the largest worker, in bytes, without the programs that it runs.
        self._setup = setup
        self._size = size
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Job] = {}

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()

    def try_out(self) -> None:
        """Raises GraderError unless a right program works, before any answer can be blamed."""
        for backend in dict.fromkeys(("emulator", self._setup.backend)):
            worker = self._idle.pop() if self._idle else _Worker(self._setup)
            worker.send(backend)
            if (verdict := self._receive(worker)).score is None:
                advice = f"`{paths.command()} doctor` checks the installation."
                if self._setup.sandbox.view:
                    advice += f" A compiler outside /usr needs --visible DIR. {bubblewrap.OPT_OUT}"
                raise GraderError(f"{verdict.feedback}\nNothing was graded. {advice}")

    def check(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Verdict]]:
        """Yields each job as it ends."""
        waiting, failures = list(reversed(jobs)), 0
        while waiting or self._busy:
            while waiting and len(self._busy) < self._size:
                worker = self._idle.pop() if self._idle else _Worker(self._setup)
                self._busy[worker] = waiting.pop()
                worker.send(self._busy[worker])
            ready = wait([worker.connection for worker in self._busy])
            for worker in [worker for worker in self._busy if worker.connection in ready]:
                job, verdict = self._busy.pop(worker), self._receive(worker)
                failures = failures + 1 if verdict.score is None else 0
                if failures == FAILURES_IN_A_ROW:
                    raise PrimerError(
                        f"the grader keeps failing: {verdict.feedback}\nRun it again to resume."
                    )
                yield job, verdict

    def _receive(self, worker: _Worker) -> Verdict:
        self._idle.append(worker)
        try:
            reply: tuple[Verdict, int] = worker.connection.recv()
        except (EOFError, OSError):
            self._idle.pop().stop()
            return Verdict(None, "a grading process died, perhaps for lack of memory")
        verdict, memory = reply
        self.peak_memory = max(self.peak_memory, memory)
        return verdict


def peak_memory() -> int:
    """Of this process, in bytes. getrusage would also count the parent's at the fork."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def serve() -> None:
    """A worker's main function. It is sent a Setup, then jobs, or a back end to try out."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # Unwinding ends the student's program.
    syscalls.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    with Connection(int(sys.argv[2])) as parent, contextlib.suppress(EOFError, ConnectionError):
        checker = Checker(parent.recv())
        while True:
            request = parent.recv()
            if isinstance(request, Job):
                verdict = checker.check(request)
            else:
                try:
                    checker.prove_working(request)
                    verdict = Verdict(1, "")
                except PrimerError as error:
                    verdict = Verdict(None, str(error))
            parent.send((verdict, peak_memory()))
