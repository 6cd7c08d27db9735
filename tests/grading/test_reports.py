"""The CSV, the feedback files, the overview and the folder that holds them."""

import contextlib
import csv
import io
import json
import unittest
from html.parser import HTMLParser
from pathlib import PurePosixPath
from urllib.parse import unquote

from grading_support import EXERCISE, scratch_folder, write_tree

from primer.errors import PrimerError
from primer.grading import overview, reports, store
from primer.grading.model import Grade, Mark, Task, Verdict, parse_tasks
from primer.grading.paperwork.similarity import Likeness

TASK = Task(EXERCISE, 5)
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'


def grade(student, score, *mistakes, status="ok", remark="", feedback=""):
    mark = Mark(TASK, status, Verdict(score, feedback, mistakes), "vector_add.cu", remark)
    return Grade(student, "", (mark,))


class Page(HTMLParser):
    def __init__(self, grades, strays=(), about="", similar=()):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(overview.page(grades, [TASK], similar, strays, about))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.text += f"{data}|"


class Csv(unittest.TestCase):
    def rows(self, grades, delimiter=","):
        written = reports.grades_csv(grades, [TASK], [], 7)
        return list(csv.reader(io.StringIO(written), delimiter=delimiter))

    def test_columns(self):
        header, partly, failed = self.rows([grade("a", 1 / 3), grade("b", None, status="error")])
        self.assertEqual(header[:5], ["student", "total", "max", "vector_add", "status"])
        self.assertEqual(
            partly[:12],
            ["a", "1.67", "5", "1.67", "ok", "", "", "", "", "feedback/a.txt", "7", "1"],
        )
        self.assertEqual(failed[:5], ["b", "", "5", "", "error"])

    def test_no_cell_is_a_formula(self):
        names = [
            "=1+1",
            "+1",
            "-1",
            "@SUM(A1)",
            "\t=1",
            "\r=1",
            " =1",
            "＝1",
            "a;=1",
            'a";=1',
            "a\n=1",
        ]
        grades = [grade(name, 1, name, remark=name) for name in names]
        for delimiter in ",;\t":
            rows = self.rows(grades, delimiter)
            self.assertEqual(len(rows), len(names) + 1)
            for cell in (cell for row in rows for cell in row):
                self.assertNotRegex(cell, r"^\s*[-=+@＝]")

    def test_ordinary_names_are_untouched(self):
        names = ["O'Neil, Sam", "Anne-Marie", 'Jo "Jay" Ng', "李雷"]
        self.assertEqual([row[0] for row in self.rows([grade(n, 1) for n in names])[1:]], names)


class Feedback(unittest.TestCase):
    def test_file_names_are_safe_and_distinct(self):
        names = ["ada", "Ada", "../ada", "..", "a/b", "a\\b", "CON", "é" * 300, "é" * 301, "ada_2"]
        files = reports.feedback_files([grade(name, 1) for name in names]).values()
        self.assertEqual(len({file.casefold() for file in files}), len(names))
        for file in map(PurePosixPath, files):
            self.assertEqual(str(file.parent), "feedback")
            self.assertRegex(file.name, r"^(?!CON\.)\w{1,160}\.txt$")
            self.assertLess(len(file.name.encode()), 200)


class Overview(unittest.TestCase):
    def test_mistakes_are_ranked_by_students(self):
        grades = [grade("a", 0, "crash"), grade("b", 0.5, "out-of-bounds", "crash")]
        grades += [grade("c", 0, "out-of-bounds"), grade("d", 0, "out-of-bounds"), grade("e", 1)]
        self.assertRegex(Page(grades).text, r"(?s)Out of bounds\|3 students.*Crashed\|2 students")

    def test_names_and_output_stay_text(self):
        hostile = grade(MARKUP, 0, MARKUP, status="review", remark=MARKUP, feedback=MARKUP)
        alike = Likeness("vector_add", "identical", {MARKUP: "grades.csv"})
        page = Page([hostile, grade("javascript:alert(3)#?", 1)], [MARKUP], MARKUP, [alike])
        self.assertFalse(page.tags & {"script", "img"})
        self.assertIn(MARKUP, page.text)
        for link in page.links:
            self.assertRegex(link, r"^(grades\.csv|feedback/[\w%-]+\.txt)$")
        self.assertIn("feedback/javascript_alert(3)#.txt", map(unquote, page.links))

    def test_a_class_without_one_score(self):
        self.assertIn("not graded", Page([grade("a", None, status="error")]).text)


class OutputFolder(unittest.TestCase):
    def setUp(self):
        self.out = scratch_folder(self.addCleanup)

    def publish(self, files):
        with store.opened(self.out) as output, contextlib.redirect_stderr(io.StringIO()):
            reports = {name: text.encode() for name, text in files.items()}
            output.publish(reports, {}, {"seed": 1}, {})

    def contents(self):
        files = [*self.out.glob("*.csv"), *self.out.glob("feedback/*")]
        return {file.name: file.read_text() for file in files}

    def test_a_regrade_replaces_ours_and_keeps_edits(self):
        self.publish({"grades.csv": "old", "feedback/a.txt": "old", "feedback/gone.txt": "old"})
        write_tree(self.out, {"grades.csv": "adjusted", "feedback/mine.md": "mine"})
        self.publish({"grades.csv": "new", "feedback/a.txt": "new"})
        kept = {"grades.edited-1.csv": "adjusted", "mine.md": "mine"}
        self.assertEqual(self.contents(), {"grades.csv": "new", "a.txt": "new", **kept})

    def test_folders_that_are_not_ours(self):
        for files, message in [
            ({"grades.csv": "someone's"}, "not from an earlier run"),
            ({"run.json": json.dumps({"version": 3, "seed": 1})}, "has version 3"),
            ({"run.json": "[1"}, "damaged"),
        ]:
            self.out = write_tree(scratch_folder(self.addCleanup), files)
            with self.assertRaisesRegex(PrimerError, message):
                self.publish({})

    def test_two_runs_at_once(self):
        with store.opened(self.out), self.assertRaisesRegex(PrimerError, "another"):
            self.publish({})

    def test_a_damaged_verdict_is_checked_again(self):
        file = self.out / "verdict.json"
        store.write_verdict(file, Verdict(0.5, "why", ("crash",)))
        self.assertEqual(store.read_verdict(file), Verdict(0.5, "why", ("crash",)))
        file.write_text("")
        self.assertIsNone(store.read_verdict(file))


class Points(unittest.TestCase):
    def test_parsing(self):
        tasks = parse_tasks(["vector_add=2.5", "box_blur"], [])
        self.assertEqual(
            [(t.name, t.points) for t in tasks], [("vector_add", 2.5), ("box_blur", 10)]
        )
        for points in ("", "0", "-1", "nan", "inf", "2,5"):
            with self.assertRaisesRegex(PrimerError, "positive number"):
                parse_tasks([f"vector_add={points}"], [])
        with self.assertRaisesRegex(PrimerError, "twice"):
            parse_tasks(["vector_add", "vector_add=1"], [])
