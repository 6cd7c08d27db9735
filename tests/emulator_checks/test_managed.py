"""Everything here that uses managed memory: its mistakes, and the model of page migration."""

import os
import unittest

from case_test import CaseTest
from checks_support import build, line_of, run

MODEL = "counters/model.cu"


@unittest.skipIf(
    os.environ.get("PRIMER_NO_MANAGED", "") not in ("", "0"), "PRIMER_NO_MANAGED is set"
)
class Managed(CaseTest):
    def pages(self, case):
        result = run(build(MODEL), case, COUNTERS=1)
        self.assertEqual(result.code, 0, result.stderr)
        self.report = result.report
        return result.report["pagesOnDemand"], result.report["pagesPrefetched"]

    def test_cases(self):
        self.check_all(None, managed=True)

    def test_pages_on_demand(self):
        self.assertEqual(self.pages("onDemand"), (8 + 2, 0))
        lines = self.report["kernels"][0]["lines"]
        (line,) = [line for line in lines if line["counters"]["pagesOnDemand"]]
        self.assertEqual(line["line"], line_of(MODEL, "touch"))
        self.assertEqual(line["counters"]["pagesOnDemand"], 8)

    def test_pages_prefetched(self):
        self.assertEqual(self.pages("prefetched"), (3, 10))

    def test_host_keeps_read_mostly_pages_that_the_kernel_did_not_write(self):
        self.assertEqual(self.pages("readMostly"), (2, 10))
