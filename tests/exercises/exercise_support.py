"""What the tests of the exercise checker share."""

import contextlib
import io
import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from primer import cli
from primer.exercises import bundle, catalog, engine, manifest

needs_emulator = unittest.skipIf(
    os.environ.get("PRIMER_CUEMU") == "", "the emulator does not build on this system"
)


def check_text(exercise, text, seed=1, backend="emulator", runner=None):
    with engine.Examiner(exercise, seed, backend, runner) as examiner:
        return examiner.check(bundle.gather(exercise, exercise.file_name, text, {}))


class InScratchFolder(unittest.TestCase):
    """Has its own work folder, and runs commands in this process."""

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(prefix="primer test é ")).resolve()
        self.addCleanup(shutil.rmtree, self.scratch)
        self.work = self.scratch / "work"
        settings = {"PRIMER_WORK": str(self.work), "PRIMER_BACKEND": "emulator"}
        patch = mock.patch.dict(os.environ, settings, PRIMER_EXERCISES="")
        patch.start()
        self.addCleanup(patch.stop)

    def primer(self, *words, exits=0):
        """Returns stdout, and leaves stderr in self.said."""
        stdout, stderr = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
            code = cli.main([str(word) for word in words])
        self.said = stderr.getvalue()
        self.assertEqual(code, exits, stdout.getvalue() + self.said)
        return stdout.getvalue()

    def copy_of(self, name, **changes):
        """A copy of one of our exercises, outside the repository; None removes a field."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch)) / name
        shutil.copytree(catalog.find(name).folder, folder)
        file = folder / "exercise.json"
        fields = {**json.loads(file.read_text()), **changes}
        file.write_text(json.dumps({k: v for k, v in fields.items() if v is not None}))
        return folder

    def load_copy(self, name, **changes):
        return manifest.load(self.copy_of(name, **changes))
