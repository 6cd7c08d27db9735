"""Every chapter has the same form, so that a reader always finds things in the same place."""

import itertools
import json
import re
import unittest

from pages import LESSONS, ROOT, links


def section(lesson, heading):
    return lesson.read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]


class Lessons(unittest.TestCase):
    def test_title_and_closing_sections(self):
        for lesson in LESSONS:
            with self.subTest(lesson):
                text = lesson.read_text("utf-8")
                self.assertRegex(text, rf"\A# {lesson.parent.name[:2]} [A-Z]")
                closing = ["Predict, then run", "Usual mistakes", "Exercises"]
                self.assertEqual(re.findall(r"(?m)^## (.*)", text)[-3:], closing)

    def test_every_prediction_has_an_answer(self):
        for lesson in LESSONS:
            with self.subTest(lesson):
                parts = section(lesson, "Predict, then run").split("<summary>Answers</summary>")
                asked, answered = (re.findall(r"(?m)^\d+\. ", part) for part in parts)
                self.assertTrue(asked)
                self.assertEqual(asked, answered)

    def test_the_exercise_table_is_that_of_the_manifests(self):
        for lesson in LESSONS:
            with self.subTest(lesson):
                rows = []
                for file in lesson.parent.glob("exercises/*/exercise.json"):
                    found = json.loads(file.read_text("utf-8"))
                    rows.append(f"| `{file.parent.name}` | {found['kind']} | {found['title']} |")
                listed = re.findall(r"(?m)^\| `.*", section(lesson, "Exercises"))
                self.assertCountEqual(listed, rows)

    def test_neighbours_link_to_each_other(self):
        for first, second in itertools.pairwise(LESSONS):
            self.assertEqual(links(first)[-1], f"../{second.parent.name}/README.md")
            self.assertIn(f"../{first.parent.name}/README.md", links(second)[-2:])

    def test_the_readme_and_the_syllabus_list_the_folders_in_their_parts(self):
        parts = {"The core course": 1, "The hardware": 8, "Parallel patterns": 15}
        parts |= {"The ecosystem": 20, "Machine learning": 23}
        for page in ("README.md", "docs/syllabus.md"):
            listed = []
            for text in re.split(r"(?m)^#+ ", (ROOT / page).read_text("utf-8")):
                for number, folder in re.findall(r"(?m)^\| \[(\d\d) .*?(\d\d_\w+)/README", text):
                    part = [name for name, first in parts.items() if first <= int(number)][-1]
                    self.assertTrue(text.startswith(part) and folder.startswith(number), folder)
                    listed.append(folder)
            self.assertEqual(listed, [lesson.parent.name for lesson in LESSONS], page)

    def test_the_term_has_every_chapter_once(self):
        term = section(ROOT / "docs/syllabus.md", "A 14-week term")
        weeks = re.findall(r"(?m)^\| (\d+) \| ([\d, ]+) \|", term)
        self.assertEqual([int(week) for week, _ in weeks], list(range(1, 15)))
        taught = ", ".join(chapters for _, chapters in weeks).split(", ")
        for lesson in LESSONS:
            self.assertEqual(taught.count(lesson.parent.name[:2]), 1, lesson)

    def test_every_program_opens_with_its_build_line(self):
        for lesson in LESSONS:
            for file in [*lesson.parent.glob("*.cu"), *lesson.parent.glob("faulty/*.cu")]:
                with self.subTest(file):
                    line = rf"// Build: nvcc (-\S+ )*{file.relative_to(ROOT)} -o {file.stem}\b"
                    self.assertRegex(file.read_text("utf-8"), rf"\A(//.*\n)+{line}")
