"""primer doctor: what is installed, what is wrong, and the fix."""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from primer import backend, namespaces, paths, toolchain
from primer.cli import Subparsers
from primer.debugger import session
from primer.errors import PrimerError

PROBE = paths.ROOT / "cmake" / "probe_gpu.cu"
OK, ABSENT, PROBLEM = "ok", "absent", "PROBLEM"


@dataclass(frozen=True)
class Finding:
    state: str  # ABSENT is for what the course can do without.
    topic: str
    text: str
    fix: str = ""


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "doctor",
        help="say what is installed, what is wrong, and the fix",
        description="Tries the compilers and runs a kernel on each back end. It exits with 0 if "
        "the course can run on the chosen back end.",
    )
    backend.add_option(parser)
    parser.set_defaults(handler=doctor)


def attempt(command: Sequence[str | Path]) -> tuple[bool, str]:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=120, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, str(error)
    return done.returncode == 0, (done.stdout + done.stderr).strip()


def examine_cmake() -> Finding:
    fix = "install CMake 3.22 or newer: `sudo apt install cmake` or `pip install cmake`"
    version = re.search(r"version (\d+)\.(\d+)\S*", attempt(["cmake", "--version"])[1])
    if not version:
        return Finding(PROBLEM, "CMake", "not found", fix)
    if (int(version[1]), int(version[2])) < (3, 22):
        return Finding(PROBLEM, "CMake", f"{version[0]} is too old", fix)
    if not (shutil.which("make") or os.environ.get("CMAKE_GENERATOR")):
        return Finding(PROBLEM, "CMake", "make was not found", "`sudo apt install make`")
    return Finding(OK, "CMake", version[0])


def examine_compiler() -> Finding:
    for name in filter(None, (os.environ.get("CXX"), "c++", "g++", "clang++")):
        works, output = attempt([name, "--version"])
        if works:
            return Finding(OK, "compiler", output.partition("\n")[0])
    return Finding(PROBLEM, "compiler", "no C++ compiler was found", "`sudo apt install g++ make`")


def examine_emulator(scratch: Path) -> Finding:
    if sys.platform != "linux":
        return Finding(PROBLEM, "emulator", "needs Linux", "see docs/platforms.md")
    try:
        works, output = attempt([toolchain.cuemu(), PROBE, "-o", scratch / "emulated"])
    except PrimerError as error:
        works, output = False, str(error)
    if works:
        works, output = attempt([scratch / "emulated", "launch"])
    if works:
        return Finding(OK, "emulator", "compiled and ran a kernel")
    return Finding(PROBLEM, "emulator", output, f"delete {paths.build_root()} and try again")


def examine_cccl() -> Finding:
    found, output = attempt([toolchain.cuemu(), "--print-cccl"])
    if found:
        return Finding(OK, "Thrust", f"the emulator uses {output.strip()}")
    text = "CCCL's headers, which only Thrust and libcu++ on the emulator need, were not found"
    return Finding(ABSENT, "Thrust", text, output.strip().rpartition("Install it: ")[2])


def examine_gdb() -> Finding:
    try:
        return Finding(OK, "gdb", attempt([session.find_gdb(), "--version"])[1].partition("\n")[0])
    except PrimerError as error:
        text, _, fix = str(error).partition(" Install it: ")
        return Finding(ABSENT, "gdb", text, fix)


def explain_nvcc_failure(output: str) -> Finding:
    if too_new := re.search(
        r"unsupported (GNU|clang) version[^\n]*?supported!?|unsupported clang.*", output
    ):
        fix = "install an older compiler and set NVCC_CCBIN and CUDAHOSTCXX to it, or update CUDA"
        return Finding(PROBLEM, "nvcc", f"the compiler is too new for it: {too_new[0]}", fix)
    if re.search(r"(g\+\+|gcc|cc1plus).*No such file|Failed to preprocess host compiler", output):
        return Finding(PROBLEM, "nvcc", "it finds no host compiler", "`sudo apt install g++`")
    errors = "\n".join([line for line in output.splitlines() if "error" in line][:3]) or output
    fix = "errors in system headers mean that the system is newer than the toolkit: update CUDA"
    return Finding(PROBLEM, "nvcc", f"it cannot compile a small program:\n{errors}", fix)


def examine_gpu(scratch: Path) -> Iterator[Finding]:
    gpu = backend.ask_cmake("gpu")
    if not gpu.nvcc:
        fix = "for a GPU, install the CUDA toolkit and put its bin folder on PATH"
        yield Finding(ABSENT, "nvcc", "not found", fix)
        return
    version = toolchain.nvcc_version(gpu.nvcc)
    if version[0].isdigit() and int(version.partition(".")[0]) < 12:
        yield Finding(PROBLEM, "nvcc", f"CUDA {version} is too old", "install CUDA 12 or 13")
        return
    works, output = attempt([*toolchain.nvcc(), PROBE, "-o", scratch / "real"])
    if not works:
        yield explain_nvcc_failure(output)
        return
    yield Finding(OK, "nvcc", f"CUDA {version}, {gpu.nvcc}")

    works, output = attempt([scratch / "real", "launch"])
    names = ", ".join(f"{n} (sm_{sm})" for sm, n in re.findall(r"(?m)^(\d+) (.*)$", output))
    if works:
        yield Finding(OK, "GPU", f"ran a kernel; found {names}")
    elif "no code for" in gpu.why:
        fix = "install an older toolkit; CUDA 12 goes back to sm_50"
        yield Finding(PROBLEM, "GPU", f"{names}: {gpu.why.partition('although ')[2]}", fix)
    else:
        error = re.search(r"cudaError.*", output)
        absent = "no NVIDIA driver" in output or "cudaErrorNoDevice" in output
        hint = output.partition("hint: ")[2]
        yield Finding(ABSENT if absent else PROBLEM, "GPU", error[0] if error else output, hint)


def examine(scratch: Path) -> Iterator[Finding]:
    yield Finding(OK, "Python", platform.python_version())
    basics = [examine_cmake(), examine_compiler()]
    yield from basics
    if all(finding.state == OK for finding in basics):
        yield (emulator := examine_emulator(scratch))
        if emulator.state == OK:
            yield examine_cccl()
            yield examine_gdb()
        yield from examine_gpu(scratch)
    if trouble := namespaces.trouble():
        text = f"the sandbox, which only `primer grade` needs, {trouble.what}"
        yield Finding(ABSENT if trouble.is_absent else PROBLEM, "bubblewrap", text, trouble.fix)
    else:
        yield Finding(OK, "bubblewrap", "ran a program in a sandbox")


def doctor(args: argparse.Namespace) -> int:
    working = set()
    with tempfile.TemporaryDirectory(prefix="primer-") as scratch:
        for finding in examine(Path(scratch)):
            lines = finding.text + (f"\nfix: {finding.fix}" if finding.fix else "")
            indented = textwrap.indent(lines, " " * 20).lstrip()
            print(f"{finding.state:8} {finding.topic:10} {indented}", flush=True)
            if finding.state == OK:
                working.add(finding.topic.lower())

    if {"cmake", "compiler"} <= working:
        wanted = args.backend
        chosen = backend.ask_cmake(wanted) if wanted == "gpu" else backend.choose(wanted)
        if chosen.name in working:
            print(f"\nReady. Back end: {chosen.name} ({chosen.why}). Next: {paths.first_step()}")
            return 0
    print("\nNot ready. Apply the fixes above, then ask again.")
    return 1
