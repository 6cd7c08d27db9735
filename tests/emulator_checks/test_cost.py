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
        # Were clang++ to merge the hooks of two statements, lanes would seem not to rejoin.
        self.assertEqual(counted(BOUNDS, "clang++").stderr, counted(BOUNDS).stderr)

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
            "serial": "share that loop",
            "serialInOneBlock": "share that loop",
            "firstThreadSums": "share that loop.*reduction",
            "collatz": "go round a loop equally often",
            "oddAndEven": "take the same side",
            "firstBlockWorks": "a condition that few blocks pass",
        }.items():
            self.assertRegex(kernels(BOUNDS)[name]["costText"], f"hint: .*{words}")

    def test_following_a_hint_lowers_the_cost(self):
        cost = {name: kernel["counters"]["cost"] for name, kernel in kernels(BOUNDS).items()}
        for ladder in (
            "oneThread oneBlock smallInput",
            "blocksOfOne smallInput",
            "serial loopShared",
            "firstThreadSums sequential",
            "lookUp broadcast",
            "oddAndEven byWarps",
            "interleaved strided sequential",
            "dot sumInShared sequential",
        ):
            costs = [cost[name] for name in ladder.split()]
            self.assertEqual(costs, sorted(set(costs), reverse=True), ladder)

    def test_each_bound_that_is_shown_has_a_line_and_a_hint(self):
        counts = set()
        for name, kernel in kernels(BOUNDS).items():
            heading, body = kernel["costText"].split("\n", 1)
            if "by shape" in heading or "with enough threads" in body or "serial" in name:
                continue
            shown = heading.count("%)")
            counts.add(shown)
            explained = re.findall(r"(?m)^  \S+:\d+: \d+%: .*\n +\d+ \| .*\n  hint: ", body)
            self.assertEqual(len(explained), shown, name)
        self.assertLessEqual({1, 2, 3}, counts)

    def test_kernels_of_one_name_are_told_apart(self):
        printed = counted(BOUNDS).stderr
        for title in ("spaced [STEP = 1]", "spaced [STEP = 4]", "lonelyTemplate"):
            self.assertIn(f"kernel {title}: 1 launch", printed)
            self.assertIn(f"kernel {title}: cost", printed)
        places = re.findall(r"kernel overloaded \[launched at \S+:(\d+)\]: cost", printed)
        self.assertEqual(len(set(places)), 2)
        self.assertIn("spaced", kernels(BOUNDS))  # The report keeps the bare name.

    def test_each_shape_of_launch_has_its_own_cost(self):
        cost = {name: kernel["counters"]["cost"] for name, kernel in kernels(BOUNDS).items()}
        good, bad = cost["smallInput"], cost["blocksOfOne"]  # The same code and shapes.
        text = kernels(BOUNDS)["swept"]["costText"]
        self.assertEqual(
            [line.split(", bound by ")[0] for line in text.splitlines()[:4]],
            [
                f"kernel swept: cost {3 * good + bad} in 4 launches, by shape:",
                f"  <<<4, 256>>>: cost {2 * good} in 2 launches ({good} each)",
                f"  <<<1000, 1>>>: cost {bad}",
                f"  <<<4, 256, 64>>>: cost {good}",
            ],
        )
        self.assertRegex(text, r"for <<<1000, 1>>>:\n.*blocks are too small \(1000 blocks of 1 ")
        self.assertIn(
            f"({good} to {cost['resized'] - good} each)", kernels(BOUNDS)["resized"]["costText"]
        )

    def test_the_shapes_after_the_first_32_share_a_row(self):
        kernel = kernels(BOUNDS)["wavefront"]
        rows = re.findall(r"(?m)^  (<<<.*>>>|the other shapes): cost (\d+)", kernel["costText"])
        self.assertEqual([name for name, _ in rows[31:]], ["<<<32, 32>>>", "the other shapes"])
        self.assertEqual(sum(int(cost) for _, cost in rows), kernel["counters"]["cost"])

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
