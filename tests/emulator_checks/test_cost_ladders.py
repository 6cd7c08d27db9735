"""The modelled cost keeps a GPU's order over the course's ladders, and its page says how well."""

import functools
import os
import sys
import tempfile
import unittest
from pathlib import Path

from checks_support import HERE, RUNNER, SCRATCH

sys.path.append(str(HERE.parents[1] / "bench/model"))
import comparison
from accuracy import measure
from costs import Lessons, Outcome, Step


@functools.cache
def measured():
    """With the programs of the build that runs this test, where those are the emulator's."""
    if not os.environ.get("PRIMER_CUEMU") or RUNNER:
        raise unittest.SkipTest("needs the emulator, built for this processor")
    if os.environ.get("PRIMER_TEST_BACKEND") == "emulator":
        return measure(Lessons(Path(os.environ["PRIMER_TEST_BIN"]), None))
    return measure(Lessons(Path(tempfile.mkdtemp(dir=SCRATCH)), Path(os.environ["PRIMER_CUEMU"])))


class Ladders(unittest.TestCase):
    maxDiff = None

    def test_nine_in_ten_of_each_set(self):
        for name, outcomes in measured().items():
            self.assertGreater(len(comparison.pairs_of(outcomes)), 50, name)
            self.assertTrue(comparison.meets_target(outcomes), comparison.summary(measured()))

    def test_the_page_shows_it(self):
        page = comparison.PAGE.read_text("utf-8")
        self.assertIn("| Held out |", page)
        self.assertEqual(page, comparison.filled_page(measured()), "run accuracy.py --save")

    def test_ties_and_reversals_are_misses_and_close_pairs_are_not_judged(self):
        steps = [Step("", time, cost, "") for time, cost in ((1, 5), (1.4, 4), (3, 5), (9, 1))]
        outcome = Outcome(None, steps)
        self.assertEqual([p.agrees for p in outcome.pairs], [False, False, True, False, False])
        self.assertFalse(comparison.meets_target([outcome]))
