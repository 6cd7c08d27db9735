"""Comparing outputs, the map of wrong cells, scores and pictures."""

import math
import struct
import unittest
import zlib
from array import array

from primer.exercises import compare, picture
from primer.exercises.model import TYPE_CODES, Case, Tolerance
from primer.exercises.problem import Output
from primer.exercises.result import CaseResult, Mistake, Result

POISON = -777


def judge(got, wanted, shape=None, element="float"):
    code = TYPE_CODES[element]
    before = array(code, [POISON] * len(got)).tobytes()
    output = Output("c", element, shape or (len(got),), before, wanted)
    return compare.compare_output(output, array(code, got).tobytes(), Tolerance())


class Values(unittest.TestCase):
    def test_rounding_passes(self):
        self.assertIsNone(judge([100.0005, 0], [100, 1e-7]))
        self.assertIsNone(judge([math.inf, 5, 9], [math.inf, None, {1, 9}]))

    def test_nothing_else_does(self):
        nan, inf = math.nan, math.inf
        for got, wanted in [
            (100.01, 100),
            (nan, 1),
            (nan, nan),
            (inf, 1e38),
            (1, inf),
            (-inf, inf),
        ]:
            self.assertEqual(judge([got], [wanted]).kind, "wrong-values", (got, wanted))

    def test_large_integers_are_exact(self):
        self.assertIsNotNone(judge([2**60 + 1], [2**60], element="long long"))

    def test_a_missing_tail_is_located(self):
        mistake = judge([1] * 768 + [POISON] * 232, [1] * 1000)
        self.assertEqual(mistake.kind, "never-written")
        self.assertIn("232 of 1000 elements, all of them in c[768..999]", mistake.feedback)

    def test_the_map_shows_which_cells(self):
        mistake = judge([1, 1, POISON, 2, 1, POISON], [1] * 6, (2, 3))
        self.assertIn("c[1][0] is 2, expected 1", mistake.feedback)
        self.assertEqual(mistake.feedback.splitlines()[-2:], ["  0 ..?", "  1 X.?"])

    def test_one_wrong_cell_shows_in_a_large_map(self):
        got = [1] * (300 * 200)
        got[-1] = 2
        rows = judge(got, [1] * len(got), (300, 200)).feedback.splitlines()[3:]
        self.assertEqual(len(rows), compare.MAP_ROWS)
        self.assertEqual(("".join(rows).count("X"), rows[-1][-1]), (1, "X"))

    def test_lines_count_but_their_order_does_not(self):
        self.assertIsNone(compare.compare_lines(["a b", "c"], "c\r\na  b \n\n"))
        self.assertIn("not expected (1", compare.compare_lines(["a"], "a\na\n").feedback)
        self.assertIn("missing (1", compare.compare_lines(["a", "a"], "a\n").feedback)


class Score(unittest.TestCase):
    def score(self, *passed):
        """The first case is one that the starter passes."""
        wrong = Mistake("wrong-values", "")
        cases = [
            CaseResult(Case({"n": i}, starter_passes=i == 0), None if ok else wrong, lost=not ok)
            for i, ok in enumerate(passed)
        ]
        return Result("x", "emulator", tuple(cases)).score

    def test_credit_is_for_what_the_starter_fails(self):
        self.assertEqual(self.score(True, True, True), 1)
        self.assertEqual(self.score(True, True, False), 0.5)
        self.assertEqual(self.score(True, False, False), 0)

    def test_breaking_what_worked_costs_a_case(self):
        self.assertEqual(self.score(False, True, True), 0.5)
        self.assertEqual(self.score(False, False, False), 0)


class Picture(unittest.TestCase):
    def test_the_png_holds_the_pixels_enlarged(self):
        data = picture.png((1, 2, 3), bytes([1, 2, 3, 4, 5, 6]))
        self.assertEqual(data[:8], b"\x89PNG\r\n\x1a\n")
        chunks, at = {}, 8
        while at < len(data):
            (size,) = struct.unpack_from(">I", data, at)
            body = data[at + 4 : at + 8 + size]
            self.assertEqual(struct.unpack_from(">I", data, at + 8 + size), (zlib.crc32(body),))
            chunks[body[:4]], at = body[4:], at + size + 12
        self.assertEqual(struct.unpack(">IIBB", chunks[b"IHDR"][:10]), (640, 320, 8, 2))
        row = b"\0" + b"\1\2\3" * 320 + b"\4\5\6" * 320
        self.assertEqual(zlib.decompress(chunks[b"IDAT"]), row * 320)
