"""Runs a lesson's program on a file made for the test."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["PRIMER_TEST_BIN"])


class FileTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.file = self.folder / "my file %s"

    def run_on(self, program, content, *options):
        if content is not None:
            self.file.write_bytes(content.encode() if isinstance(content, str) else content)
        command = [BIN / program, "--input", self.file, *options]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)

    def output_of(self, program, content, *options):
        done = self.run_on(program, content, *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("Verified", done.stdout)
        return done.stdout

    def assert_rejected(self, program, cases):
        for content, line, cause in cases:
            with self.subTest(content):
                done = self.run_on(program, content)
                self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
                self.assertIn(f"{self.file}:{line}: ", done.stderr)
                self.assertIn(cause, done.stderr)
