"""The two compilers of .cu files: cuemu, built on first use, and nvcc."""

import functools
import os
import re
import subprocess
from pathlib import Path

from primer import backend, cmake, paths
from primer.console import say
from primer.errors import PrimerError


@functools.cache
def cuemu() -> Path:
    if chosen := os.environ.get("PRIMER_CUEMU"):
        if not os.access(chosen, os.X_OK):
            raise PrimerError(f"PRIMER_CUEMU names {chosen}, which is not a program.")
        return Path(chosen).absolute()
    if paths.installed():
        return paths.INSTALLED_CUEMU

    source, folder = paths.ROOT / "emulator", paths.build_root() / "cuemu"
    program, stamp = folder / "bin" / "cuemu", folder / "primer.built"
    # Asking CMake whether there is anything to do would take a good part of a check's time.
    newest = str(max(path.stat().st_mtime_ns for path in source.rglob("*")))
    if not (program.exists() and stamp.exists() and stamp.read_text() == newest):
        say("Building the emulator (only needed once)")
        cmake.configure(source, folder, {"CMAKE_BUILD_TYPE": "Release"})
        cmake.build(folder)
        stamp.write_text(newest)
    return program


@functools.cache
def cccl() -> tuple[Path, ...]:
    """The folder in which cuemu finds Thrust and libcu++, if it does."""
    done = subprocess.run([cuemu(), "--print-cccl"], capture_output=True, text=True, check=False)
    return (Path(done.stdout.rstrip("\n")).resolve(),) if done.returncode == 0 else ()


def nvcc() -> list[str]:
    """nvcc, with the flags that embed code for the GPUs of this machine."""
    gpu = backend.choose("gpu")
    command = [gpu.nvcc]
    for architecture in gpu.architectures:
        number, _, kind = architecture.partition("-")
        if kind != "virtual":
            command.append(f"-gencode=arch=compute_{number},code=sm_{number}")
        if kind != "real":
            command.append(f"-gencode=arch=compute_{number},code=compute_{number}")
    return command


def nvcc_version(path: str) -> str:
    done = subprocess.run([path, "--version"], capture_output=True, text=True, check=False)
    release = re.search(r"release ([\d.]+)", done.stdout)
    return release[1] if release else "unknown"


def compiler(chosen: backend.Backend) -> list[str]:
    """The start of a command that compiles .cu files for this back end."""
    return nvcc() if chosen.name == "gpu" else [str(cuemu())]
