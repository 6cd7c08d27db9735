"""A test case with faulty/cases.cu built once, to be traced with any arguments."""

import contextlib
import io
import subprocess
import tempfile
from pathlib import Path

from front_door import PrimerTest

from primer import toolchain
from primer.commands.trace import trace_subject
from primer.subjects import Subject

CASES = Path(__file__).resolve().parent / "faulty" / "cases.cu"


def line_of(comment):
    lines = CASES.read_text().splitlines()
    return next(i for i, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))


class TracedTest(PrimerTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="primer-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name) / "cases"
        subprocess.run([toolchain.cuemu(), "-w", CASES, "-o", cls.program], check=True)

    def page_of(self, code, *arguments):
        page = self.scratch / "page.html"
        terminal = io.TextIOWrapper(io.BytesIO())
        with contextlib.redirect_stdout(terminal), contextlib.redirect_stderr(terminal):
            subject = Subject(self.program, list(map(str, arguments)))
            self.assertEqual(trace_subject(subject, page), code)
        return page
