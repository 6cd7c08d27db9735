"""Runs the traced program. Its output goes to the terminal as usual, and is kept for the page."""

import contextlib
import os
import selectors
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from primer import interruptions
from primer.programs import shell_code

KEPT_AT_EACH_END = 16_000  # bytes
POLL_SECONDS = 0.2
LARGEST_PIPE = 1 << 20  # bytes


@dataclass(frozen=True)
class Run:
    command: list[str]
    exit_code: int
    stdout: str
    stderr: str


class Ends:
    """The beginning and the end of a stream of any length."""

    def __init__(self) -> None:
        self.head = self.tail = b""
        self.total = 0

    def add(self, chunk: bytes) -> None:
        room = KEPT_AT_EACH_END - len(self.head)
        self.head += chunk[:room]
        self.tail = (self.tail + chunk[room:])[-KEPT_AT_EACH_END:]
        self.total += len(chunk)

    def text(self) -> str:
        missing = self.total - len(self.head) - len(self.tail)
        gap = f"\n[{missing:,} bytes left out]\n".encode() if missing else b""
        return (self.head + gap + self.tail).decode(errors="replace")


def _relay(process: subprocess.Popen[bytes], out: Ends, err: Ends) -> None:
    assert process.stdout and process.stderr
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ, (out, sys.stdout.buffer))
        selector.register(process.stderr, selectors.EVENT_READ, (err, sys.stderr.buffer))
        ended = False
        # One more read empties each pipe. A child of the program could keep it open for ever.
        while selector.get_map() and not ended:
            ended = process.poll() is not None
            for key, _ in selector.select(0 if ended else POLL_SECONDS):
                kept, terminal = key.data
                chunk = os.read(key.fd, LARGEST_PIPE)
                if not chunk:
                    selector.unregister(key.fileobj)
                kept.add(chunk)
                with contextlib.suppress(BrokenPipeError):  # as in `primer trace ... | head`
                    terminal.write(chunk)
                    terminal.flush()


def run(program: Path, arguments: list[str], trace_file: Path, folder: Path | None) -> Run:
    out, err = Ends(), Ends()
    interrupted = False
    # With the checks off, the page would show a faulty program as a sound one.
    settings = {"CUEMU_TRACE": str(trace_file), "CUEMU_CHECKS": "1"}
    with interruptions.child(
        [program, *arguments],
        cwd=folder,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            _relay(process, out, err)
            process.wait()
        except KeyboardInterrupt:  # The launches that have finished still make a page.
            interrupted = True
    code = shell_code(program, -signal.SIGINT if interrupted else process.returncode)
    return Run([program.name, *arguments], code, out.text(), err.text())
