"""Builds this folder's programs with cuemu, and runs them with a report."""

import atexit
import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRATCH = Path(tempfile.mkdtemp(prefix="emulator-checks-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)

# For programs built for another processor: for example, "qemu-aarch64 -L /usr/aarch64-linux-gnu".
RUNNER = shlex.split(os.environ.get("PRIMER_TEST_RUNNER", ""))


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str
    report: dict | None


@functools.cache
def build(source, compiler=None):
    """The program, built by the named host compiler or else by cuemu's own choice.

    It gets the -arch and -rdc flags that its opening comment shows.
    """
    cuemu = os.environ.get("PRIMER_CUEMU")
    if not cuemu:
        raise unittest.SkipTest("needs the emulator: set PRIMER_CUEMU")
    if compiler and (RUNNER or not shutil.which(compiler)):
        raise unittest.SkipTest(f"needs {compiler} for this processor")
    program = Path(tempfile.mkdtemp(dir=SCRATCH)) / "program"
    command = [cuemu, str(source), "-o", str(program), *(["-ccbin", compiler] if compiler else [])]
    named = r"(?<= )(?:-arch=sm_\d+|-rdc=true|--default-stream per-thread)"
    command += " ".join(re.findall(named, (HERE / source).read_text("latin-1"))).split()
    done = subprocess.run(
        [*RUNNER, *command], cwd=HERE, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return program


def run(program, *arguments, under=(), **settings):
    """Runs it with CUEMU_NAME set for each NAME=value."""
    report = program.with_name("report.json")
    report.unlink(missing_ok=True)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("CUEMU_")}
    for name, value in {"REPORT": report, **settings}.items():
        environment[f"CUEMU_{name}"] = str(value)
    done = subprocess.run(
        [*under, *RUNNER, program, *arguments],
        cwd=HERE,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
        check=False,
    )
    contents = json.loads(report.read_text(encoding="utf-8")) if report.exists() else None
    return Run(done.returncode, done.stdout, done.stderr, contents)


def line_of(source, marker):
    """The number of the line that ends with the comment `// marker`."""
    lines = (HERE / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {marker}"))
