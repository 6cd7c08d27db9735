"""Compiles every .cu file with nvcc, and runs clang-format and clang-tidy on all C and CUDA.

Usage: check_sources.py BUILD [PATH...]. BUILD is a build folder with compile_commands.json, which
has the flags of the emulator's C files. PATHs narrow the check.
"""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"  # Older ones also search system headers, which is slow with CUB's.
CLANG = "clang++-22"  # It comes with clang-tidy, which reads its precompiled header.
NVCC = ["nvcc", "-std=c++17", "-Icommon", "-o", os.devnull]
NVCC += ["-D_GLIBCXX_BITS_SPECFUN_H"]  # <cmath>'s Bessel functions take a quarter of the time.
STRICT = ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]

FOR_CLANG: dict[str, list[str]] = {
    "-rdc=true": ["-fgpu-rdc", "-Xclang", "-fno-validate-pch"],  # That header was made without.
    "-arch=sm_80": [],
    "-gencode=arch=compute_90a,code=sm_90a": [],
    "-arch=sm_90": ["-D_CG_CLUSTER_INTRINSICS_AVAILABLE"],
}

# The analyser does not follow a launch, and would quadruple the time.
NOT_FOR_CUDA = "-clang-analyzer-*"
# A tenth of the analyser's usual steps for each function. Loops in the parsers use up any budget.
BUDGET = [
    f"--extra-arg={flag}" for flag in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=22500")
]


def is_faulty(file: Path) -> bool:
    """Samples that are wrong on purpose must compile, but may draw warnings."""
    return file.name == "starter.cu" or bool({"faulty", "wrong"} & set(file.parts))


def goal_of(file: Path) -> str:
    """nvcc's own front end reads the host code even for a cubin, in under half the time. That is
    enough for a file whose host code g++ compiles anyway, when the tests build it with cuemu."""
    built_by_tests = {"exercises", "huge", "faulty", "emulator", "emulator_checks"}
    return "-cubin" if built_by_tests & set(file.parts) else "-c"


def clang_cuda_flags(scratch: str) -> list[str]:
    """CUDA's own headers are most of what clang parses for a lesson, so they are parsed once."""
    toolkit = Path(shutil.which("nvcc") or "nvcc").resolve().parents[1]
    flags = ["-xcuda", "--cuda-host-only", "-nocudalib", "--cuda-gpu-arch=sm_90", "-std=c++17"]
    flags += [f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl", "-I.ci/clang_cuda"]
    flags += ["-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__CUDA_ARCH_LIST__=900"]
    flags += ["-Icommon", "-w"]
    empty, parsed = Path(scratch, "empty.cu"), f"{scratch}/cuda.pch"
    empty.touch()
    subprocess.run([CLANG, *flags, "-S", "-Xclang", "-emit-pch", empty, "-o", parsed], check=True)
    return [*flags, "-include-pch", parsed]


def flags_of(file: Path) -> list[str]:
    """What a file needs beyond the toolkit's own headers."""
    text = file.read_text("utf-8", "replace")
    opening = text.partition("#include")[0]
    flags = ["-rdc=true"] if "-rdc=true" in opening else []
    if file.parts[0] == "tests":  # Lessons must also compile for the oldest GPU.
        flags += re.findall(r"-arch=sm_\d+", opening)[:1]
    else:
        # Their instructions for newer GPUs are guarded. bench/ compiles them for the oldest.
        flags += re.findall(r"-gencode=\S+|-arch=sm_80", opening)[:1]
    if "#include <mpi.h>" in text:
        for folder in subprocess.check_output(["mpicc", "--showme:incdirs"], text=True).split():
            flags += ["-isystem", folder]
    if "#include <torch/" in text:
        torch = importlib.util.find_spec("torch")
        assert torch and torch.origin, "install .ci/requirements.txt"
        flags += ["-isystem", str(Path(torch.origin).with_name("include")), "-DUSE_CUDA"]
        flags += ["-include", "limits"]  # Its headers count on the Bessel functions for this.
    return flags


def commands_for(file: Path, build: str, cuda_flags: list[str]) -> list[list[str]]:
    if file.suffix == ".cu" and is_faulty(file):
        return [[*NVCC, goal_of(file), "-w", *flags_of(file), str(file)]]
    if file.suffix == ".cu":
        tidy = [TIDY, "--quiet", f"--checks={NOT_FOR_CUDA}", str(file), "--", *cuda_flags]
        flags = flags_of(file)
        tidy += [word for flag in flags for word in FOR_CLANG.get(flag, [flag])]
        return [[*NVCC, goal_of(file), *STRICT, *flags, str(file)], tidy]
    if file.suffix in (".c", ".cpp") and not is_faulty(file):
        return [[TIDY, "--quiet", *BUDGET, "-p", build, str(file)]]
    return []


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        print(f"FAILED: {' '.join(command)[:300]}\n{done.stdout}{done.stderr}", flush=True)
    return done.returncode == 0


def main() -> int:
    build, *chosen = sys.argv[1:]
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *chosen]
    names = subprocess.check_output(listing, text=True).split("\0")
    files = [Path(n) for n in names if n.endswith((".c", ".cpp", ".h", ".cu", ".cuh"))]
    commands = [["clang-format", "--dry-run", "--Werror", *map(str, files)]]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        flags = clang_cuda_flags(scratch)
        commands += [command for file in files for command in commands_for(file, build, flags)]
        failures = list(pool.map(passes, commands)).count(False)
    print(f"{len(commands)} checks of {len(files)} files, of which {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
