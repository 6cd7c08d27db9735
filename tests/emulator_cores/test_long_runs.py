"""Finite work finishes, a stuck kernel is stopped, and a long run says how far it is."""

import functools
import os
import pty
import re
import select
import signal
import subprocess
import sys
import unittest

from cores_support import HERE, ROOT, SCRATCH, build, line_of, run

SOURCE = HERE / "faulty/long_runs.cu"
LIMIT = 100_000  # Each finite kernel takes several times as many steps.
THREADS = 4 * 32
ENDLESS = ["sine", "wraps", "neverNegative", "wrongWay", "zeroStride", "outerLoop"]
ENDLESS += ["resetsItsCounter", "lastBlockOnly", "belowZero"]
HOURS_OF_WORK = ["monteCarlo", "10000", "100000000"]


@functools.cache
def program(*flags):
    return build(SOURCE, *flags)


def hits(state, samples):
    count = 0
    for _ in range(samples):
        first = (state * 1664525 + 1013904223) % 2**32
        state = (first * 1664525 + 1013904223) % 2**32
        count += (first >> 17) ** 2 + (state >> 17) ** 2 < 2**30
    return count


class Verdicts(unittest.TestCase):
    def each_way(self, name, n):
        """One result for each kind of build, which is the same on one core and on several."""
        for flags, checks in (((), 1), ((), 0), (("--fast",), 0)):
            settings = {"MAX_STEPS": LIMIT, "CHECKS": checks}
            one, five = (run(program(*flags), name, n, THREADS=t, **settings) for t in (1, 5))
            self.assertEqual(one, five, (flags, checks))
            yield one, (flags, checks)

    def test_finite_work_finishes(self):
        samples = 10_000
        total = sum(hits(thread, samples) for thread in range(THREADS))
        cases = dict.fromkeys(
            ["monteCarlo", "countsDown", "breaksOut", "secondCondition", "nested", "withBarriers"],
            (samples, total),
        )
        cases["largest"] = 2**20, max(i * 2654435761 % 2**32 >> 8 for i in range(2**20))
        cases["waitsForWork"] = 5 * LIMIT, hits(0, 5 * LIMIT)
        for name, (n, answer) in cases.items():
            with self.subTest(name):
                for done, way in self.each_way(name, n):
                    self.assertEqual((done.code, done.stderr), (0, ""), way)
                    self.assertEqual(done.stdout, f"{answer}\n", way)

    def check_stopped(self, name, words):
        with self.subTest(name):
            for done, way in self.each_way(name, 1000):
                self.assertEqual((done.code, done.stdout), (1, ""), way)
                found = re.search(rf"long_runs.cu:(\d+): error: .*({words}).* {name}", done.stderr)
                self.assertTrue(found, (way, done.stderr))
                self.assertAlmostEqual(int(found[1]), line_of(SOURCE, name), delta=2, msg=way)

    def test_an_endless_loop_is_stopped(self):
        for name in ENDLESS:
            self.check_stopped(name, "never to end")

    def test_a_deadlock_is_stopped(self):
        for name in ("keepsTheLock", "nobodySignals"):
            self.check_stopped(name, "deadlock")


class Progress(unittest.TestCase):
    """The runs would take hours on any machine, and are ended once they have said so."""

    def start(self, command, stderr, **variables):
        inherited = {
            name: text for name, text in os.environ.items() if not name.startswith("CUEMU_")
        }
        process = subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            env=inherited | {"CUEMU_THREADS": "1"} | variables,
            start_new_session=True,
        )
        self.addCleanup(process.wait)
        self.addCleanup(os.killpg, process.pid, signal.SIGTERM)
        return process

    def read_progress(self, descriptor):
        text = b""
        while b" left" not in text and select.select([descriptor], [], [], 60)[0]:
            more = os.read(descriptor, 4096)
            self.assertTrue(more, text)
            text += more
        self.assertRegex(text.decode(), r"(?s)--fast.*monteCarlo.*\d+ \w+ left")

    def test_a_terminal_sees_it_through_primer_and_a_pipe_only_on_request(self):
        command = [program(), *HOURS_OF_WORK]
        quiet = self.start(command, subprocess.PIPE)
        asked = self.start(command, subprocess.PIPE, CUEMU_PROGRESS="1")
        screen, terminal = pty.openpty()
        primer = [sys.executable, ROOT / "primer", "run", "--backend", "emulator", SOURCE]
        self.start([*primer, "--", *HOURS_OF_WORK], terminal, PRIMER_BUILD=str(SCRATCH))
        os.close(terminal)
        with quiet.stderr, asked.stderr, open(screen, "rb"):
            self.read_progress(asked.stderr.fileno())
            self.read_progress(screen)
            self.assertEqual(select.select([quiet.stderr], [], [], 0)[0], [])

    def test_a_short_run_says_nothing(self):
        self.assertEqual(run(program(), "monteCarlo", 10, PROGRESS=1).stderr, "")
