"""What a real assignment needs: signatures, files, weights, hidden cases, speed and time."""

import os
from array import array
from unittest import mock

from exercise_support import InScratchFolder, check_text, needs_emulator

from primer import toolchain
from primer.errors import PrimerError
from primer.exercises import catalog, engine, manifest, signature
from primer.exercises.runner import LocalRunner

RIGHT = catalog.find("vector_add").solution.read_text()
ONE_BLOCK = RIGHT.replace("<<<grid, block>>>", "<<<grid > 1 ? 1 : grid, block>>>")
TIERS = [
    {"require": "bytesRead <= 16 * n", "time": 4},
    {"require": "bytesRead <= 8 * n", "time": 1.5, "weight": 2, "advice": "Read each once."},
]


def reading(extra):
    """A right answer that reads `a` this many more times."""
    reads = " + 0 * ((volatile const float *)a)[i]" * extra
    return RIGHT.replace("a[i] + b[i];", f"a[i] + b[i]{reads};")


def with_host_code(statements):
    return "#include <unistd.h>\n" + RIGHT.replace("unsigned block", f"{statements} unsigned block")


class Signatures(InScratchFolder):
    def test_spellings(self):
        for written, element in {
            "const float *__restrict__ x": "float",
            "float const x[]": "float",
            "double* const x": "double",
            "std::uint8_t x[256]": "uint8_t",
            "long unsigned int *x": "unsigned long",
            "unsigned int *x": "unsigned",
            "signed char *x": "signed char",
            "uchar4 *x": "uchar4",
        }.items():
            function = signature.parse(f"void f({written});", {"x": "device in [1]"})
            self.assertEqual(function.parameters[0].type, element, written)

    @needs_emulator
    def test_every_kind_of_type_reaches_the_answer_and_comes_back(self):
        head = (
            "int64_t f(const float4 *__restrict__ v, const char text[], bool *flags, uint16_t *y, "
            "int2 *pairs, char mark, bool twice, float2 shift, uint32_t n, cudaStream_t stream)"
        )
        arrays = {
            name: f"device {'in' if name in 'v text' else 'out'} [n]"
            for name in ("v", "text", "flags", "y", "pairs")
        }
        folder = self.copy_of(
            "vector_add", function=head, arrays=arrays, cases=[{"n": 5}], targets=None
        )
        (folder / "reference.py").write_text(
            "def inputs(n):\n"
            "    return dict(v=[(i, 0, 0, 2) for i in range(n)], text='a-b-c', mark='-',\n"
            "                twice=True, shift=(1, 7))\n"
            "def expected(v, text, mark, n):\n"
            "    return {'flags': [c == mark for c in text], 'y': [2 * p[0] + 9 for p in v],\n"
            "            'pairs': [(i, -i) for i in range(n)], 'return': -2**40}\n"
        )
        answer = f"""#include <stdint.h>
        __global__ void k(const float4 *v, const char *text, bool *flags, uint16_t *y, int2 *pairs,
                          char mark, bool twice, float2 shift) {{
            int i = threadIdx.x;
            flags[i] = text[i] == mark;
            y[i] = (1 + twice) * v[i].x + v[i].w + shift.y;
            pairs[i] = make_int2(i, -i);
        }}
        {head} {{
            k<<<1, n, 0, stream>>>(v, text, flags, y, pairs, mark, twice, shift);
            return -(1LL << 40);
        }}"""
        result = check_text(manifest.load(folder), answer)
        self.assertTrue(result.passed, result.feedback)
        result = check_text(manifest.load(folder), answer.replace("(i, -i)", "(i, i)"))
        self.assertIn("pairs[1][1] is 1, expected -1", result.feedback)


@needs_emulator
class Cases(InScratchFolder):
    def test_weights_and_what_a_hidden_case_gives_away(self):
        cases = [{"n": 4321, "hidden": True, "weight": 4}, {"n": 33}, {"n": 600, "weight": 3}]
        cases.append({"n": 77, "visibility": "after_due_date", "weight": 2})
        result = check_text(self.load_copy("vector_add", cases=cases), ONE_BLOCK)
        parts = [(p.visibility, round(p.earned, 2), round(p.worth, 2)) for p in result.parts()]
        self.assertEqual(
            parts,
            [("visible", 0.1, 0.4), ("after_due_date", 0.2, 0.2), ("after_published", 0, 0.4)],
        )
        self.assertNotIn("4321", repr(result.parts()))
        self.assertIn("4321", result.feedback)

    def test_a_key_that_means_nothing_is_named(self):
        folder = self.copy_of("vector_add", cases=[{"n": 33, "hiden": True, "note": "odd"}])
        self.primer("check", folder, folder / "solution.cu")
        self.assertRegex(self.said, '"hiden" in a case means nothing.*Did you mean hidden')
        self.assertNotIn('"note"', self.said)

    def test_a_counter_that_does_not_exist_is_named(self):
        exercise = self.load_copy("vector_add", targets=[{"require": "sectors < n", "advice": ""}])
        with self.assertRaisesRegex(PrimerError, "reads sectors, which is none of .*globalSectors"):
            check_text(exercise, RIGHT)

    def test_the_exercise_sets_the_time_and_slow_is_not_endless(self):
        cases = [{"n": 33}, {"n": 34, "seconds": 60}]
        exercise = self.load_copy("vector_add", seconds=0.2, cases=cases)
        result = check_text(exercise, with_host_code("usleep(400000);"))
        self.assertEqual([case.passed for case in result.cases], [False, True])
        self.assertIn("too slow, and was stopped at the time limit of 0.2 s", result.feedback)

    def test_an_unchecked_case_compares_only_the_values(self):
        exercise = self.load_copy("vector_add", cases=[{"n": 33}, {"n": 34, "run": "unchecked"}])
        stray = RIGHT.replace("a[i] + b[i];", "a[i] + b[i] + (a[n] == 12345);")
        self.assertEqual([case.passed for case in check_text(exercise, stray).cases], [False, True])

    def test_the_exercises_header_and_data_are_used_and_not_the_students(self):
        folder = self.copy_of("vector_add", cases=[{"n": 33}])
        (folder / "zero.txt").write_text("0")
        (folder / "support.cuh").write_text('#include <stdio.h>\n#define DATA "zero.txt"\n')
        (folder / "starter.cu").write_text('#include "support.cuh"\n')
        self.primer("start", folder)
        self.assertEqual(sorted(os.listdir(self.work)), [".clangd", "support.cuh", "vector_add.cu"])
        reads = 'FILE *f = fopen(DATA, "r"); if (!f || fgetc(f) != 48) return; fclose(f);'
        (self.scratch / "mine.cu").write_text('#include "support.cuh"\n' + with_host_code(reads))
        (self.scratch / "support.cuh").write_text("#error edited")
        self.assertIn(
            "own support.cuh was used", self.primer("check", folder, self.scratch / "mine.cu")
        )


class PretendGpu(LocalRunner):
    """The emulator stands in. An answer takes the seconds in its `// takes` line, or else one."""

    def __init__(self):
        self.sizes = set()

    def run(self, command):
        if command.gpu and command.stage == "run":
            self.sizes.add((command.folder / "input.bin").stat().st_size // 1000)
        outcome = super().run(command)
        if command.timed:
            stated = (command.folder / "vector_add.cu").read_text().partition("// takes ")[2]
            times = command.folder / "times.bin"
            rounds = len(times.read_bytes()) // 8
            times.write_bytes(array("d", [99] + [float(stated or 1)] * (rounds - 1)).tobytes())
        return outcome


@needs_emulator
class Speed(InScratchFolder):
    def setUp(self):
        super().setUp()
        cases = [{"n": 33}, {"n": 1000}, {"n": 5000, "run": "gpu", "speed": True}]
        speed = {"share": 0.3, "tiers": TIERS}
        self.exercise = self.load_copy("vector_add", cases=cases, speed=speed)

    def test_by_the_counters(self):
        results = [
            check_text(self.exercise, text) for text in (*map(reading, (0, 1, 3)), ONE_BLOCK)
        ]
        self.assertEqual([result.score for result in results], [1, 0.8, 0.7, 0.35])
        self.assertIn("Here bytesRead is 12000, against 8000. Read each once.", results[1].feedback)
        self.assertIn(engine.NOT_COUNTED_NOTE, results[0].notes)

    def test_by_time_beside_the_solution(self):
        with mock.patch.object(toolchain, "nvcc", lambda: [str(toolchain.cuemu())]):
            gpu = PretendGpu()
            with engine.Examiner(self.exercise, 1, "gpu", gpu) as examiner:

                def check(text):
                    return examiner.check(engine.bundle.gather(self.exercise, "a.cu", text, {}))

                self.assertEqual(check(ONE_BLOCK).score, round(0.7 / 3, 9))
                self.assertEqual(gpu.sizes, {0}, "only the case that was right may reach the GPU")
                results = [check(f"{reading(3)}// takes {seconds}") for seconds in (1.4, 3, 5)]
        self.assertEqual([result.score for result in results], [1, 0.8, 0.7])
        self.assertIn("3000.000 ms on the GPU, and the solution 1000.000 ms", results[1].feedback)
