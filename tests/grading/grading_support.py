"""What the tests of grading share."""

import csv
import io
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

from primer import paths
from primer.exercises import catalog

EXERCISE = catalog.find("vector_add")
RIGHT = EXERCISE.solution.read_text()
STARTER = EXERCISE.starter.read_text()
PARTLY_RIGHT = RIGHT.replace("<<<grid, block>>>", "<<<grid > 1 ? 1 : grid, block>>>")
# Right on the emulator, but std::swap is for the host alone.
REJECTED = """#include <utility>
__global__ void add(const float *a, const float *b, float *c, size_t i) {
    size_t n = blockIdx.x;
    std::swap(i, n);
    c[i] = a[i] + b[i];
}
void vectorAdd(const float *a, const float *b, float *c, size_t n) { add<<<n, 1>>>(a, b, c, n); }
"""


def _bubblewrap_works():
    command = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return shutil.which("bwrap") and subprocess.run(command, capture_output=True).returncode == 0


needs_bubblewrap = unittest.skipUnless(_bubblewrap_works(), "needs a bubblewrap that can start")
needs_emulator = unittest.skipIf(
    os.environ.get("PRIMER_CUEMU") == "", "the emulator does not build on this system"
)


def scratch_folder(add_cleanup):
    folder = Path(tempfile.mkdtemp(prefix="primer grading é ")).resolve()
    add_cleanup(shutil.rmtree, folder)
    return folder


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def write_tree(root, files):
    """A name that ends in a slash is an empty folder."""
    for name, content in files.items():
        if name.endswith("/"):
            (root / name).mkdir(parents=True)
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(as_bytes(content))
    return root


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def answer_with(statements, before=""):
    """The solution, with some host code that runs first."""
    return before + RIGHT.replace("    unsigned block =", f"{statements}\n    unsigned block =")


def command(*words, root=paths.ROOT):
    return [sys.executable, str(root / "primer"), *map(str, words)]


def primer(*words, exits=0, root=paths.ROOT, env=None):
    """Returns stdout and stderr together."""
    done = subprocess.run(
        command(*words, root=root),
        env={**os.environ, "PRIMER_EXERCISES": "", **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=800,
    )
    assert done.returncode == exits, f"exit code {done.returncode}:\n{done.stdout}"
    return done.stdout


def read_grades(out):
    with (out / "grades.csv").open(newline="", encoding="utf-8") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
