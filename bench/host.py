"""Loads benchmark libraries into one process, with PyTorch beside them where it is installed.

`primer bench` writes a library's path to stdin, and reads the lines of JSON that this and the
library print, up to the line "done". PyTorch takes seconds to load, and can do so during the build.
"""

import argparse
import ctypes
import json
import sys
import traceback
from collections.abc import Callable
from typing import Any

PREPARE = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_char_p, ctypes.POINTER(ctypes.c_void_p), ctypes.POINTER(ctypes.c_size_t)
)
RUN = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)


class Torch(ctypes.Structure):
    """Mirrors `struct Torch` in harness.h."""

    _fields_ = (("prepare", PREPARE), ("run", RUN))


def succeeds(action: Callable[[], object]) -> int:
    """An exception cannot cross into C, so it becomes a 0."""
    try:
        action()
    except Exception:
        traceback.print_exc()
        return 0
    return 1


def load_torch(device: int) -> Torch | None:
    try:
        import torch
        import torch_peers
    except ImportError:
        print("PyTorch is not installed, so it is left out.", flush=True)
        return None
    if device >= torch.cuda.device_count():
        print("PyTorch cannot use this GPU, so it is left out.", flush=True)
        return None
    torch.cuda.set_device(device)
    print(json.dumps({"pytorch": torch.__version__}), flush=True)
    prepared: list[Callable[[], object]] = []

    def prepare(operation: bytes, pointers: Any, sizes: Any) -> int:
        name = operation.decode()
        ready = succeeds(lambda: prepared.append(getattr(torch_peers, name)(pointers, sizes)))
        return len(prepared) if ready else 0

    return Torch(PREPARE(prepare), RUN(lambda work: succeeds(prepared[work - 1])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=int, default=0)
    parser.add_argument("--no-torch", action="store_true")
    args = parser.parse_args()
    torch = None if args.no_torch else load_torch(args.device)
    for line in sys.stdin:
        library = ctypes.CDLL(line.rstrip("\n"))
        library.benchMain(ctypes.byref(torch) if torch else None, args.device)
        print("done", flush=True)


if __name__ == "__main__":
    main()
