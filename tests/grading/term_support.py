"""Runs `primer grade` in this process, with a stand-in for the workers that compile and run."""

import contextlib
import csv
import io
import os
import re
import time
import unittest
from unittest import mock

from grading_support import needs_emulator, read_grades, scratch_folder, write_tree

from primer import cli
from primer.grading import bubblewrap, workers
from primer.grading.model import Verdict


def earning(percent):
    """An answer to which the stand-in gives this score. None makes the grader fail."""
    return f"// earns {percent}\n"


class StandIn(workers.Pool):
    def try_out(self):
        pass

    def check(self, jobs):
        for job in jobs:
            stated = re.search(r"// earns (\w+)", (job.answer / job.exercise.file_name).read_text())
            if stated and stated[1] == "None":
                yield job, Verdict(None, "no disk")
            else:
                score = int(stated[1]) / 100 if stated else 1
                yield job, Verdict(score, f"Checked against {job.exercise.title}.")


@needs_emulator
class Term(unittest.TestCase):
    def setUp(self):
        self.scratch = scratch_folder(self.addCleanup)
        self.out = self.scratch / "results"
        self.addCleanup(time.tzset)
        for patch in (
            mock.patch.object(workers, "Pool", StandIn),
            mock.patch.object(bubblewrap, "require"),
            mock.patch.dict(os.environ, PRIMER_EXERCISES="", TZ="EST5EDT,M3.2.0,M11.1.0"),
        ):
            patch.start()
            self.addCleanup(patch.stop)
        time.tzset()

    def folder(self, files):
        return write_tree(scratch_folder(self.addCleanup), files)

    def download(self, percents, name="{}/vector_add.cu"):
        return self.folder({name.format(who): earning(p) for who, p in percents.items()})

    def file(self, contents):
        return self.folder({"roster.csv": contents}) / "roster.csv"

    def adjust(self, contents):
        write_tree(self.out, {"adjustments.csv": contents})

    def grade(self, *words, exits=0):
        """Returns stdout and stderr together."""
        said = io.StringIO()
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
            code = cli.main(["grade", *map(str, words), "--out", str(self.out)])
        self.assertEqual(code, exits, said.getvalue())
        return said.getvalue()

    def refused(self, *words):
        """A run that is refused changes no report."""

        def reports():
            return {path: path.read_bytes() for path in self.out.glob("*.*") if path.is_file()}

        before = reports()
        said = self.grade(*words, exits=2)
        self.assertEqual(reports(), before)
        return said

    def column(self, name):
        return {student: row[name] for student, row in read_grades(self.out).items()}

    def assert_totals(self, expected):
        totals = {
            name: float(cell) if cell else None for name, cell in self.column("total").items()
        }
        self.assertEqual(totals, expected)

    def feedback(self, student):
        return (self.out / self.column("feedback")[student]).read_text()

    def rows(self, name):
        with (self.out / name).open(newline="", encoding="utf-8") as file:
            return list(csv.reader(file))
