"""What a real clangd shows, with no toolkit. PRIMER_ALL_FILES=1 tries every file of the course."""

import os
import re
import unittest

from front_door import ROOT, PrimerTest
from language_server import CLANGD, Clangd

SAMPLE = (
    "02_vector_add/exercises/vector_add/starter.cu",
    "12_clusters/cluster_normalize.cu",
    "20_libraries/cub_rows.cu",
    "20_libraries/cudnn_convolution.cu",
)
ABSENT = r"#include <(thrust/|torch/|cudnn|cusparse|cusolver|nvrtc|mpi)"
OWN = """\
#include "sizes.h"
#include <cuda_fp16.h>
__constant__ float weights[SIZE + EXTRA];
__device__ __noinline__ unsigned lane() {
    unsigned result;
    asm("mov.u32 %0, %%laneid; // %1" : "=r"(result) : "f"(1.f), "l"(2ull));
    return result;
}
__global__ void child(half) {}
template <int N> __global__ void __launch_bounds__(N) parent(float *__restrict__ out) {
    extern __shared__ float tile[];
    delete[] new int[N];
    child<<<1, 1>>>(tile[0]);
    __syncthreads();
    out[threadIdx.x] = __shfl_down_sync(~0u, weights[lane()], 1) + sqrtf(min(1, 2));
}
int main() { parent<32><<<dim3(1, 2), 32, 8>>>(nullptr); }
"""
MISTAKES = """\
__global__ void k(int *p) { p[threadIdx.w] = 1; }
void a() { k(nullptr); }
void b() { k<<<1, 1>>>(1.5f); }
void c() { cudaMaloc(nullptr, 4); }
"""


def course_files():
    found = [path for end in ("cu", "cuh", "h") for path in ROOT.glob(f"[0-9]*/**/*.{end}")]
    return sorted([*found, *ROOT.glob("common/*.h")])


@unittest.skipUnless(CLANGD, "needs clangd. Install it: sudo apt install clangd")
class Editor(PrimerTest):
    def setUp(self):
        super().setUp()
        self.clangd = Clangd()
        self.addCleanup(self.clangd.close)

    def test_the_course_has_no_false_error(self):
        everything = os.environ.get("PRIMER_ALL_FILES") == "1"
        for path in course_files() if everything else (ROOT / name for name in SAMPLE):
            with self.subTest(str(path.relative_to(ROOT))):
                self.assertEqual(self.clangd.open(path), [])
            self.clangd.shut(path)

    def test_real_errors_show_and_names_lead_to_the_emulators_headers(self):
        path = ROOT / "work" / "unsaved.cu"
        found = self.clangd.open(path, MISTAKES)
        self.assertEqual([each[:8] for each in found], [f"{n}: error" for n in (1, 2, 3, 4)])
        declared = self.clangd.declaration(path, 1, MISTAKES.index("threadIdx"))
        self.assertIn("/emulator/include/", declared)

    def test_a_working_copy_outside_the_course(self):
        self.primer(0, "start", "vector_add")
        path = self.scratch / "work" / "vector_add.cu"
        text = f'#include "../common/common.h"\nvoid f() {{ CHECK(oops); }}\n{path.read_text()}'
        (found,) = self.clangd.open(path, text)
        self.assertRegex(found, "2: error: .*'oops'")

    def test_a_project_of_ones_own(self):
        self.write('my "é" project/include/sizes.h', "#define SIZE 32\n")
        path = self.write('my "é" project/src/own.cu', OWN)
        project = path.parents[1]
        for _ in range(2):
            self.primer(0, "editor", project, "-I", project / "include", "-DEXTRA=1")
        self.assertEqual(self.clangd.open(path), [])


class Settings(PrimerTest):
    def test_a_file_of_ones_own_is_not_replaced(self):
        own = self.write(".clangd", "# mine\n")
        self.assertIn("cuemu/editor.h", self.primer(1, "editor", ".").stdout)
        self.assertEqual(own.read_text(), "# mine\n")
        self.assertIn("no folder lost", self.primer(2, "editor", "lost").stderr)

    def test_each_file_that_needs_an_absent_library_is_silenced(self):
        silenced = "|".join(re.findall(r"(?m)^    - (.*)", (ROOT / ".clangd").read_text()))
        needy = [path for path in course_files() if re.search(ABSENT, path.read_text())]
        self.assertGreater(len(needy), 3)
        for path in needy:
            self.assertRegex(path.relative_to(ROOT).as_posix(), f"^({silenced})$")
