"""Answers to one exercise come out in the order in which a teacher would put them."""

import dataclasses

import scan_answers as scan
from exercise_support import InScratchFolder, check_text, needs_emulator

from primer.exercises import catalog, engine, manifest
from primer.exercises.model import Case

HOST_LOOP = "for (size_t i = 1; i < n; i++) h[i] += h[i - 1];"


@needs_emulator
class Scan(InScratchFolder):
    def check(self, text, sizes=(1, 257, 1000)):
        cases = tuple(Case({"n": n}) for n in sizes)
        return check_text(dataclasses.replace(manifest.load(scan.FOLDER), cases=cases), text)

    def outcome(self, text):
        result = self.check(text)
        return round(result.score, 2), result.mistake, [doubt.kind for doubt in result.doubts]

    def test_a_copy_to_the_host_costs_nothing(self):
        for name, text in {
            "of the output": scan.LEFTOVER_COPY,
            "of the input": scan.answer(f"{scan.fetch('x')} free(h); onDevice(x, out, n);"),
            "managed scratch": scan.RIGHT.replace("cudaMalloc(", "cudaMallocManaged("),
            "to test itself": scan.answer(
                f"onDevice(x, out, n); {scan.fetch('x')} {HOST_LOOP} {scan.fetch('out', 'got')}"
                "if (h[n - 1] != got[n - 1]) abort(); free(h); free(got);"
            ),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.outcome(text), (1, None, []))

    def test_kernels_that_only_carry_data_earn_nothing(self):
        pinned = scan.through("m", "int *m; cudaMallocHost(&m, n * 4);") + "cudaFreeHost(m);"
        for name, text in {
            "managed": scan.HOST_LOOP_ON_MANAGED,
            "pinned": scan.answer(pinned),
            "a variable": scan.answer(scan.through("m", ""), "__managed__ int m[1000];"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.outcome(text), (0, "host-computed", []))

    def test_what_cannot_be_decided_keeps_its_points_and_is_marked(self):
        kernel = "__global__ void negate(const int *a, int *b, size_t n) {"
        kernel += f"{scan.INDEX} if (i < n) b[i] = -a[i]; }}"
        negated = "int *m; cudaMallocManaged(&m, n * 4);" + scan.through("m", "") + "cudaFree(m);"
        disguised = scan.answer(negated.replace("copy<", "negate<"), kernel)
        self.assertEqual(self.outcome(disguised), (1, None, ["host-assisted"]))
        self.assertEqual(self.outcome(scan.ONE_THREAD), (1, None, ["one-thread"]))
        unguarded = scan.ONE_THREAD.replace("if (threadIdx.x) return;", "")
        self.assertEqual(self.outcome(unguarded), (0.67, "missed-target", ["one-thread"]))

    def test_right_but_slow_lies_between_right_and_wrong(self):
        self.assertEqual(self.outcome(scan.WASTEFUL), (0.67, "missed-target", []))
        self.assertEqual(self.outcome(scan.ONLY_COPIES), (0.33, "wrong-values", []))

    def test_several_files(self):
        exercise = manifest.load(scan.FOLDER)
        apart = {
            "scan.cu": f'#include "lib/Impl.h"\n{scan.HEAD} impl(x, out, n); }}',
            "lib/Impl.h": "#pragma once\nvoid impl(const int *x, int *out, size_t n);\n",
            "impl.cu": scan.RIGHT.replace("scan(", "impl("),
            "notes.cu": "not C at all",
        }
        for number, files in enumerate((scan.OWN_HEADER, apart)):
            folder = self.scratch / str(number)
            for name, text in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)
            result = engine.check(exercise, folder / "scan.cu", 1)
            self.assertEqual((result.score, result.doubts), (1, ()), result.feedback)


@needs_emulator
class WarpMax(InScratchFolder):
    def check(self, guard, mask):
        text = f"""
        __global__ void k(const float *x, float *largest, size_t n) {{
            size_t i = blockIdx.x * blockDim.x + threadIdx.x;
            {guard} {{
                unsigned lane = i % 32, lanes = min(n - (i - lane), (size_t)32);
                float best = x[i];
                for (unsigned step = 16; step; step /= 2) {{
                    float other = __shfl_down_sync({mask}, best, step);
                    best = lane + step < lanes ? fmaxf(best, other) : best;
                }}
                if (!lane) largest[i / 32] = best;
            }}
        }}
        void groupMax(const float *x, float *largest, size_t n) {{
            k<<<(n + 255) / 256, 256>>>(x, largest, n);
        }}"""
        return check_text(catalog.find("warp_max"), text)

    def test_a_guard_earns_the_same_as_an_early_return(self):
        for guard in ("if (i < n)", "if (i >= n) return;"):
            result = self.check(guard, "0xffffffffu")
            self.assertEqual(result.score, 1, result.feedback)

    def test_a_mask_made_by_too_wide_a_shift_is_named(self):
        result = self.check("if (i < n)", "(1u << lanes) - 1")
        self.assertRegex(result.feedback, r"warp_max.cu:8: warning: .*shift")
