"""Atomics that wait for their turn give the results of running the blocks in order."""

import unittest

from cores_support import HERE, build, run


class PutOff(unittest.TestCase):
    def test_every_build_on_several_cores(self):
        for flags, settings in (((), (0, 1)), (("--fast",), (0,))):
            program = build(HERE / "put_off.cu", *flags)
            for checks in settings:
                for threads in (1, 2, 5):
                    done = run(program, CHECKS=checks, THREADS=threads)
                    found = (done.code, done.stdout, done.stderr)
                    self.assertEqual(found, (0, "0 0 0 0\n", ""), (flags, checks, threads))
