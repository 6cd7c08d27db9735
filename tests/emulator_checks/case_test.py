"""Checks that a case in faulty/ or correct/ gets the diagnostics that its comments name, only."""

import platform
import re
import unittest

from checks_support import HERE, RUNNER, build, run

EXPECTATION = re.compile(r"// (\w+): (error|warning|note) ([a-z-]+) /(.*)/(?: on (\w+))?$")
MISTAKES_OF_TIMING = ("clock-without-wait", "timed-start-up")  # These draw the note too.
SETTINGS = {"DEVICES": 2, "MAX_STEPS": 2_000_000}


def expectations(text, case):
    """(line, severity, kind, pattern) of each; None if the case is for another processor."""
    found = []
    for number, line in enumerate(text.splitlines(), 1):
        match = EXPECTATION.search(line)
        if match and match[1] == case:
            if match[5] and (RUNNER or match[5] != platform.machine()):
                return None
            found.append((number, match[2], match[3], match[4]))
    return found


def cases(pattern, managed):
    """(source, case) of those that use managed memory, or of those that do not."""
    for path in sorted(HERE.glob(pattern)):
        for part in re.split(r"(?m)^CASE\(", path.read_text())[1:]:
            if ("needManagedMemory()" in part) == managed:
                yield path.relative_to(HERE), part[: part.index(")")]


def without_comments(message):
    """A quoted source line holds the very pattern that the message is to match."""
    return re.sub(r"(?m)^ *\d+ \| .*\n", "", message)


class CaseTest(unittest.TestCase):
    def check_case(self, source, case, compiler, **settings):
        text = (HERE / source).read_text()
        expected = expectations(text, case)
        if expected is None:
            return
        self.assertTrue(expected or source.parent.name == "correct", "a fault must be expected")
        result = run(build(source, compiler), case, **SETTINGS, **settings)
        self.assertIsNotNone(result.report, result.stderr)
        found = sorted(result.report["diagnostics"], key=lambda entry: entry["line"])
        if any(kind in MISTAKES_OF_TIMING for _, _, kind, _ in expected):
            found = [entry for entry in found if entry["kind"] != "emulated-time"]
        self.assertEqual(
            [(entry["file"], entry["line"], entry["severity"], entry["kind"]) for entry in found],
            [(str(source), *entry[:3]) for entry in expected],
            result.stderr,
        )
        for entry, (*_, pattern) in zip(found, expected, strict=True):
            self.assertRegex(without_comments(entry["text"]), re.compile(pattern, re.DOTALL))
            self.assertIn(entry["text"], result.stderr)
        stated = re.search(rf"// {case}: exits (-?\d+)", text)
        failed = any(severity == "error" for _, severity, _, _ in expected)
        self.assertEqual(result.code, int(stated[1]) if stated else int(failed), result.stderr)

    def check_all(self, compiler, managed=False, **settings):
        for source, case in [*cases("faulty/*.cu", managed), *cases("correct/*.cu", managed)]:
            build(source, compiler)  # Outside the subtest, so that a missing compiler skips once.
            with self.subTest(source=str(source), case=case):
                self.check_case(source, case, compiler, **settings)
