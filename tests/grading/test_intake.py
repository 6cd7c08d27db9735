"""Finding the students in a download, and the answers among their files."""

import os
import unicodedata
import zipfile

from grading_support import EXERCISE, RIGHT, STARTER, zipped
from intake_support import Intake

from primer.errors import UsageError
from primer.grading.intake import matching

OTHER = RIGHT + "// second attempt\n"


class Downloads(Intake):
    def assert_in_every_form(self, files, expected):
        wrapped = {f"Homework 1/{name}": content for name, content in files.items()}
        finder = {**wrapped, "__MACOSX/Homework 1/._x": b"\0", ".DS_Store": b"\0"}
        windows = {name.replace("/", "\\"): content for name, content in files.items()}
        forms = {
            "folder": self.folder(files),
            "zip": self.archive(zipped(files)),
            "zip of the folder, by Finder": self.archive(zipped(finder)),
            "zip with backslashes": self.archive(zipped(windows)),
            "folder in a folder": self.folder(wrapped),
            "zip in a folder": self.folder({"submissions.zip": zipped(files)}),
        }
        for form, download in forms.items():
            with self.subTest(form):
                self.assertEqual(self.points(download), expected)

    def test_a_folder_for_each_student(self):
        files = {
            "ada/vector_add.cu": RIGHT,
            "Zoë Ñandú/hw/1/vector_add.cu": RIGHT,
            "李雷/vector_add.cu": OTHER,
            "nothing/": b"",
            "zipper.zip": zipped({"vector_add.cu": RIGHT}),
            "team_2024_01_b/vector_add.cu": RIGHT,
            "roster.csv": "name\n",
        }
        expected = {"ada": 10, "Zoë Ñandú": 10, "李雷": 4, "nothing": 0, "zipper": 10}
        self.assert_in_every_form(files, {**expected, "team_2024_01_b": 10})
        self.assertEqual(self.download.strays, ["roster.csv"])

    def test_canvas(self):
        files = {
            "doejane_101_9001_vector_add.cu": RIGHT,
            "doejane_101_9002_report_1_2_final.pdf": b"%PDF",
            "doejane_102_9003_vector_add-2.cu": OTHER,
            "o'neilsam_LATE_103_9004_Vector_Add.cu-1.txt": RIGHT,
            "de_la_cruzana_104_9005_hw.zip": zipped({"hw/vector_add.cu": RIGHT}),
            "typist_105_text.html": "<p>my code</p>",
            "_106_9006_vector_add.cu": RIGHT,
            "LATE_107_9007_vector_add.cu": RIGHT,
        }
        expected = {"doejane (101)": 10, "doejane (102)": 4, "o'neilsam": 10, "de_la_cruzana": 10}
        self.assert_in_every_form(files, {**expected, "typist": 0, "106": 10, "107": 10})
        self.assertEqual([n for n, c in self.choices().items() if c.late], ["107", "o'neilsam"])

    def test_moodle(self):
        files = {
            "Jane Doe_11_assignsubmission_file/vector_add.cu": RIGHT,
            "Jane Doe_11_assignsubmission_onlinetext/onlinetext.html": "hello",
            "José Ng_12_assignsubmission_file_/a/VECTOR_ADD.CU": RIGHT,
            "Flat Name_13_assignsubmission_file_vector_add (1).cu": RIGHT,
            "Empty_14_assignsubmission_file/": b"",
            unicodedata.normalize("NFD", "Zoë_15_assignsubmission_file/vector_add.cu"): OTHER,
        }
        expected = {"Jane Doe": 10, "José Ng": 10, "Flat Name": 10, "Empty": 0, "Zoë": 4}
        self.assert_in_every_form(files, expected)

    def test_a_class_of_one_is_not_taken_for_a_wrapper(self):
        files = {"ada/one/vector_add.cu": RIGHT, "ada/two/box_blur.cu": ""}
        self.assertEqual(self.points(self.folder(files)), {"ada": 10})
        wrapped = zipped({"class/ada/vector_add.cu": RIGHT})
        self.assertEqual(self.points(self.archive(wrapped, "class.zip")), {"ada": 10})

    def test_names_in_other_encodings(self):
        unflagged = zipped({"Zo??/vector_add.cu": RIGHT}).replace(b"Zo??", "Zoë".encode())
        self.assertEqual(self.points(self.archive(unflagged)), {"Zoë": 10})
        legacy = {os.fsdecode(b"Zo\xeb/vector_add.cu"): RIGHT, "Zoë/vector_add.cu": RIGHT}
        self.assertEqual(self.points(self.folder(legacy)), {"Zoë": 10, "Zo\\xeb": 10})

    def test_what_is_no_download(self):
        for download, message in [
            (self.scratch / "absent", "no folder or file"),
            (self.folder({}), "no submissions"),
            (self.archive(b"not a zip"), "cannot be read"),
            (self.archive(zipped({"a/b.cu": RIGHT})[:-30]), "cannot be read"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(UsageError, message):
                self.marks(download)

    def test_damage_to_the_download_is_not_the_students_zero(self):
        files = {"ada/vector_add.cu": OTHER, "bob/vector_add.cu": RIGHT}
        damaged = zipped(files, zipfile.ZIP_STORED).replace(b"second attempt", b"second attemqt")
        self.assertEqual(self.points(self.archive(damaged)), {"ada": None, "bob": 10})


class Answers(Intake):
    def test_untidy_names(self):
        for name in (
            *("vector_add (1).cu", "vector_add(2).cu", "vector_add-1.cu", "vector_add.cu.txt"),
            *("Vector_Add.CU", "vector_add-1 (2).cu.TXT", "vector_add.cu (1).txt", "vectorAdd.cu"),
            *("vector_add copy 2.cu", "vector_add - Copy.cu", "Copy of vector_add.cu"),
            *("vector_add.cu.cu", "vector add.cu", "vector-add.cu", "ｖｅｃｔｏｒ_add.cu"),
            "Übung/深い/vector_add.cu",
        ):
            with self.subTest(name):
                mark = self.mark({name: RIGHT, "__MACOSX/._vector_add.cu": b"\0\5\x16\7"})
                self.assertEqual((mark.points, mark.status), (10, "ok"))

    def test_untidy_contents(self):
        windows = RIGHT.replace("\n", "\r\n")
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                self.assertEqual(self.mark({"vector_add.cu": windows.encode(encoding)}).points, 10)

    def test_similar_exercises_stay_apart(self):
        names = ("sum", "sum_2", "block_sum")
        for file, expected in {
            "sum_2.cu": ("sum_2", True),
            "sum (2).cu": ("sum", True),
            "block_sum-1.cu": ("block_sum", True),
            "ada_block_sum.cu": ("block_sum", False),
            "summary.cu": None,
            "sum_output.txt": None,
            "sum.png": None,
            "sum": None,
            ".sum.cu.swp": None,
        }.items():
            self.assertEqual(matching.exercise_of(file, names), expected, file)

    def test_copies_of_one_text_are_one_answer(self):
        mark = self.mark({"vector_add.cu": RIGHT, "vector_add (1).cu": RIGHT.encode("utf-16")})
        self.assertEqual((mark.points, mark.status), (10, "ok"))

    def test_two_different_files_are_both_named(self):
        mark = self.mark({"vector_add.cu": RIGHT, "old/vector_add.cu": OTHER})
        self.assertEqual((mark.points, mark.status), (4, "ambiguous"))
        self.assertIn("old/vector_add.cu earns 4, vector_add.cu earns 10", mark.remark)

    def test_too_many_guesses_are_not_checked(self):
        mark = self.mark({f"vector_add-{n}.cu": f"{RIGHT}//{n}" for n in range(40)})
        self.assertEqual((mark.points, mark.status), (0, "ambiguous"))

    def test_a_choice_made_for_the_student_is_reported(self):
        for files, named in [
            ({"vector_add.cu": STARTER, "vector_add (1).cu": RIGHT}, "rather than vector_add.cu"),
            ({"vector_add.cu": RIGHT, "vector_add_old.cu": OTHER}, "rather than vector_add_old"),
            ({"vector_add.cu": "", "hw/vector_add.cu": RIGHT}, "rather than vector_add.cu"),
            ({"ada_vector_add.cu": RIGHT}, "ada_vector_add.cu was taken for vector_add.cu"),
        ]:
            mark = self.mark(files)
            self.assertEqual((mark.points, mark.status), (10, "review"))
            self.assertIn(named, mark.remark)

    def test_a_whole_work_folder(self):
        files = {"work/vector_add.cu": RIGHT, "work/backups/vector_add.1.cu": OTHER}
        mark = self.mark({**files, "work/vector_add.png": b"\x89PNG"})
        self.assertEqual((mark.points, mark.status), (10, "ok"))

    def test_no_answer_lists_what_there_is(self):
        mark = self.mark({"homework.cu": RIGHT, "essay.pdf": b"%PDF"})
        self.assertEqual((mark.points, mark.status), (0, "missing"))
        self.assertIn("essay.pdf, homework.cu", mark.remark)

    def test_what_is_not_source_text(self):
        for content, why in [(b"%PDF-1.7", "a PDF"), (b" " * (2 << 20), "larger than 1 MiB")]:
            mark = self.mark({"vector_add.cu": content})
            self.assertEqual((mark.points, mark.status), (0, "review"))
            self.assertIn(why, mark.remark)

    def test_links_and_pipes_are_not_read(self):
        download = self.folder({"link/": b"", "pipe/": b""})
        (download / "link" / "vector_add.cu").symlink_to(EXERCISE.solution)
        (download / "whole").symlink_to(self.folder({"vector_add.cu": RIGHT}))
        os.mkfifo(download / "pipe" / "vector_add.cu")
        self.assertEqual(self.points(download), {"link": 0, "pipe": 0, "whole": 0})
        self.assertIn("is not followed", self.works["link"].refusals[0])
