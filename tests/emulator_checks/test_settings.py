"""The CUEMU_* settings, the report, and running in tight surroundings."""

import shutil
import subprocess
import unittest

from checks_support import RUNNER, SCRATCH, build, run

MODEL = "counters/model.cu"
PAST_THE_END = b"""\
__global__ void k(int *v) { v[1] = 0; } // \xc4\xe3\xba\xc3 \\ "GBK"\r
int main() { int *v; cudaMalloc(&v, 4); k<<<1, 1>>>(v); return cudaFree(v); }\r
"""


class Settings(unittest.TestCase):
    def test_report_counts_traffic(self):
        result = run(build(MODEL), "traffic")
        self.assertEqual((result.code, result.stdout, result.stderr), (0, "42\n", ""))
        report = result.report
        self.assertEqual((report["version"], report["exitCode"]), (1, 0))
        self.assertEqual(
            report["copies"],
            {
                "hostToDevice": {"count": 1, "bytes": 256},
                "deviceToHost": {"count": 1, "bytes": 256, "bytesFromKernels": 160},
            },
        )
        (kernel,) = report["kernels"]
        self.assertEqual([kernel[key] for key in ("bytesRead", "bytesWritten")], [160, 160])
        self.assertEqual([kernel["counters"][key] for key in ("launches", "threads")], [1, 40])

    def test_skipping_kernels(self):
        result = run(build(MODEL), "traffic", SKIP_KERNELS=1)
        self.assertEqual(result.stdout, "0\n")
        self.assertEqual(result.report["kernels"][0]["counters"]["launches"], 1)

    def test_bad_values_are_refused(self):
        for name, value in (("DEVICES", "17"), ("CHECKS", "no"), ("MAX_STEPS", "nan")):
            result = run(build(MODEL), "traffic", **{name: value})
            self.assertEqual((result.code, result.stdout), (2, ""))
            self.assertRegex(result.stderr, f"CUEMU_{name} must be a whole number.*'{value}'")

    def test_tolerated_mistakes_become_warnings(self):
        for source, case, setting, other in (
            ("faulty/threads.cu", "blockCounts", "TOLERATE_RACES", "TOLERATE_UNWRITTEN"),
            ("faulty/locals.cu", "unsetSum", "TOLERATE_UNWRITTEN", "TOLERATE_RACES"),
        ):
            result = run(build(source), case, **{setting: 1})
            (diagnostic,) = result.report["diagnostics"]
            self.assertEqual((result.code, diagnostic["severity"]), (0, "warning"))
            self.assertEqual(run(build(source), case, **{other: 1}).code, 1)

    def test_unwritable_report_fails_the_run(self):
        result = run(build(MODEL), "traffic", REPORT=SCRATCH / "missing/report.json")
        self.assertEqual(result.code, 1)
        self.assertIn("cannot write CUEMU_REPORT", result.stderr)

    def test_device_memory_is_finite(self):
        self.assertEqual(run(build(MODEL), "large").stdout, "0\n")
        self.assertEqual(run(build(MODEL), "large", MEMORY_MB=100).stdout, "2\n")

    @unittest.skipUnless(shutil.which("prlimit") and not RUNNER, "needs a native prlimit")
    def test_768_megabytes_of_address_space(self):
        result = run(build(MODEL), "large", under=["prlimit", f"--as={768 << 20}"])
        self.assertEqual((result.code, result.stdout, result.stderr), (0, "2\n", ""))


class Surroundings(unittest.TestCase):
    source = SCRATCH / "devoir é 1.cu"

    def check(self, **options):
        self.source.write_bytes(PAST_THE_END)
        result = run(build(self.source), **options)
        self.assertEqual(result.code, 1, result.stderr)
        (diagnostic,) = result.report["diagnostics"]
        self.assertEqual((diagnostic["file"], diagnostic["line"]), (str(self.source), 1))
        return diagnostic["text"]

    def test_report_is_json_whatever_the_source_holds(self):
        self.assertRegex(self.check(), r'1 \| __global__ .*\\ "GBK"\n')

    def test_checks_can_be_switched_off(self):
        self.source.write_bytes(PAST_THE_END)
        result = run(build(self.source), CHECKS=0)
        self.assertEqual((result.code, result.stderr), (0, ""))

    def test_lines_are_found_without_proc_or_any_other_program(self):
        sandbox = ["bwrap", "--ro-bind", "/", "/", "--bind", SCRATCH, SCRATCH]
        sandbox += ["--tmpfs", "/proc", "--tmpfs", "/usr/bin"]
        if RUNNER or not shutil.which("bwrap"):
            self.skipTest("needs a native bwrap")
        if subprocess.run([*sandbox[:4], "true"], capture_output=True, check=False).returncode:
            self.skipTest("bwrap is not allowed here")
        self.check(under=sandbox)
