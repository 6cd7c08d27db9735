"""Builds programs with cuemu, and runs them with no setting but those given."""

import atexit
import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CUEMU = os.environ.get("PRIMER_CUEMU") or str(ROOT / "build/bin/cuemu")
SCRATCH = Path(tempfile.mkdtemp(prefix="emulator-cores-"))
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str
    report: dict | None
    trace: str | None


def build(source, *flags, cuemu=(CUEMU,)):
    program = Path(tempfile.mkdtemp(dir=SCRATCH)) / "program"
    command = [*cuemu, source, f"-I{HERE}", *flags, "-o", program]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return program


def run(*command, files=(), **settings):
    """Sets CUEMU_NAME for each NAME=value, and collects the `files`: REPORT, TRACE or both."""
    paths = {name: SCRATCH / name for name in files}
    environment = {key: value for key, value in os.environ.items() if not key.startswith("CUEMU_")}
    environment |= {f"CUEMU_{name}": str(value) for name, value in (settings | paths).items()}
    words = list(map(str, command))
    done = subprocess.run(words, env=environment, capture_output=True, timeout=60, check=False)
    texts = {name: path.read_text("utf-8") for name, path in paths.items()}
    for path in paths.values():
        path.unlink()
    report = json.loads(texts["REPORT"]) if "REPORT" in texts else None
    stdout, stderr = done.stdout.decode(), done.stderr.decode()
    return Run(done.returncode, stdout, stderr, report, texts.get("TRACE"))


def line_of(source, marker):
    """The number of the line that ends with the comment `// marker`."""
    lines = source.read_text("utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {marker}"))
