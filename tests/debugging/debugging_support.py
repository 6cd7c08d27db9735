"""Drives a real gdb through `primer debug`."""

import shutil
import unittest

from front_door import PrimerTest

from primer.debugger.session import INSTALL

needs_gdb = unittest.skipUnless(shutil.which("gdb"), f"needs gdb. {INSTALL}")
MARK = "@next command@"


class DebugTest(PrimerTest):
    maxDiff = None

    def gdb(self, words, *commands):
        """What each command printed. What primer said before them is left in self.said."""
        options = [word for each in commands for word in ("-ex", f"echo {MARK}", "-ex", each)]
        done = self.primer(0, "debug", *words[:1], "--batch", *options, *words[1:])
        self.said = done.stderr
        self.assertNotRegex(done.stderr, "Python|hook")
        return done.stdout.split(MARK)[1:]
