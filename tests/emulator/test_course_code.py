"""Habits of real course code that tests/conformance/ cannot hold, because they need flags or
several files, or only the emulator's messages show the result."""

import re
import unittest

from cuemu_support import RUNNER, CuemuTest, needs

HABITS = """\
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <cuComplex.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>
#define T 4
#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#else
__device__ double atomicAdd(double *, double) { return 0; }
#endif

template <class E> struct SharedMemory {
    __device__ inline operator E *() { extern __shared__ int raw[]; return (E *)raw; }
};
class Shape {
  public:
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};
class Square : public Shape {
  public:
    __device__ Square(int side);
    __device__ int area() const override { return side * side; }
  private:
    int side;
};
__device__ Square::Square(int side) : side(side) { if (side < 0) return; }
struct Large { int values[500]; };
BOTH int sign(int x) { if (x < 0) return -1; return 1; }

template <class Function> __global__ void show(Large large, Function function) {
    __shared__ int first, second;
    float *dynamic = SharedMemory<float>();
    register int t = threadIdx.x;
    dynamic[t] = cuCabsf(cuCdivf(make_cuComplex(6, 8), make_cuComplex(0, 2)));
    [] { first = 1; second = 2; }();
    Shape *shape = new Square(3);
    printf("%d %g %d %d %d %d\\n", large.values[499 - t], dynamic[t], first + second,
           shape->area(), function(sign(-t - 1)), dim3(blockDim).x);
    delete shape;
}

int main() {
    Large large = {};
    large.values[499] = 7;
    int factor = 10;
    nvtxRangePushA("show");
    cudaProfilerStart();
    show<<<ceil(1 / 4.0), 1, T>>>(large, [=] __device__(int x) { return x * factor; });
    nvtxRangePop();
    return cudaDeviceSynchronize();
}
"""

ALLOCATIONS = """\
struct Image { char *pixels; };
__global__ void overrun(float *a, double *b, unsigned long *c, char *pixels) {
    a[4] = 0;
    b[4] = 0;
    c[4] = 0;
    pixels[4] = 0;
}
int main() {
    float *d_a; double *d_b; unsigned long *d_c[1]; Image image, *holder = &image;
    cudaMalloc((void **)&d_a, 4 * sizeof(float));
    cudaMalloc(reinterpret_cast<void **>(&d_b), 4 * sizeof(double));
    cudaMalloc(&d_c[0], 4 * sizeof(long));
    cudaMalloc((void **)(&(holder->pixels)), 4 * sizeof(char));
    overrun<<<1, 1>>>(d_a, d_b, d_c[0], image.pixels);
    return cudaDeviceSynchronize();
}
"""


class CourseCode(CuemuTest):
    def check_habits(self, *flags):
        output = self.build_and_run(self.write("a.cu", HABITS), "--extended-lambda", *flags)
        self.assertEqual(output, "7 5 3 9 -10 1\n")

    def test_habits(self):
        self.check_habits()

    @needs("clang++")
    def test_habits_with_clang(self):
        self.check_habits("-ccbin", "clang")

    def test_a_kernel_template_in_two_files_counts_its_shared_memory_once(self):
        kernel = "template <int N> __global__ void k() { __shared__ char s[N]; s[0] = 1; }\n"
        self.write("k.cuh", kernel)
        self.write(
            "a.cu", '__device__ int a;\n#include "k.cuh"\nvoid f() { k<40000><<<1, 1>>>(); }'
        )
        self.write(
            "b.cu",
            '#include <stdio.h>\n#include "k.cuh"\nint main() { cudaFuncAttributes a;\n'
            'cudaFuncGetAttributes(&a, k<40000>); printf("%zu", a.sharedSizeBytes); }',
        )
        self.assertEqual(self.build_and_run("a.cu", "b.cu"), "40000")

    def test_buffers_keep_their_names_and_types_through_casts(self):
        self.build(self.write("a.cu", ALLOCATIONS))
        messages = self.call(*RUNNER, "./a.out").stderr
        self.assertEqual(
            re.findall(r"which holds 4 ([\w ]+?)s? \(allocated as (\S+)", messages),
            [
                ("float", "d_a"),
                ("double", "d_b"),
                ("unsigned long", "d_c[0]"),
                ("char", "holder->pixels"),
            ],
            messages,
        )


if __name__ == "__main__":
    unittest.main()
