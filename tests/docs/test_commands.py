"""Runs each page's `sh` blocks in order, on the emulator, in a folder that mirrors the checkout."""

import contextlib
import io
import itertools
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from front_door import PrimerTest
from pages import PAGES, ROOT, blocks

from primer import cli, cmake

PRIMER_CALL = re.compile(r"(?:\w+=\S+ )*(?:\./)?primer (.*?)( -- |[|&>#]|$)")


def commands(block):
    lines = block.text.replace("\\\n", " ").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


class Commands(PrimerTest):
    def setUp(self):
        super().setUp()
        built = Path(os.environ["PRIMER_TEST_BIN"]).parent
        if built.name == "emulator" and (built / "primer.configured").exists():
            self.environment["PRIMER_BUILD"] = str(built.parent)  # `primer test` built it all.
        programs = Path(os.environ["PRIMER_CUEMU"]).parent
        self.environment["PATH"] += f"{os.pathsep}{programs}"

    def mirror(self, name):
        folder = self.scratch / name
        folder.mkdir()
        for entry in ROOT.iterdir():
            if not entry.name.startswith(("build", "work", "site", ".")):
                (folder / entry.name).symlink_to(entry)
        return folder

    def run_page(self, number):
        folder = self.mirror(str(number))
        environment = self.environment | {"PRIMER_WORK": str(folder / "work")}
        environment["CMAKE_BUILD_PARALLEL_LEVEL"] = str(cmake.cores())
        ended = []
        for block in blocks(PAGES[number]):
            if "file" in block.notes:
                self.write(folder / block.notes["file"], block.text)
            if block.language == "sh" and "needs" not in block.notes:
                done = subprocess.run(
                    ["bash", "-e", "-o", "pipefail", "-c", block.text],
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                )
                ended.append((block, done))
        return ended

    def test_blocks_that_can_run_here(self):
        with ThreadPoolExecutor(cmake.cores()) as pool:
            pages = list(pool.map(self.run_page, range(len(PAGES))))
        for block, done in itertools.chain(*pages):
            with self.subTest(block.where):
                if "PRIMER_NO_MANAGED forbids" in done.stderr and done.returncode == 77:
                    self.skipTest("PRIMER_NO_MANAGED is set")
                if "--no-sandbox grades without it" in done.stderr:
                    self.skipTest("needs a bubblewrap that can start")
                if "needs gdb" in done.stderr or "needs the full gdb" in done.stderr:
                    self.skipTest("needs gdb. Install it: sudo apt install gdb")
                expected = int(block.notes.get("exits", 0))
                self.assertEqual(done.returncode, expected, block.text + done.stderr[-2000:])

    def test_the_other_blocks_name_real_options_and_files(self):
        parser = cli.make_parser()
        for page in PAGES:
            for block in (b for b in blocks(page) if b.language == "sh" and "needs" in b.notes):
                for line in commands(block):
                    with self.subTest(block.where, line=line):
                        for path in re.findall(r"(?<![\w/])\d\d_\w+/[\w/]+\.cuh?", line):
                            self.assertTrue((ROOT / path).exists(), path)
                        if call := PRIMER_CALL.match(line):
                            with contextlib.redirect_stderr(io.StringIO()) as errors:
                                try:
                                    parser.parse_args(shlex.split(call[1]))
                                except SystemExit:
                                    self.fail(errors.getvalue())
