"""An answer is compiled after the checker's headers, by cuemu and by nvcc alike."""

import re
import shutil
import subprocess
import unittest

from exercise_support import InScratchFolder, check_text, needs_emulator

from primer.exercises import bundle, catalog, harness, manifest

# It includes nothing. The checker's headers declare printf and uint32_t, but not assert.
ANSWER = """\
__global__ void add(const float *a, const float *b, float *c, size_t n) {
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) printf("%zu\\n", n);
    assert(n > 0);
    if (i < n) c[i] = a[i] + b[i];
}
void vectorAdd(const float *a, const float *b, float *c, size_t n) {
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}
"""


class MissingIncludes(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.exercise = manifest.load(catalog.find("vector_add").folder)

    @needs_emulator
    def test_the_emulator_rejects_only_what_the_checker_does_not_declare(self):
        result = check_text(self.exercise, ANSWER)
        self.assertFalse(result.passed)
        named = re.findall(r"\.cu:(\d+): warning: nvcc will reject", result.rejection.feedback)
        self.assertEqual(named, ["4"])
        self.assertTrue(check_text(self.exercise, "#include <assert.h>\n" + ANSWER).passed)

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_so_does_nvcc(self):
        answer = bundle.gather(self.exercise, self.exercise.file_name, ANSWER, {})
        for name, text in harness.files(self.exercise, answer, witnessed=False).items():
            (self.scratch / name).write_text(text)
        command = ["nvcc", "-c", harness.MAIN]
        done = subprocess.run(
            command, cwd=self.scratch, capture_output=True, text=True, check=False
        )
        self.assertEqual(re.findall(r"\.cu\((\d+)\): error", done.stderr), ["4"], done.stderr)
