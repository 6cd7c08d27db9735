"""bench/emulator works, at sizes that time nothing, and its page shows its record."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from cores_support import CUEMU, ROOT, SCRATCH, build, run

sys.path.append(str(ROOT / "bench/emulator"))
import tables
from parts import KERNELS
from record import Part, Record, Setting, Timing, load

PAGE, RECORD = "emulator-speed.md", "emulator-speed.json"
# Compiles as cuemu does, but each kernel of vadd.cu subtracts.
WRONG_CUEMU = """#!/bin/sh
sed '0,/a.i. + b.i./s//a[i] - b[i]/' "$1" > "$3.cu"
exec "{cuemu}" -I"$(dirname "$1")" "$3.cu" -o "$3"
"""


class Benchmark(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.docs = Path(tempfile.mkdtemp(dir=SCRATCH))
        shutil.copy(ROOT / "docs" / PAGE, self.docs)

    def measure(self, code, *arguments, release=CUEMU):
        command = [sys.executable, ROOT / "bench/emulator/measure.py", "--tiny", "--save"]
        command += ["--cuemu", CUEMU, "--release", release, "--docs", self.docs, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, code, done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stderr

    def test_every_workload_equals_its_reference(self):
        for name, (_, size) in KERNELS.items():
            with self.subTest(name):
                program = build(ROOT / f"bench/emulator/workloads/{name}.cu")
                kernels, loops = run(program, size), run(program, size, "reference")
                self.assertEqual((kernels.code, kernels.stderr), (0, ""))
                self.assertRegex(kernels.stdout, r"^checksum [1-9]")
                self.assertEqual(kernels.stdout.split()[1], loops.stdout.split()[1])

    def test_parts_add_up_to_a_record_and_fill_the_page(self):
        self.measure(0, "--only", "scan", "host_matmul", "--parts", "kernels", "host", "growth")
        self.measure(0, "--only", "matmul", "small", "--parts", "homework", "edit")
        parts = set(load(self.docs / RECORD).parts)
        self.assertEqual(parts, {"kernels", "host", "growth", "homework", "edit"})
        page = (self.docs / PAGE).read_text("utf-8")
        self.assertRegex(page, r"\| `scan` \| 3,008 \| [\d.]+ s \|")
        self.assertEqual(page.count(tables.NOT_RECORDED), 2)  # PoCL, and the memory of large data.

    def test_pocl_gets_the_same_result(self):
        if not Path("/etc/OpenCL/vendors/pocl.icd").exists():
            self.skipTest("needs PoCL")
        self.measure(0, "--only", "scan", "--parts", "pocl")
        self.assertGreater(load(self.docs / RECORD).parts["pocl"].timings[0].kernel_seconds, 0)

    def test_a_wrong_result_is_never_timed(self):
        wrong = self.docs / "cuemu"
        wrong.write_text(WRONG_CUEMU.format(cuemu=CUEMU))
        wrong.chmod(0o755)
        self.assertIn("wrong result", self.measure(1, "--only", "vadd", release=wrong))
        self.assertFalse((self.docs / RECORD).exists())

    def test_a_record_of_another_version_is_left_alone(self):
        (self.docs / RECORD).write_text('{"version": 2}')
        self.assertIn("has version 2", self.measure(1))
        self.assertEqual(json.loads((self.docs / RECORD).read_text()), {"version": 2})

    def test_targets_are_geometric_means_and_a_miss_is_shown(self):
        timings = []
        for name, gain in (("a", 2), ("b", 6.125)):
            for checks in (True, False):
                times = {Setting("release", checks): gain, Setting("current", checks): 1}
                times[Setting("current", checks, 2)] = 0.5
                timings += [Timing(name, 1, each, 1, time, time) for each, time in times.items()]
        text = tables.blocks(Record("", {"kernels": Part("", timings)}))["targets"]
        self.assertIn("one core, checks on | 3.50× | at least 3× | met", text)
        self.assertIn("one core, checks off | 3.50× | at least 4× | **missed**", text)
        self.assertIn("two cores, checks on | 2.00× | at least 1.7× | met", text)

    def test_the_manual_shows_its_record(self):
        page = (ROOT / "docs" / PAGE).read_text("utf-8")
        self.assertEqual(page, tables.fill(page, load(ROOT / "docs" / RECORD)))
