"""A library call is in the report as a kernel would be. test_cases.py has its mistakes."""

import unittest
from pathlib import Path

from checks_support import build, line_of, run

SOURCE = Path("correct/libraries.cu")


class Report(unittest.TestCase):
    def test_a_call_has_its_line_and_its_operands_bytes(self):
        result = run(build(SOURCE, None), "sumOfRandomNumbers")
        self.assertEqual(result.code, 0, result.stderr)
        self.assertEqual(
            [
                (each["name"], each["line"], each["bytesRead"], each["bytesWritten"])
                for each in result.report["kernels"]
            ],
            [
                ("curandGenerateUniform", line_of(SOURCE, "fills"), 0, 400),
                ("cublasSasum", line_of(SOURCE, "sums"), 200, 0),
            ],
        )
        copied = result.report["copies"]["deviceToHost"]
        self.assertEqual(copied, {"count": 2, "bytes": 8, "bytesFromKernels": 8})

    def test_calls_are_skipped_with_the_kernels(self):
        result = run(build(SOURCE, None), "sumOfRandomNumbers", SKIP_KERNELS=1)
        self.assertIn("sum > 0 does not hold", result.stderr)
