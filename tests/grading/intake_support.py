"""Reads a download as far as its marks, with a stand-in for the checker."""

import contextlib
import unittest

from grading_support import EXERCISE, RIGHT, scratch_folder, write_tree

from primer.grading import gradebook, ledger, marking
from primer.grading.intake import download
from primer.grading.intake.layouts import Habits
from primer.grading.model import Task, Verdict


class Intake(unittest.TestCase):
    def setUp(self):
        self.scratch = scratch_folder(self.addCleanup)

    def folder(self, files):
        return write_tree(scratch_folder(self.addCleanup), files)

    def archive(self, data, name="download.zip"):
        return self.folder({name: data}) / name

    def marks(self, path, layout=""):
        """By student. Exactly the clean text of the solution earns 10, and any other text 4."""

        def verdict(_, kept):
            text = (self.scratch / kept / EXERCISE.file_name).read_text()
            return Verdict(1 if text == RIGHT else 0.4, "")

        exercises, habits = {EXERCISE.name: EXERCISE}, Habits(layout, is_new=True)
        with contextlib.ExitStack() as stack:
            self.download = download.read(path, exercises, habits, stack)
            works = {
                who: marking.collect(attempts, exercises, self.scratch)
                for who, attempts in self.download.students.items()
            }
        submissions = []
        ledger.add(submissions, works, str(path))
        self.students = {each.who.name: each for each in gradebook.enrol(submissions, [])}
        self.works = {name: each.work(EXERCISE.name) for name, each in self.students.items()}
        return {name: marking.mark(w, Task(EXERCISE), verdict) for name, w in self.works.items()}

    def points(self, path, layout=""):
        return {name: mark.points for name, mark in self.marks(path, layout).items()}

    def choices(self):
        found = {name: work.choices.get(EXERCISE.name) for name, work in self.works.items()}
        return {name: choice for name, choice in found.items() if choice}

    def mark(self, files):
        return self.marks(self.folder({f"ada/{name}": data for name, data in files.items()}))["ada"]
