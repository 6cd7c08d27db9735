"""Ends the programs that we started, however we ourselves are ended."""

import signal
from collections.abc import Sequence

# A shell stays behind in the program's process group. Our end of its standard input closes when we
# die, even by SIGKILL, and it then kills the group.
_GUARD = """exec 3<&0 </dev/null
( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-"""


def guarded(argv: Sequence[str]) -> list[str]:
    """For Popen with start_new_session=True, and stdin=PIPE kept open."""
    return ["/bin/sh", "-c", _GUARD, "sh", *argv]


def treat_as_ctrl_c() -> None:
    """A closed terminal or a `kill` then clears up scratch folders too. nohup is respected."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
