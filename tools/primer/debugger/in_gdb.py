"""gdb's entry to the other in_gdb files: `gdb -x in_gdb.py PROGRAM`."""

import contextlib
import sys
from pathlib import Path

import gdb

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from primer.debugger import in_gdb_frames, in_gdb_stops  # noqa: E402

SETTINGS = (
    "set environment CUEMU_DEBUG=1",
    "set print thread-events off",
    "set breakpoint pending off",
    "set confirm off",
    # The emulator turns these into messages, and gdb stops at those.
    "handle SIGSEGV SIGBUS SIGFPE SIGILL nostop noprint pass",
)


def count_lines_in(file: str) -> None:
    """Makes `break 12` mean line 12 of this file, and not of the one that holds main."""
    with contextlib.suppress(gdb.error):  # gdb cannot read a name that has a quote in it.
        gdb.execute(f"list '{Path(file).name}':1,1", to_string=True)


def _is_built_for_debugging() -> bool:
    """Looking for this part of cuemu/debugging.h also makes gdb read the rest, with threadIdx."""
    with contextlib.suppress(gdb.error):
        gdb.decode_line("cuemu::markLine")
    return gdb.lookup_global_symbol("threadIdx") is not None


for setting in SETTINGS:
    gdb.execute(setting, to_string=True)
if _is_built_for_debugging():
    in_gdb_frames.install()
    in_gdb_stops.install()
else:
    print("No CUDA file of this program was built with `cuemu -G`, so kernels have no variables.")
