"""Answers that are alike are listed for a person, and cost nobody anything."""

import collections
import importlib.util
import sys
import unittest
from unittest import mock

import scan_answers
from grading_support import STARTER
from scan_answers import RIGHT
from term_support import Term

from primer.exercises import catalog

needs_copydetect = unittest.skipUnless(importlib.util.find_spec("copydetect"), "needs copydetect")
DISGUISED = "// All my own work.\n" + scan_answers.RENAMED.replace(
    "    size_t blocks =", "    if (n == 0) return;\n    size_t blocks ="
)


class Similarity(Term):
    def groups(self, answers, exercise=scan_answers.FOLDER, *words):
        name = catalog.find(str(exercise)).file_name
        files = {f"{student}/{name}": text for student, text in answers.items()}
        self.said = self.grade(self.folder(files), exercise, *words)
        found = collections.defaultdict(set)
        for group, _, how, student, file in self.rows("similar.csv")[1:]:
            self.assertEqual((self.out / file).read_text(), answers[student])
            found[group, how].add(student)
        return [(how, students) for (_, how), students in found.items()]

    def test_copies_are_found_without_the_optional_checker(self):
        answers = {"ada": RIGHT, "bob": scan_answers.RENAMED, "cy": scan_answers.WASTEFUL}
        answers["dee"] = f"/* mine */ {scan_answers.WASTEFUL}"
        with mock.patch.dict(sys.modules, copydetect=None):
            groups = self.groups(answers)
        self.assertCountEqual(
            groups, [("same but for names", {"ada", "bob"}), ("identical", {"cy", "dee"})]
        )
        self.assertIn("pip install copydetect", self.said)
        self.assertEqual(self.column("similar")["ada"], "bob")
        self.assertEqual(set(self.column("total").values()), {"10"})
        self.assertNotIn("bob", self.feedback("ada"))

    @needs_copydetect
    def test_a_disguised_copy(self):
        own = catalog.find("dot_product").solution.read_text()
        ((how, students),) = self.groups({"ada": RIGHT, "bob": DISGUISED, "cy": own})
        self.assertEqual(students, {"ada", "bob"})
        self.assertRegex(how, r"[89]\d% the same")

    @needs_copydetect
    def test_the_starter_is_discounted(self):
        answers = {
            "ada": STARTER,
            "bob": STARTER,
            "cy": f"{STARTER}int a;",
            "dee": f"{STARTER}f();",
        }
        self.assertEqual(self.groups(answers, "vector_add"), [])

    def test_a_team_may_hand_in_one_answer(self):
        roster = self.file("name,team\nada,A\nbob,A\n")
        answers = {"ada": RIGHT, "bob": RIGHT}
        self.assertEqual(self.groups(answers, scan_answers.FOLDER, "--roster", roster), [])
