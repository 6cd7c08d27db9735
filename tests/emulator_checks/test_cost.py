"""The modelled cost: which bound and line it names, and counts that follow from its rules."""

import functools
import re
import unittest

from checks_support import HERE, build, run

BOUNDS, WORK = "counters/bounds.cu", "counters/work.cu"
PARTS = {
    "memory traffic": "memoryCost",
    "bank conflicts": "conflictCost",
    "atomics": "atomicCost",
    "arithmetic": "arithmeticCost",
    "divergence": "divergenceCost",
    "too few threads": "idleCost",
}


@functools.cache
def counted(source, compiler=None, cores=1, **settings):
    result = run(build(source, compiler), COUNTERS=1, THREADS=cores, **settings)
    assert result.code == 0, result.stderr
    return result


def kernels(*arguments, **settings):
    return {each["name"]: each for each in counted(*arguments, **settings).report["kernels"]}


def marked(source, pattern):
    """The line's number and the pattern's groups, for each line that ends in such a comment."""
    for number, line in enumerate((HERE / source).read_text().splitlines(), 1):
        if found := re.search(f"\\S +// {pattern}$", line):
            yield number, *found.groups()


class Bounds(unittest.TestCase):
    def check_marks(self, compiler):
        marks = list(marked(BOUNDS, r"(\w+): ([a-z ]+)"))
        self.assertEqual({bound for *_, bound in marks}, set(PARTS))
        for line, name, bound in marks:
            with self.subTest(name):
                kernel = kernels(BOUNDS, compiler)[name]
                self.assertEqual(kernel["bound"], bound)
                self.assertRegex(
                    kernel["costText"], f"^.* bound by {bound} .*\n  {BOUNDS}:{line}: "
                )
                self.assertIn(kernel["costText"], counted(BOUNDS, compiler).stderr)

    def test_each_kernel_gets_its_bound_and_line(self):
        self.check_marks(None)

    def test_the_same_when_built_by_clang(self):
        self.check_marks("clang++")

    def test_the_hint_is_for_the_cause(self):
        for name, words in {
            "add": "coalesced",
            "addByColumns": "neighbouring values of threadIdx.x",
            "multiply": "tile of shared memory",
            "lookUp": "constant memory",
            "sumInShared": "shuffles",
            "tensorCores": "tensor cores are busy",
            "oneBlock": "more blocks(?s:.*)with enough threads, bound by memory traffic",
            "blocksOfOne": "128 to 512 threads",
            "crowded": "less shared memory",
        }.items():
            self.assertRegex(kernels(BOUNDS)[name]["costText"], f"hint: .*{words}")

    def test_following_a_hint_lowers_the_cost(self):
        cost = {name: kernel["counters"]["cost"] for name, kernel in kernels(BOUNDS).items()}
        for ladder in (
            "oneThread oneBlock smallInput",
            "blocksOfOne smallInput",
            "lookUp broadcast",
            "oddAndEven byWarps",
            "interleaved strided sequential",
            "dot sumInShared sequential",
        ):
            costs = [cost[name] for name in ladder.split()]
            self.assertEqual(costs, sorted(set(costs), reverse=True), ladder)

    def test_a_small_input_is_not_too_few_threads(self):
        self.assertEqual(kernels(BOUNDS)["smallInput"]["counters"]["idleCost"], 0)

    def test_lines_and_bounds_add_up_to_the_cost(self):
        for name, kernel in kernels(BOUNDS).items():
            total = kernel["counters"]
            self.assertEqual(sum(total[part] for part in PARTS.values()), total["cost"], name)
            self.assertEqual(sum(e["counters"]["cost"] for e in kernel["lines"]), total["cost"])

    def test_the_same_on_any_cores_and_without_checks(self):
        for settings in ({"cores": 2}, {"cores": 5}, {"CHECKS": 0}):
            self.assertEqual(counted(BOUNDS, **settings).stderr, counted(BOUNDS).stderr, settings)

    def test_it_is_labelled_a_model_and_shows_no_time(self):
        self.assertIn("a model, not a time", counted(BOUNDS).stderr)
        self.assertNotRegex(counted(BOUNDS).stderr, r"\b(ms|[µun]s|seconds?|cycles?)\b")

    def test_nothing_is_priced_unless_asked(self):
        result = run(build(BOUNDS))
        self.assertEqual(result.stderr, "")
        for kernel in result.report["kernels"]:
            self.assertEqual((kernel["counters"]["cost"], kernel.get("bound")), (0, None))

    def test_new_counters(self):
        for name, counter, count in (
            ("add", "dramSectors", 3 * 125),
            ("multiply", "dramSectors", 3 * 64 * 64 // 8),  # Once each, however often read.
            ("lookUp", "constantConflicts", 512 * 8 * 31),
            ("broadcast", "constantConflicts", 0),
            ("copyAsync", "asyncCopies", 512),
            ("tensorCores", "matrixProducts", 64 * 64),
        ):
            self.assertEqual(kernels(BOUNDS)[name]["counters"][counter], count, name)


class Work(unittest.TestCase):
    def test_instructions_of_each_line(self):
        lines = kernels(WORK)["statements"]["lines"]
        issued = {each["line"]: each["counters"]["instructions"] for each in lines}
        expected = {line: int(count) for line, count in marked(WORK, r"(\d+)(?::.*)?")}
        self.assertGreater(len(expected), 20)
        self.assertEqual({line: issued.get(line, 0) for line in expected}, expected)

    def test_a_program_gets_the_same_cost_from_cuemu_h(self):
        kernel = kernels(WORK)["statements"]
        told = f"{kernel['counters']['cost']} {kernel['bound']}\nnothing\n"
        self.assertEqual(run(build(WORK)).stdout, told)
