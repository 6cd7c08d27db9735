"""Compiles and runs untrusted code, as the exercise checker's runner.

Under bubblewrap the code sees the system's programs, its own folder and nothing else. Without it,
the limits and the system-call filter still apply. A grader that is root first becomes a user who
owns nothing: root could read every file, and is exempt from the limit on processes.
"""

from __future__ import annotations

import contextlib
import fcntl
import itertools
import math
import os
import pwd
import re
import resource
import secrets
import signal
import stat
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from primer import interruptions
from primer.errors import PrimerError
from primer.exercises.runner import Command, Outcome, Stop, supervise
from primer.grading import bubblewrap, syscalls, watchdog
from primer.grading.limits import MEMORY_PER_BYTE, Limits
from primer.grading.watchdog import Watchdog

PATIENCE = 30  # A command may wait for a core until this many time limits have passed.
_LIMIT_SIGNALS: dict[int, Stop] = {signal.SIGXFSZ: "output", signal.SIGXCPU: "time"}
_STARVED = re.compile(r"Killed|out of memory|Cannot allocate|temporarily unavailable|No space left")


class GraderError(PrimerError):
    """The grader or its machine failed. This says nothing about the answer being checked."""


@dataclass(frozen=True)
class Settings:
    view: bubblewrap.View | None  # None runs without bubblewrap.
    limits: Limits = field(default_factory=Limits)
    copies: Mapping[Path, Path] = field(default_factory=dict)  # Use the value in the key's place.
    gpu_lock: Path | None = None


class Sandbox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._user = _unused_id() if os.geteuid() == 0 else None
        self.may_have_starved = False  # A command ended as it would if the machine ran short.

    def run(self, command: Command) -> Outcome:
        command = self._with_copies(command)
        limits = self._settings.limits
        # nvcc and the driver are far larger and slower to start than cuemu.
        seconds = command.seconds
        if command.stage == "compile":
            seconds = limits.compile_seconds * (6 if command.gpu else 1)
        memory = limits.memory * (4 if command.gpu else 1) + MEMORY_PER_BYTE * command.data
        limits = replace(limits, memory=memory, disk=limits.disk + 2 * command.data)
        try:
            with (
                self._turn_on_gpu(command),
                self._lent(command.folder),
                Watchdog(limits, seconds, command.folder) as watch,
            ):
                outcome = self._supervise(command, seconds, watch)
        except (OSError, subprocess.SubprocessError) as error:
            raise GraderError(f"{command.argv[0]} could not be started: {error}") from None
        if outcome.stopped == "time" and not watch.stopped:
            raise GraderError("the machine is too busy to run it. Try fewer --jobs")
        ending = -outcome.status if outcome.status < 0 else outcome.status - 128
        stopped = watch.stopped or outcome.stopped or _LIMIT_SIGNALS.get(ending)
        stopped = stopped or ("output" if watch.wrote_too_much() else None)
        starved = ending == signal.SIGKILL or _STARVED.search(outcome.stderr)
        self.may_have_starved |= bool(starved and outcome.status and not stopped)
        stderr = outcome.stderr
        for original, copy in self._settings.copies.items():
            stderr = stderr.replace(str(copy), original.name)
        return replace(outcome, stderr=stderr, stopped=stopped)

    def _with_copies(self, command: Command) -> Command:
        copies, argv = self._settings.copies, command.argv
        if os.path.isabs(
            argv[0]
        ):  # The sandbox has the toolkit, but no link such as /usr/local/cuda.
            argv = (os.path.realpath(argv[0]), *argv[1:])
        for original, copy in copies.items():
            argv = tuple(f"-I{copy}" if word == f"-I{original}" else word for word in argv)
        return replace(
            command, argv=argv, readable=tuple(copies.get(p, p) for p in command.readable)
        )

    def _supervise(self, command: Command, seconds: float, watch: Watchdog) -> Outcome:
        bpf = syscalls.program(command.gpu) if command.stage == "run" else b""
        processes = self._process_limit()
        if self._settings.view is None:

            def confine() -> None:
                _lower(resource.RLIMIT_NPROC, processes)
                syscalls.install(bpf)

            return self._start(
                command, interruptions.guarded(command.argv), (), confine, seconds, watch
            )
        with bubblewrap.wrap(command, self._settings.view, processes, bpf) as call:
            outcome = self._start(command, call.argv, call.descriptors, None, seconds, watch)
            if not (outcome.stopped or watch.stopped or call.started()):
                raise GraderError(f"the sandbox did not start: {outcome.stderr.strip()[:300]}")
            return outcome

    def _start(
        self,
        command: Command,
        argv: Sequence[str],
        descriptors: Sequence[int],
        confine: Callable[[], None] | None,
        seconds: float,
        watch: Watchdog,
    ) -> Outcome:
        def prepare() -> None:
            _lower(resource.RLIMIT_CORE, 0)
            _lower(resource.RLIMIT_CPU, math.ceil(seconds) + 5)  # In case the grader is killed.
            _lower(resource.RLIMIT_FSIZE, watch.limits.disk)
            _lower(resource.RLIMIT_NOFILE, 1024 if command.gpu else 128)
            if confine:
                confine()

        with subprocess.Popen(
            argv,
            cwd=command.folder,
            env=_environment(command),
            stdin=subprocess.PIPE if confine else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=descriptors,
            start_new_session=True,
            user=self._user,
            group=self._user,
            extra_groups=None if self._user is None else [],
            umask=0o022,
            preexec_fn=prepare,
        ) as process:
            watch.start()
            return supervise(process, PATIENCE * seconds + 60)

    def _process_limit(self) -> int:
        """The kernel counts all of a user's threads, except in a namespace from Linux 5.14 on."""
        limit = self._settings.limits.processes
        version = [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]]
        if self._user is not None or (self._settings.view and version >= [5, 14]):
            return limit
        return watchdog.threads_of_user(os.getuid()) + 16 * limit

    @contextlib.contextmanager
    def _turn_on_gpu(self, command: Command) -> Iterator[None]:
        """Workers share the GPU, except while one of them is timing."""
        if not (self._settings.gpu_lock and command.gpu and command.stage == "run"):
            yield
            return
        with self._settings.gpu_lock.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX if command.timed else fcntl.LOCK_SH)
            yield

    @contextlib.contextmanager
    def _lent(self, folder: Path) -> Iterator[None]:
        """Lets the unprivileged user write to the folder, and afterwards only read it."""
        if self._user is None:
            yield
            return
        folder.parent.chmod(0o711)
        _give(folder, self._user, self._user)
        try:
            yield
        finally:
            _give(folder, 0, self._user)


def _give(folder: Path, owner: int, group: int) -> None:
    below = (Path(top, name) for top, folders, names in os.walk(folder) for name in folders + names)
    for path in (folder, *below):
        found = path.lstat()
        if stat.S_ISDIR(found.st_mode) or (stat.S_ISREG(found.st_mode) and found.st_nlink == 1):
            os.chown(path, owner, group)
            path.chmod(0o750)


def _unused_id() -> int:
    """A user needs no account. This range also exists in containers, which map only 65,536 ids."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    drawn = (20_000 + secrets.randbelow(40_000) for _ in itertools.count())
    return next(uid for uid in drawn if uid not in taken and not watchdog.threads_of_user(uid))


def _lower(which: int, value: int) -> None:
    hard = resource.getrlimit(which)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(which, (value, value))


def _environment(command: Command) -> dict[str, str]:
    """Only what finds the compiler and the GPU. The rest may hold the instructor's secrets."""
    kept = ("PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES")
    return {
        **{name: os.environ[name] for name in kept if name in os.environ},
        **{"HOME": str(command.folder), "TMPDIR": str(command.folder), "LC_ALL": "C"},
        "CUEMU_THREADS": "1",  # There is a worker for each core, and the time limit is CPU time.
        **command.env,
    }
