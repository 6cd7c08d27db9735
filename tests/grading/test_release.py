"""An exercise and a results folder that the first release wrote."""

import shutil
import unittest

import scan_answers
from grading_support import (
    needs_bubblewrap,
    needs_emulator,
    primer,
    read_grades,
    scratch_folder,
    write_tree,
)


@needs_bubblewrap
@needs_emulator
class FirstRelease(unittest.TestCase):
    def setUp(self):
        self.scratch = scratch_folder(self.addCleanup)
        self.course = scan_answers.FOLDER.parent
        self.out = shutil.copytree(self.course / "results", self.scratch / "results")
        self.old = read_grades(self.out)

    def grade(self, files, *words, **options):
        download = write_tree(scratch_folder(self.addCleanup), files)
        return primer("grade", download, *words, "--out", self.out, **options)

    def test_a_regrade_changes_only_the_score_that_was_wrong(self):
        self.assertIn("Add --exercises", self.grade(scan_answers.RELEASE_CLASS, exits=2))
        self.assertEqual(read_grades(self.out), self.old)
        said = self.grade(scan_answers.RELEASE_CLASS, "--exercises", self.course)
        self.assertRegex(said, r"this run:\n  studentc: 0 of 105 -> 100 of 105 \(.*\nGraded 4")
        self.assertIn('"No mistake" in place of "Computed on the host"', said)
        self.old["studentc"] |= {"total": "100", "scan": "100", "mistakes": ""}
        for student, row in read_grades(self.out).items():
            self.assertEqual({name: row[name] for name in self.old[student]}, self.old[student])
        self.assertEqual(list(self.out.rglob("*edited*")), [])

    def test_a_late_student_is_added_to_rows_whose_answers_were_never_kept(self):
        feedback = (self.out / "feedback/studentb.txt").read_text()
        late = {"studente_LATE_105_9005_scan.cu": scan_answers.ONLY_COPIES}
        self.grade(late, "--exercises", self.course)
        rows = read_grades(self.out)
        self.assertEqual([row["total"] for row in rows.values()], ["100", "20", "0", "0", "20"])
        self.assertEqual([row["late"] for row in rows.values()], ["", "yes", "", "", "yes"])
        now = (self.out / "feedback/studentb.txt").read_text()
        self.assertEqual(now.replace("Handed in late.\n\n", "", 1), feedback)
        for student, old in self.old.items():
            self.assertEqual({name: rows[student][name] for name in old}, old)
