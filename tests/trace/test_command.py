"""primer trace, as a user calls it."""

import os
import signal
import subprocess
import sys

from traced import CASES, TracedTest

from primer.trace.destination import SIGNATURE

LIMIT = 5_000_000


class Command(TracedTest):
    def test_the_page_is_named_after_the_file_and_replaces_an_earlier_one(self):
        page = self.write("cases.trace.html", SIGNATURE.decode() + " earlier")
        done = self.primer(1, "trace", CASES, "--", "number", 1000)
        self.assertIn("out-of-bounds write", done.stderr)
        self.assertIn("Wrote cases.trace.html", done.stderr)
        self.assertTrue(page.read_bytes().startswith(SIGNATURE + b", page version 1"))
        self.assertEqual(os.listdir(self.scratch), [page.name])

    def test_a_lesson_is_traced_by_name(self):
        done = self.primer(0, "trace", "vector_add", "-o", "add.html", "--", "--n", 777)
        self.assertIn("777", done.stdout)
        self.assertIn('"bytes":3108', (self.scratch / "add.html").read_text())
        self.assertIn("matrix_add, ", self.primer(2, "trace", "05").stderr)
        self.assertIn("cannot run latency", self.primer(77, "trace", "latency").stderr)

    def test_no_other_file_is_overwritten(self):
        source = self.write("mine.cu", "int main() {}\n")
        notes = self.write("mine.trace.html", "<!DOCTYPE html>\nmy notes")
        (self.scratch / "link.html").symlink_to(notes)
        (self.scratch / "folder").mkdir()
        for out in ([], ["-o", source], ["-o", "link.html"], ["-o", "folder"]):
            self.assertIn("is not a trace page", self.primer(2, "trace", source, *out).stderr)
        self.assertEqual(source.read_text(), "int main() {}\n")
        self.assertEqual(notes.read_text(), "<!DOCTYPE html>\nmy notes")

    def test_bad_input_is_named(self):
        self.assertIn("no file lost.cu", self.primer(2, "trace", "lost.cu").stderr)
        self.assertIn("no folder no", self.primer(2, "trace", CASES, "-o", "no/a.html").stderr)
        broken = self.write("broken.cu", "int main() { oops }\n")
        self.assertIn("did not compile", self.primer(1, "trace", broken).stderr)
        self.assertEqual(list(self.scratch.glob("*.html")), [])

    def test_an_interrupted_run_keeps_its_finished_launches(self):
        with subprocess.Popen(
            [sys.executable, self.launcher, "trace", CASES, "--", "wait"],
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self.scratch,
            env=self.environment,
            # A test run in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            self.assertIn(b"waiting\n", iter(process.stderr))
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 130)
        self.assertIn('"kernel":"number"', (self.scratch / "cases.trace.html").read_text())

    def test_many_large_launches_fit_the_limit(self):
        page = self.page_of(0, "scatter", 100_003, 30)
        self.assertTrue(0.9 * LIMIT < page.stat().st_size < LIMIT, page.stat().st_size)

    def test_long_output_keeps_its_two_ends(self):
        page = self.page_of(0, "chatter")
        self.assertLess(page.stat().st_size, 200_000)
        for text in ("line 0>", "bytes left out", "line 499999>"):
            self.assertIn(text, page.read_text())
