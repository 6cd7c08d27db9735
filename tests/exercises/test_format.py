"""The files of an exercise: what is accepted, and what its author is told when one is wrong."""

import random
import unittest

from exercise_support import InScratchFolder

from primer.errors import PrimerError, UsageError
from primer.exercises import (
    answers,
    catalog,
    expression,
    manifest,
    problem,
    proof,
    source,
    supplied,
)


class Manifest(InScratchFolder):
    def test_each_fault_is_named(self):
        faults = [
            ({"version": 2}, "has version 2"),
            ({"version": None}, '"version" is missing'),
            ({"hint": []}, 'the field "hint"'),
            ({"title": 5}, '"title" must be a string'),
            ({"kind": "quiz"}, '"kind" must be one of'),
            ({"kind": "optimise", "targets": None}, 'needs "targets"'),
            ({"function": "vectorAdd"}, '"function" must read like'),
            ({"function": "void f(half *a)"}, 'the type "half"'),
            ({"arrays": {"a": "gpu in [n]"}}, '"arrays" must describe a'),
            ({"cases": []}, "at least one case"),
            ({"cases": [{"n": 1, "starterPasses": True}]}, "at least one case"),
            ({"cases": [{"n": 1}, {"n": 1}]}, "twice"),
            ({"cases": [{"n": [1]}]}, "numbers or strings"),
            ({"cases": [{"n": 1, "weight": 0}]}, '"weight" must be above 0'),
            ({"cases": [{"n": 1, "hidden": "yes"}]}, '"hidden" must be true or false'),
            ({"cases": [{"n": 1, "hidden": True}]}, "neither hidden"),
            ({"cases": [{"n": 1, "hidden": True, "visibility": "visible"}]}, "contradicts"),
            ({"cases": [{"n": 1, "visibility": "later"}]}, "after_due_date"),
            ({"cases": [{"n": 1, "run": "cpu"}]}, '"run" must be one of'),
            ({"speed": {"share": 0.3, "tiers": []}}, 'at least one of "tiers"'),
            ({"speed": {"share": 30, "tiers": [{"time": 2}]}}, "at most 1"),
            ({"speed": {"share": 0.3, "tiers": [{"weight": 2}]}}, '"cost", "require" or "time"'),
            ({"files": ["../secret"]}, "names no file"),
            ({"targets": [{"require": "atomics", "advice": ""}]}, "one comparison"),
            ({"tolerance": {"absolute": float("nan")}}, "finite"),
            ({"picture": "c"}, '"picture" must name'),
        ]
        for changes, message in faults:
            with self.subTest(message), self.assertRaises(PrimerError) as raised:
                self.load_copy("vector_add", **changes)
            self.assertIn(message, str(raised.exception))
            self.assertIn("exercise.json", str(raised.exception))

    def test_broken_json_gives_its_line(self):
        folder = self.copy_of("vector_add")
        (folder / "exercise.json").write_text('{\n"version": 1,\n}')
        with self.assertRaisesRegex(PrimerError, r"exercise.json:[23]: not valid JSON"):
            manifest.load(folder)

    def test_unknown_files_are_secret(self):
        exercise = self.load_copy("vector_add")
        (exercise.folder / "solution.old.cu").write_text("")
        names = {file.name for file in supplied.for_checker(exercise, hidden=True)}
        self.assertEqual(names, {"exercise.json", "reference.py", "starter.cu"})


class Catalog(InScratchFolder):
    def test_the_core_course_has_every_kind_in_order(self):
        core = [exercise for exercise in catalog.load_all() if exercise.chapter < "08"]
        self.assertGreaterEqual(len(core), 21)
        self.assertEqual({exercise.kind for exercise in core}, set(manifest.KINDS))
        self.assertEqual(core, sorted(core, key=lambda e: (e.chapter, e.order)))
        self.assertEqual(len({exercise.chapter for exercise in core}), 7)

    def test_no_exercise_of_the_course_hides_another(self):
        manifests = list(catalog.paths.ROOT.glob("[0-9][0-9]_*/exercises/*/exercise.json"))
        self.assertEqual(len(catalog.load_all()), len(manifests))

    def test_an_outside_exercise_replaces_ours(self):
        outside = [self.copy_of("vector_add", title="Private").parent]
        self.assertEqual(catalog.find("vector_add", outside).title, "Private")
        titles = [e.title for e in catalog.load_all(outside) if e.name == "vector_add"]
        self.assertEqual(titles, ["Private"])

    def test_names_as_students_type_them(self):
        for name in ("vector-add", "Vector_Add.cu", "work/vector_add.cu"):
            self.assertEqual(catalog.find(name).name, "vector_add")
        with self.assertRaisesRegex(UsageError, "Did you mean vector_add"):
            catalog.find("vectoradd")
        with self.assertRaisesRegex(UsageError, "holds no exercise"):
            catalog.load_all([self.scratch])


class Reference(InScratchFolder):
    def test_inputs_follow_the_seed(self):
        exercise = catalog.find("vector_add")
        first, again, other = (problem.prepare(exercise, exercise.cases[1], s) for s in (1, 1, 2))
        self.assertEqual(first.payload, again.payload)
        self.assertNotEqual(first.payload, other.payload)

    def test_each_fault_is_named(self):
        inputs = "def inputs(n):\n    return {'a': [1] * n, 'b': [1] * n}\n"
        faults = [
            (inputs, "must define expected"),
            (inputs + "def expected(n):\n    return 1 / 0", "reference.py:4: .*ZeroDivisionError"),
            (inputs + "def expected(n):\n    return {}", 'nothing for "c"'),
            (inputs + "def expected(n):\n    return {'c': [1]}", "1 elements for c, not 33"),
            (inputs + "def expected(n):\n    return {'c': [[1]] * n}", "flat list"),
            (inputs + "def expected(n):\n    return {'c': [None] * n}", "any answer would pass"),
            (inputs + "def expected(a):\n    return {'c': a, 'd': a}", "d, which is not an output"),
            ("def expected(n):\n    return {}", "nor inputs.. gives a"),
        ]
        for text, message in faults:
            exercise = self.load_copy("vector_add")
            exercise.reference.write_text(text)
            with self.subTest(message), self.assertRaisesRegex(PrimerError, message):
                problem.prepare(exercise, exercise.cases[1], 1)


class Answers(InScratchFolder):
    def load(self, text):
        exercise = self.load_copy("vector_add")
        exercise.answers.write_text(text)
        return answers.load(exercise)

    def test_an_edit_spans_lines_and_comments(self):
        (answer,) = self.load("version 1\nwrong (crash): x\n- if (i < n) c[i] =\n+ c[0] =\n")
        self.assertEqual((answer.right, answer.kind), (False, "crash"))
        self.assertIn("c[0] = a[i] + b[i];", answer.text)

    def test_each_fault_is_named(self):
        for text, message in [
            ("version 2\n", "must begin `version 1`"),
            ("version 1\nright: x\n- absent\n+ y\n", ":2: .*not 0 times"),
            ("version 1\nright: x\n- float\n+ y\n", "not 6 times"),
            ("version 1\nright: x\n- i < n\n", "then `.` lines"),
            ("version 1\nright: x\n- i < n\n+ i<n\n", "change nothing"),
            ("version 1\nmaybe: x\n", ":2: expected"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(PrimerError, message):
                self.load(text)


class Drift(unittest.TestCase):
    SOLUTION = "// Task\nbefore;\n// BEGIN ANSWER\nanswer;\n// END ANSWER\nafter;\n"

    def test_anything_may_stand_in_for_the_answer(self):
        for middle in ("", "// TODO\n", "after;\nbug;\n"):
            self.assertIsNone(proof.drift(f"// Task\nbefore;\n{middle}after;\n", self.SOLUTION))

    def test_any_other_difference_is_drift(self):
        for starter in (
            "// Other task\nbefore;\nafter;\n",
            "// Task\nextra;\nbefore;\nafter;\n",
            "// Task\nbefore;\n",
            "// Task\nbefore;\nafter;\nextra;\n",
            self.SOLUTION,
        ):
            self.assertIsNotNone(proof.drift(starter, self.SOLUTION), starter)
        self.assertIn("must mark", proof.drift("// Task\n", "// Task\n"))


class Expressions(unittest.TestCase):
    def test_arithmetic(self):
        self.assertEqual(expression.evaluate("2 * ceil(n / 32) + min(n, 4) % 3", {"n": 33}), 5)

    def test_nothing_else(self):
        for text in ("open('x')", "n.real", "n ** 9", "1 < n < 2", "n / 0", "m", "1 +"):
            with self.subTest(text), self.assertRaises(expression.ExpressionError):
                expression.evaluate(text, {"n": 1})


class Source(unittest.TestCase):
    TEXT = "// größe\nint x;\n\nint y;\n"

    def test_every_way_of_saving_reads_the_same(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"):
            for ending in ("\n", "\r\n", "\r", "\r\r\n"):
                data = self.TEXT.replace("\n", ending).encode(encoding)
                self.assertEqual(source.decode(data), self.TEXT, (encoding, ending))

    def test_a_legacy_comment_leaves_the_code_alone(self):
        # The last of these ends in the byte of a backslash, which would join two lines.
        for comment, encoding in (("größe", "cp1252"), ("线程", "gbk"), ("表", "shift_jis")):
            text = source.decode(f"// {comment}\nint x;\n".encode(encoding))
            self.assertEqual(source.tokens(text), ["int", "x", ";"])
            self.assertNotIn("\\\n", text)

    def test_other_files_are_named(self):
        for data, message in [
            (b"PK\x03\x04..", "Word"),
            (b"{\\rtf1 int x;}", "RTF"),
            (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03", "binary"),
            (b" " * (source.SIZE_LIMIT + 1), "larger than"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(source.NotSourceError, message):
                source.decode(data)

    def test_any_bytes_give_clean_text_or_a_refusal(self):
        rng = random.Random(1)
        pieces = [b"\xff\xfe", b"\xfe\xff", b"\0", b"\r", b"\n", b"a", b"\xd8", b"\\", b'"', b"/*"]
        for _ in range(2000):
            try:
                text = source.decode(b"".join(rng.choices(pieces, k=rng.randrange(12))))
            except source.NotSourceError:
                continue
            self.assertFalse({0, 13} & set(text.encode()))
