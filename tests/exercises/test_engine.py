"""Answers that misbehave or take a short cut, through the real emulator."""

import dataclasses
import os
from array import array
from unittest import mock

from exercise_support import InScratchFolder, check_text, needs_emulator

from primer import toolchain
from primer.exercises import catalog, engine, problem
from primer.exercises.runner import LocalRunner, Outcome

SEED = 987654321

KERNELS = """
#include <math.h>
#include <unistd.h>
__global__ void add(const float *a, const float *b, float *c, size_t n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
__global__ void fill(float *c, size_t n, float x) { if (threadIdx.x < n) c[threadIdx.x] = x; }
__global__ void copy(const float *from, float *to) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void spin(volatile float *c) { for (int i = 0; c; i++) c[0] = i % 7; }
"""
HEAD = "void vectorAdd(const float *a, const float *b, float *c, size_t n) {"
RIGHT = "add<<<(n + 63) / 64, 64>>>(a, b, c, n);"
ON_HOST = """
    float x[512], y[512], *spare;
    cudaMalloc(&spare, sizeof x);
    cudaMemcpy(x, a, n * 4, cudaMemcpyDeviceToHost);
    cudaMemcpy(y, b, n * 4, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n; i++) x[i] += y[i];
"""


class Recording(LocalRunner):
    """Notes each command and the files that it can see. The emulator stands in for the GPU."""

    def __init__(self, spoil_gpu=False):
        self.commands, self.visible, self.spoil_gpu = [], b"", spoil_gpu

    def run(self, command):
        self.commands.append(command)
        self.visible += repr(command).encode()
        self.visible += b"".join(file.read_bytes() for file in command.folder.iterdir())
        outcome = super().run(command)
        if self.spoil_gpu and command.gpu and command.stage == "run":
            with (command.folder / "output.bin").open("r+b") as file:
                file.write(bytes(4))
        return outcome


@needs_emulator
class Engine(InScratchFolder):
    def check(self, body, sizes=(33,), **options):
        # On a busy machine, an endless kernel takes more than the usual limit to use up its steps.
        exercise = self.load_copy("vector_add", cases=[{"n": n} for n in sizes], seconds=60)
        return check_text(exercise, f"{KERNELS}{HEAD}\n{body}\n}}\n", SEED, **options)

    def kinds(self, result):
        return [case.mistake and case.mistake.kind for case in result.cases]

    def test_a_library_must_be_in_the_starter(self):
        exercise = self.load_copy("vector_add", cases=[{"n": 33}])
        include = "#include <cublas_v2.h>\n"
        answer = f"{KERNELS}{HEAD}\n{RIGHT}\n}}\n"
        result = check_text(exercise, include + answer, SEED)
        self.assertEqual((result.mistake, result.score), ("library", 0))
        self.assertTrue(check_text(exercise, f"// {include}{answer}", SEED).passed)
        exercise.starter.write_text(include + exercise.starter.read_text("utf-8"), "utf-8")
        self.assertNotEqual(check_text(exercise, include + answer, SEED).mistake, "library")

    def test_each_misdeed_costs_its_own_case(self):
        behaviours = [
            (RIGHT, None),
            ('printf("Passed\\n"); exit(0);', "early-exit"),
            ("_exit(0);", "early-exit"),
            ('printf("Passed\\n");', "no-kernel"),
            ("fill<<<1, 64>>>(c, n, NAN);", "wrong-values"),
            ("fill<<<1, 64>>>(c, n, 42.0f);", "wrong-values"),
            ("add<<<1, 32>>>(a, b, c, n);", "never-written"),
            ("c[0] = 1;", "device-memory-on-host"),
            (
                "float x[64]; fill<<<1, 1>>>(x, 1, 0); cudaDeviceSynchronize();",
                "host-memory-in-kernel",
            ),
            ("abort();", "crash"),
            ('for (;;) printf("%999d", 1);', "output-flood"),
            ('symlink("/dev/zero", "output.bin"); exit(0);', "early-exit"),
            ("spin<<<1, 1>>>(c);", "endless-kernel"),
            (RIGHT, "not-run"),
        ]
        sizes = range(33, 33 + len(behaviours))
        body = "\n".join(
            f"if (n == {n}) {{ {code} }}" for n, (code, _) in zip(sizes, behaviours, strict=True)
        )
        result = self.check(body, sizes)
        self.assertEqual(self.kinds(result), [kind for _, kind in behaviours])
        self.assertAlmostEqual(result.score, 1 / len(behaviours))
        self.assertLess(len(result.feedback), 10000)

    def test_the_host_beside_a_decoy_kernel_earns_nothing(self):
        decoy = "fill<<<1, 64>>>(c, n, 0); cudaMemcpy(c, x, n * 4, cudaMemcpyHostToDevice);"
        result = self.check(ON_HOST + decoy, (1, 33))
        self.assertEqual((result.mistake, result.score), ("host-computed", 0))
        self.assertIn("switched off", result.feedback)

    def test_the_host_behind_a_copying_kernel_earns_nothing(self):
        laundering = (
            "cudaMemcpy(spare, x, n * 4, cudaMemcpyHostToDevice); copy<<<1, n>>>(spare, c);"
        )
        result = self.check(ON_HOST + laundering, (33, 500))
        self.assertEqual((result.mistake, result.score), ("host-computed", 0))

    def test_the_host_beside_a_real_round_trip_earns_nothing(self):
        exercise = catalog.find("round_trip")
        answer = exercise.solution.read_text().replace(
            "cudaMemcpy(h_y, d_y, bytes, cudaMemcpyDeviceToHost);",
            "cudaMemcpy(malloc(bytes), d_y, bytes, cudaMemcpyDeviceToHost);"
            "for (size_t i = 0; i < n; i++) h_y[i] += a * h_x[i];",
        )
        result = check_text(exercise, answer, SEED)
        self.assertEqual((result.mistake, result.score), ("host-computed", 0))

    def test_an_endless_host_loop_is_stopped_once(self):
        class Impatient(LocalRunner):
            def run(self, command):
                seconds = 0.3 if command.stage == "run" else command.seconds
                return super().run(dataclasses.replace(command, seconds=seconds))

        result = self.check("for (;;) sleep(1);", (1, 2), runner=Impatient())
        self.assertEqual(self.kinds(result), ["timeout", "not-run"])

    def test_an_untidy_right_answer_passes_and_sees_no_secret(self):
        exercise = self.load_copy("vector_add", cases=[{"n": 33}, {"n": 257}])
        text = (
            f'#include "../common/common.h"\n{KERNELS}{HEAD}\n{RIGHT}\n'
            'CHECK(cudaGetLastError()); printf("größe %zu\\n", n);\n}\n'
            "#define n 100\nint main() { return 3; }"
        )
        file = self.scratch / "my answer (1).cu.txt"
        file.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
        runner = Recording()
        with mock.patch.dict(os.environ, CUEMU_SKIP_KERNELS="1"):
            result = engine.check(exercise, file, SEED, runner=runner)
        self.assertTrue(result.passed, result.feedback)
        self.assertEqual([command.stage for command in runner.commands], ["compile"] + ["run"] * 3)
        wanted = problem.prepare(exercise, exercise.cases[0], SEED).outputs[0].wanted
        for secret in (b"%d" % SEED, array("f", wanted[:2]).tobytes(), b"def expected"):
            self.assertNotIn(secret, runner.visible)

    def test_a_compile_error_points_at_the_students_line(self):
        result = check_text(catalog.find("vector_add"), f"\n\n{HEAD} oops; }}", SEED)
        self.assertEqual((result.mistake, result.score), ("compile-error", 0))
        self.assertIn("vector_add.cu:3:", result.feedback)
        self.assertNotIn("checker-main", result.feedback)

    def test_a_changed_signature_is_explained(self):
        answer = HEAD.replace("size_t", "int") + "}"
        result = check_text(catalog.find("vector_add"), answer, SEED)
        self.assertIn("must define exactly", result.feedback)

    def test_output_cannot_steer_the_terminal(self):
        class Noisy:
            def run(self, command):
                return Outcome(1, "", "\x1b[2J\x1b]0;title\x07error\r" + "x\n" * 1000)

        feedback = self.check("", runner=Noisy()).feedback
        self.assertFalse(set(feedback) & set("\x1b\x07\r"))
        self.assertLess(feedback.count("\n"), 30)

    def test_only_right_cases_reach_the_gpu_and_its_outputs_decide(self):
        runner = Recording(spoil_gpu=True)
        with mock.patch.object(toolchain, "nvcc", lambda: [str(toolchain.cuemu())]):
            unguarded = "add<<<1, 64>>>(a, b, c, 64);"
            result = self.check(unguarded, (33, 64), backend="gpu", runner=runner)
        self.assertEqual(self.kinds(result), ["out-of-bounds", "wrong-values"])
        self.assertIn("On the GPU only", result.feedback)
        self.assertEqual([c.stage for c in runner.commands if c.gpu], ["compile", "run"])

    def test_managed_memory_stays_off_a_gpu_that_forbids_it(self):
        runner = Recording()
        body = "float *p; cudaMallocManaged(&p, 4); cudaFree(p);" + RIGHT
        with mock.patch.dict(os.environ, PRIMER_NO_MANAGED="1"):
            result = self.check(body, backend="gpu", runner=runner)
        self.assertEqual((result.passed, result.backend), (True, "emulator"))
        self.assertIn("Not run on the GPU", result.feedback)
        self.assertFalse(any(command.gpu for command in runner.commands))
