"""Holds all the processes of one command, together, to the limits.

The kernel's own limits apply to one process at a time, and cannot tell the address space that the
emulator reserves from the memory that it uses. So /proc is sampled as well.
"""

from __future__ import annotations

import contextlib
import os
import signal
import threading
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from primer.exercises.runner import Stop
from primer.grading import syscalls
from primer.grading.limits import Limits

SAMPLE_SECONDS = 0.03
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class _Usage:
    cpu_seconds: float
    memory: int
    threads: int
    running: bool


def _read(path: str) -> str:
    """Nothing, if the process has ended meanwhile."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def _list(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except OSError:
        return []


def _stat(path: str) -> list[str]:
    """The fields after the command's name, which may itself hold spaces and brackets."""
    return _read(f"{path}/stat").rpartition(")")[2].split()


def children(pid: int) -> list[int]:
    if not os.path.exists("/proc/thread-self/children"):  # A kernel may be built without it.
        every = filter(str.isdecimal, _list("/proc"))
        return [int(other) for other in every if _stat(f"/proc/{other}")[1:2] == [str(pid)]]
    lists = (_read(f"/proc/{pid}/task/{task}/children") for task in _list(f"/proc/{pid}/task"))
    return [int(child) for listed in lists for child in listed.split()]


def threads_of_user(uid: int) -> int:
    total = 0
    for pid in filter(str.isdecimal, _list("/proc")):
        with contextlib.suppress(OSError):
            total += len(_list(f"/proc/{pid}/task")) if os.stat(f"/proc/{pid}").st_uid == uid else 0
    return total


def _usage(pid: int) -> _Usage:
    tasks = [f"/proc/{pid}/task/{task}" for task in _list(f"/proc/{pid}/task")]
    # Any thread tells the memory of all, except a first thread that has ended before the others.
    status = next(
        (text for text in (_read(f"{t}/status") for t in tasks) if "\nVmRSS:" in text), ""
    )
    held = [
        int(line.split()[1]) * 1024
        for line in status.split("\n")
        if line.startswith(("VmRSS:", "VmPTE:", "VmSwap:"))
    ]
    ticks = sum(map(int, _stat(f"/proc/{pid}")[11:15]))  # Its own, and its ended children's.
    running = any(_stat(task)[:1] == ["R"] for task in tasks)
    return _Usage(ticks / os.sysconf("SC_CLK_TCK"), sum(held), len(tasks), running)


class Watchdog:
    """Watches every process that this process starts inside the `with`, and leaves none behind."""

    def __init__(self, limits: Limits, seconds: float, folder: Path) -> None:
        self.stopped: Stop | None = None
        self.limits = limits
        self._seconds = seconds
        self._folder = folder
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch)
        self._others: Collection[int] = ()

    def __enter__(self) -> Watchdog:
        # An orphan then becomes our child rather than init's, and stays in view.
        syscalls.prctl(_PR_SET_CHILD_SUBREAPER, 1)
        self._others = children(os.getpid())
        return self

    def start(self) -> None:
        """Apart from `with`, because forking while a second thread runs is unsafe."""
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._thread.ident is not None:
            self._thread.join()
        while ours := self._own_children():
            self._kill()
            for pid in ours:
                with contextlib.suppress(ChildProcessError):
                    os.waitpid(pid, 0)

    def _own_children(self) -> list[int]:
        return [pid for pid in children(os.getpid()) if pid not in self._others]

    def _processes(self) -> Iterator[int]:
        pending = self._own_children()
        while pending:
            pid = pending.pop()
            pending += children(pid)
            yield pid

    def _kill(self) -> None:
        for pid in self._processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def _watch(self) -> None:
        asleep, last = 0.0, time.monotonic()
        while not self._done.wait(SAMPLE_SECONDS):
            pids = list(self._processes())
            usages = [_usage(pid) for pid in pids]
            now = time.monotonic()
            if not any(usage.running for usage in usages):
                asleep += min(now - last, 10 * SAMPLE_SECONDS)  # Not all of a laptop's night.
            last = now
            if sum(usage.memory for usage in usages) > self.limits.memory:
                self.stopped = "memory"
            elif sum(usage.threads for usage in usages) >= self.limits.processes:
                self.stopped = "processes"
            elif asleep + sum(usage.cpu_seconds for usage in usages) > self._seconds:
                self.stopped = "time"
            elif self.wrote_too_much(pids):
                self.stopped = "output"
            if self.stopped:
                self._kill()
                return

    def wrote_too_much(self, pids: Collection[int] = ()) -> bool:
        """Counts the folder's files, and files that are deleted but still held open."""
        names = _list(str(self._folder))
        if len(names) > self.limits.files:
            return True
        sizes = {}
        for name in names:
            with contextlib.suppress(OSError):
                found = os.lstat(self._folder / name)
                sizes[found.st_ino] = found.st_size
        for held in (f"/proc/{pid}/fd/{fd}" for pid in pids for fd in _list(f"/proc/{pid}/fd")):
            with contextlib.suppress(OSError):
                if (found := os.stat(held)).st_nlink == 0:
                    sizes[found.st_ino] = found.st_size
        return sum(sizes.values()) >= self.limits.disk
