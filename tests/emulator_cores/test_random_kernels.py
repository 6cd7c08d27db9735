"""Random kernels get the right answer or the right message, and the same on any number of cores.

For a longer search, PRIMER_SEEDS=100-200 makes a program from each of those seeds, and
PRIMER_PEER_CUEMU names another cuemu, such as an earlier release's, whose messages must agree.
"""

import os
import random
import re
import shutil
import unittest
from collections import Counter, namedtuple

from cores_support import SCRATCH, build, run
from random_kernels import Author
from random_oracle import (
    NO_PLANT,
    ON_THE_HOST,
    Simulation,
    Unclear,
    choose_plant,
    describe_race,
    verdict,
)
from random_source import source_of

FIRST_SEED, _, LAST_SEED = os.environ.get("PRIMER_SEEDS", "1").partition("-")
SEEDS = range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1)
PEER = os.environ.get("PRIMER_PEER_CUEMU")
CORES = (1, 2, 5)

# Each of these asks more of the emulator, which may then take another path.
PLAIN, REPORTED = {}, {"files": ["REPORT"]}
WATCHED = {"files": ["REPORT", "TRACE"], "COUNTERS": 1}

RACES = [("shared-race", "within a warp"), ("shared-race", "between warps")]
RACES += [("global-race", where) for where in ("within a warp", "between warps", "between blocks")]
WANTED = {(*race, styles) for race in RACES for styles in ("read-write", "write-write")}
WANTED |= {(*race, "atomic") for race in RACES}
WANTED |= {"out-of-bounds", "uninitialized-read", "near miss"}

Case = namedtuple("Case", "launches plant possible required kind")


def make_case(kernel, generator):
    launches, plant = generator.choice([1, 1, 2]), choose_plant(kernel, generator)
    try:
        possible, required = verdict(kernel, launches, plant)
    except Unclear:
        return Case(launches, plant, None, None, "unclear")
    kind = required[0][0].kind if required else "near miss"
    if kind.endswith("race"):
        where, styles = describe_race(kernel, *required[0][0].about)
        kind = kind, where, "atomic" if "atomic" in styles else styles
    return Case(launches, plant, possible, required, kind)


def without_new_fields(ours, theirs):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return {key: without_new_fields(ours.get(key), value) for key, value in theirs.items()}
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return list(map(without_new_fields, ours, theirs))
    return ours


class RandomKernels(unittest.TestCase):
    maxDiff = None

    def same_everywhere(self, arguments, mode):
        first, *rest = (run(self.program, *arguments, THREADS=cores, **mode) for cores in CORES)
        for other in rest:
            self.assertEqual(vars(other), vars(first))
        if PEER:
            theirs = vars(run(self.peer, *arguments, **mode))
            if mode is WATCHED:  # The printed counters are in the report too.
                del theirs["stderr"]
            if first.code:  # What a faulty kernel computes is not promised.
                del theirs["stdout"]
            self.assertEqual(theirs.get("stderr", first.stderr), first.stderr)
            self.assertEqual(theirs, without_new_fields(vars(first), theirs))
        return first

    def check_right(self, result, arguments, lines):
        self.assertEqual((result.code, result.stderr), (0, ""))
        self.assertEqual(result.stdout.splitlines()[:-1], lines)
        for cores in CORES:
            self.assertEqual(run(self.fast, *arguments, THREADS=cores), result)
        self.assertEqual(run(self.program, *arguments, THREADS=CORES[-1], CHECKS=0), result)

    def check_named(self, result, possible, required):
        self.assertEqual(result.code, 1, "the mistake was missed")
        named = set()
        for each in result.report["diagnostics"]:
            other = re.findall(r"it at \S+:(\d+), and nothing orders", each["text"])
            lines = frozenset([each["line"], *map(int, other)])
            named.add((each["kind"], ON_THE_HOST if "on the host" in each["message"] else lines))
        self.assertLessEqual(named, {mistake[:2] for mistake in possible}, result.stderr)
        for group in required:
            self.assertTrue(named & {mistake[:2] for mistake in group}, result.stderr)

    def check(self, number, kernel, case, watched):
        launches, plant, possible, required, _ = case
        arguments = [number, launches, plant.step.line if plant.step else 0, *plant[1:]]
        with self.subTest(seed=self.seed, arguments=" ".join(map(str, arguments))):
            plain, reported = (self.same_everywhere(arguments, mode) for mode in (PLAIN, REPORTED))
            self.assertEqual((plain.stdout, plain.stderr), (reported.stdout, reported.stderr))
            if watched:
                counted = self.same_everywhere(arguments, WATCHED)
                self.assertEqual(counted.stdout, plain.stdout)
                self.assertEqual(counted.report["diagnostics"], reported.report["diagnostics"])
            if possible:
                self.check_named(reported, possible, required)
            elif possible is not None:
                self.check_right(plain, arguments, Simulation(kernel, launches, plant).lines)

    def explore(self, compiler, kernel_count, plant_count):
        seen = Counter()
        for self.seed in SEEDS:
            generator = random.Random(f"{compiler} {self.seed}")
            kernels = [Author(generator).compose() for _ in range(kernel_count)]
            source = SCRATCH / "random.cu"
            source.write_text(source_of(kernels), encoding="utf-8")
            flags = [source, "-ccbin", compiler]
            self.program, self.fast = build(*flags), build(*flags, "--fast")
            self.peer = PEER and build(*flags, cuemu=[PEER])
            for number, kernel in enumerate(kernels):
                self.check(number, kernel, Case(2, NO_PLANT, [], [], "right"), watched=True)
                cases = [make_case(kernel, generator) for _ in range(3 * plant_count)]
                for turn in range(plant_count):  # The kinds that are rare so far come first.
                    case = min(cases, key=lambda each: seen[each.kind])
                    cases.remove(case)
                    seen[case.kind] += 1
                    self.check(number, kernel, case, watched=turn == 0)
        return seen

    @unittest.skipUnless(shutil.which("g++"), "needs g++")
    def test_built_by_gcc(self):
        seen = self.explore("g++", 24, 8)
        self.assertEqual(WANTED - set(seen), set(), "these kinds were never planted")

    @unittest.skipUnless(shutil.which("clang++"), "needs clang++")
    def test_built_by_clang(self):
        self.assertGreater(len(self.explore("clang++", 8, 6)), len(WANTED) / 2)
