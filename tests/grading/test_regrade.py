"""Later runs into one results folder: nothing is lost, and nothing changes without a word."""

import json
import shutil

from grading_support import EXERCISE, write_tree, zipped
from rosters import CANVAS
from term_support import Term, earning


class LateWork(Term):
    def setUp(self):
        super().setUp()
        self.first = self.download({"ada": 100, "bob": 40})
        self.grade(self.first, "vector_add=100")

    def test_one_late_student_is_added(self):
        feedback = self.feedback("ada")
        shutil.rmtree(self.first / "ada")
        self.assertIn("cy: new, 70 of 100", self.grade(self.download({"cy": 70})))
        self.assert_totals({"ada": 100, "bob": 40, "cy": 70})
        self.assertEqual(self.feedback("ada"), feedback)

    def test_in_whatever_form_it_comes(self):
        folder = self.folder(
            {
                "cy/vector_add.cu": earning(10),
                "dee.zip": zipped({"vector_add.cu": earning(20)}),
                "eve_LATE_5_9005_vector_add.cu": earning(30),
            }
        )
        for path in folder.iterdir():
            self.grade(path)
        self.assert_totals({"ada": 100, "bob": 40, "cy": 10, "dee": 20, "eve": 30})

    def test_the_first_download_does_not_undo_a_resubmission(self):
        said = self.grade(self.download({"Bob": 90}))
        self.assertRegex(said, r"40 of 100 -> 90 of 100 \(vector_add: a different answer")
        self.assertIn("keeps the later vector_add.cu", self.grade(self.first))
        self.assert_totals({"ada": 100, "bob": 90})

    def test_a_download_without_the_answer_takes_nothing_away(self):
        later = self.folder({"bob/essay.pdf": "%PDF", "cy/vector_add.cu": earning(5)})
        self.assertIn("keeps the earlier one", self.grade(later))
        self.assert_totals({"ada": 100, "bob": 40, "cy": 5})

    def test_another_assignments_download_is_refused(self):
        said = self.refused(self.download({"ada": 0}, "{}/box_blur.cu"))
        self.assertIn("Choose another --out", said)

    def test_only_forget_removes_a_row(self):
        self.assertIn("Did you mean bob", self.refused("--forget", "bobb"))
        self.assertIn("bob: removed, was 40 of 100", self.grade("--forget", "bob"))
        self.assert_totals({"ada": 100})

    def test_a_kept_answer_that_was_changed_is_handed_in_again(self):
        for file in self.out.glob("answers/*/vector_add.cu"):
            file.write_text(earning(0))
        self.grade(self.first, "--seed", 5)
        self.assert_totals({"ada": 100, "bob": 40})

    def test_a_folder_that_has_lost_its_class_is_not_started_afresh(self):
        (self.out / ".class.json").unlink()
        self.assertIn("is missing", self.grade(self.download({"cy": 70}), exits=1))
        self.assert_totals({"ada": 100, "bob": 40})


class TheAssignment(Term):
    def setUp(self):
        super().setUp()
        self.course = self.scratch / "course"
        manifest = shutil.copytree(EXERCISE.folder, self.course / "vector_add") / "exercise.json"
        manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "title": "Private"}))
        self.class_ = self.download({"ada": 100, "bob": 40})
        self.grade(self.class_, "vector_add=100", "--exercises", self.course)

    def test_points_and_exercises_are_remembered(self):
        for words in ((), (self.class_,), (self.class_, "vector_add"), ("--seed", 3)):
            self.assertIn("No score has changed", self.grade(*words))
            self.assert_totals({"ada": 100, "bob": 40})
            self.assertIn("against Private", self.feedback("ada"))

    def test_a_term_may_move(self):
        moved = self.folder({})
        self.course.rename(moved / "course")
        self.assertIn("Say where it is now", self.refused())
        self.out = self.out.rename(moved / "results")
        self.grade("--seed", 3)
        self.assertIn("against Private", self.feedback("ada"))

    def test_each_change_is_told_and_logged(self):
        for words, told in [
            (["vector_add=50"], "bob: 40 of 100 -> 20 of 50 (vector_add is now worth 50, not 100)"),
            (["box_blur=5"], "bob: 20 of 50 -> 20 of 55 (box_blur was added)"),
            (["box_blur=0"], "bob: 20 of 55 -> 20 of 50 (box_blur was dropped)"),
        ]:
            self.assertIn(told, self.grade(*words))
            self.assertIn(told, (self.out / "changes.txt").read_text())
        self.assertEqual((self.out / "changes.txt").read_text().count("bob:"), 3)


class FirstReleasesFolder(Term):
    """It does not say where its exercises were, and vector_add is also one of the course's."""

    def setUp(self):
        super().setUp()
        record = {"version": 1, "seed": 1, "points": {"vector_add": 10}, "reports": {}}
        grades = "student,total,max,vector_add,status,id\ndoejane,10,10,10,ok,101\n"
        write_tree(self.out, {"run.json": json.dumps(record), "grades.csv": grades})

    def canvas(self, percents):
        return self.download(percents, "{}_9001_vector_add.cu")

    def test_an_exercise_that_scores_less_is_never_taken_for_it(self):
        failing = self.canvas({"doejane_101": 0})
        self.assertIn("Add --exercises", self.refused(failing))
        self.assertIn("the course's own is used", self.grade(self.canvas({"ngzo_103": 50})))
        self.assertIn("Add --exercises", self.refused(failing, "--roster", self.file(CANVAS)))
        self.assert_totals({"doejane": 10, "ngzo": 5})

    def test_one_that_scores_the_same_is(self):
        self.assertIn("No score has changed", self.grade(self.canvas({"doejane_101": 100})))
        self.assertNotIn("warning", self.grade(self.canvas({"doejane_101": 0})))
