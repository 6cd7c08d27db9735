"""The counters' model: against counts that follow from its rules."""

import re
import unittest
from collections import Counter

from checks_support import build, line_of, run

MODEL = "counters/model.cu"
OF_COST = re.compile(r"instructions|cost|.*Cost")


class Model(unittest.TestCase):
    def count(self, case):
        self.result = run(build(MODEL), case, COUNTERS=1)
        self.assertEqual(self.result.code, 0, self.result.stderr)

    def at(self, marker):
        """The line's counters that are not zero, without those of the cost."""
        lines = self.result.report["kernels"][0]["lines"]
        counters = next(each for each in lines if each["line"] == line_of(MODEL, marker))[
            "counters"
        ]
        return {
            name: count for name, count in counters.items() if count and not OF_COST.match(name)
        }

    def test_branches_barriers_and_atomics(self):
        self.count("branches")
        self.assertEqual(self.at("alternating"), {"branches": 2, "divergentBranches": 2})
        self.assertEqual(self.at("whole warps"), {"branches": 2})
        self.assertEqual(self.at("barrier"), {"barriers": 1})
        self.assertEqual(self.at("atomic"), {"atomics": 64})

    def test_shared_atomics_meet_in_banks(self):
        self.count("sharedAtomics")
        every = {"atomics": 32, "sharedAtomics": 32}
        self.assertEqual(self.at("a bank each"), every)
        self.assertEqual(self.at("four to a bank"), every | {"atomicConflicts": 3})

    def test_printed_as_a_model(self):
        self.count("branches")
        self.assertIn("a model of a GPU, not a measurement", self.result.stderr)
        self.assertIn("kernel branching: 1 launch, 64 threads", self.result.stderr)
        line = line_of(MODEL, "alternating")
        self.assertIn(f"{MODEL}:{line}: 2 of 2 branches divergent\n", self.result.stderr)

    def test_two_calls_of_one_function(self):
        self.count("calls")
        self.assertEqual(self.at("called twice"), {"globalRequests": 2, "globalSectors": 6})

    def test_loop_longer_than_a_trace(self):
        self.count("longLoop")
        self.assertEqual(self.at("every round"), {"globalRequests": 50000, "globalSectors": 200000})

    def test_strides_and_widths(self):
        result = run(build("counters/patterns.cu"))
        rows = {name: counts for name, *counts in map(str.split, result.stdout.splitlines())}
        for name, width in (("char", 1), ("float", 4), ("double", 8), ("float4", 16)):
            for stride in (2, 3, 8, 32):
                addresses = [lane * stride * width for lane in range(32)]
                sectors = len({address // 32 for address in addresses}) + width  # And the store's.
                self.assertEqual(rows[f"global.{name}.stride{stride}"][:2], ["2", str(sectors)])
                conflicts, lanes = 0, min(32, 128 // width)
                for first in range(0, 32, lanes):
                    words = {address // 4 for address in addresses[first : first + lanes]}
                    conflicts += max(Counter(word % 32 for word in words).values()) - 1
                self.assertEqual(rows[f"sharedLoad.{name}.stride{stride}"][3], str(conflicts))
        self.assertEqual((rows["transpose"][3], rows["transposePadded"][3]), (str(32 * 31), "0"))
