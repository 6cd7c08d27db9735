"""Ends the programs that we started, however we ourselves are ended."""

import contextlib
import signal
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

# A shell stays behind in the program's process group. Our end of its standard input closes when we
# die, even by SIGKILL, and it then kills the group.
_GUARD = """exec 3<&0 </dev/null
( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-"""


def guarded(argv: Sequence[str]) -> list[str]:
    """For Popen with start_new_session=True, and stdin=PIPE kept open."""
    return ["/bin/sh", "-c", _GUARD, "sh", *argv]


@contextlib.contextmanager
def child(argv: Sequence[str | Path], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """A program that shares our terminal, and is killed when the block ends. An interruption
    inside Popen would lose hold of it, so that is put off until Popen has returned."""
    usual = signal.default_int_handler
    endings = [each for each in signal.valid_signals() if signal.getsignal(each) is usual]
    put_off: list[int] = []
    with contextlib.ExitStack() as stack:
        try:
            for ending in endings:
                signal.signal(ending, lambda number, _: put_off.append(number))
            process = stack.enter_context(subprocess.Popen(argv, **options))
            stack.callback(process.kill)
        finally:
            for ending in endings:
                signal.signal(ending, usual)
        if put_off:
            raise KeyboardInterrupt
        yield process


def treat_as_ctrl_c() -> None:
    """A closed terminal or a `kill` then clears up scratch folders too. nohup is respected."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
