"""gdb's entry to the other in_gdb files: `gdb -x in_gdb.py PROGRAM`."""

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
    quote = '"' if "'" in file else "'"
    gdb.execute(f"list {quote}{file}{quote}:1,1", to_string=True)


for setting in SETTINGS:
    gdb.execute(setting, to_string=True)
if gdb.lookup_global_symbol("threadIdx") is None:
    print("No CUDA file of this program was built with `cuemu -G`, so kernels have no variables.")
else:
    in_gdb_frames.install()
    in_gdb_stops.install()
