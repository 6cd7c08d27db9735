"""Following a hint to the letter mends the program, and old code gets its lockstep answer."""

import unittest

from case_test import cases
from checks_support import build, run


class Hints(unittest.TestCase):
    def test_a_program_that_follows_the_hint_is_right(self):
        mendable = list(cases("faulty/hints.cu", managed=False))
        self.assertGreater(len(mendable), 30)
        for source, case in mendable:
            with self.subTest(case=case):
                result = run(build(source, None), case, under=("env", "FOLLOW_HINT=1"))
                kinds = [entry["kind"] for entry in result.report["diagnostics"]]
                self.assertEqual(result.code, 0, result.stderr)
                self.assertEqual([k for k in kinds if k != "emulated-time"], [], result.stderr)

    def test_lockstep_answers_when_races_are_not_errors(self):
        program = build("faulty/hints.cu", None)
        for case in ("lastWarp", "lastWarpInGlobal", "warpScan", "warpWithoutBarrier"):
            for setting, messages in ({"TOLERATE_RACES": 1}, 1), ({"CHECKS": 0}, 0):
                with self.subTest(case=case, **setting):
                    result = run(program, case, under=("env", "CHECK_ANSWER=1"), **setting)
                    self.assertEqual(result.code, 0, result.stderr)
                    self.assertEqual(len(result.report["diagnostics"]), messages, result.stderr)

    def test_an_absent_lane_spoils_a_sum_with_or_without_checks(self):
        for checks in (0, 1):
            under = ("env", "CHECK_ANSWER=1")
            result = run(
                build("faulty/hints.cu", None), "sumAfterReturn", under=under, CHECKS=checks
            )
            self.assertEqual(result.code, 3, result.stderr)

    def test_a_time_draws_one_note(self):
        for checks in (0, 1):
            result = run(build("faulty/values.cu", None), "eventTimes", CHECKS=checks)
            self.assertEqual(result.stderr.count("note: this time"), 1, result.stderr)

    def test_nan_prints_as_on_a_gpu(self):
        result = run(build("correct/values.cu", None), "printedNan")
        self.assertEqual(result.stdout, "[nan] [     nan] x-nano\n")
