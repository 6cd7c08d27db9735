"""Thrust, libcu++ and CUB: finding CCCL, what is refused, and the mistakes that are named."""

import subprocess
import unittest

from cuemu_support import CUEMU, RUNNER, CuemuTest

FOUND = subprocess.run([*RUNNER, CUEMU, "--print-cccl"], capture_output=True, text=True)
needs_cccl = unittest.skipIf(FOUND.returncode, FOUND.stderr.strip())

CUB = """#include <cub/cub.cuh>
using Reduce = cub::BlockReduce<int, 64>;
__global__ void reuse(int *out) {
    __shared__ Reduce::TempStorage storage;
    int first = Reduce(storage).Sum(1);
    int second = Reduce(storage).Sum(2); // reuse
    if (threadIdx.x == 0) *out = first + second;
}
__global__ void some() { if (threadIdx.x < 32) Reduce().Sum(1); } // some
int main(int, char **argv) {
    int *d_in, *d_out, h_in[100] = {};
    size_t bytes = 1 << 16;
    void *d_scratch;
    cudaMalloc(&d_in, sizeof h_in);
    cudaMalloc(&d_out, sizeof(int));
    cudaMalloc(&d_scratch, bytes);
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    if (is("unset")) cub::DeviceReduce::Sum(d_scratch, bytes, d_in, d_out, 100); // unset
    cudaMemset(d_in, 0, sizeof h_in);
    if (is("long")) cub::DeviceReduce::Sum(d_scratch, bytes, d_in, d_out, 101); // long
    if (is("host")) cub::DeviceReduce::Sum(d_scratch, bytes, &h_in[0], d_out, 100); // host
    if (is("reuse")) reuse<<<1, 64>>>(d_out);
    if (is("some")) some<<<1, 64>>>();
    cudaDeviceSynchronize();
}
"""
THRUST = """#include <cuda/atomic>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
__global__ void over(int *p) { cuda::atomic_ref<int>(p[threadIdx.x])++; } // over
__global__ void handOver(int *p, cuda::memory_order order) {
    cuda::atomic_ref<int> flag(p[0]);
    if (blockIdx.x == 1) {
        p[1] = 5;
        flag.store(2, order);
    } else {
        while (flag.load() != 2) {}
        p[2] = p[1]; // relaxed
    }
}
int main(int, char **argv) {
    thrust::device_vector<int> many(100, 1), few(50); // allocated
    int *p = many.data().get();
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    auto add = [=] __device__(int x) { p[99] += x; }; // race
    if (is("short")) thrust::copy(many.begin(), many.end(), few.begin()); // short
    if (is("raw")) thrust::fill(p, p + 100, 7); // raw
    if (is("race")) thrust::for_each(few.begin(), few.end(), add);
    if (is("over")) over<<<1, 101>>>(p);
    if (is("relaxed")) handOver<<<2, 1>>>(p, cuda::memory_order_relaxed);
    if (is("released")) handOver<<<2, 1>>>(p, cuda::memory_order_release);
    if (is("tree")) { // Added one by one, these floats would stop growing at the first.
        thrust::device_vector<float> ones(1 << 12, 1);
        ones[0] = 1 << 24;
        return thrust::reduce(ones.begin(), ones.end()) < (1 << 24) + 4000;
    }
    cudaDeviceSynchronize();
#ifdef __CUDA_ARCH__ // The file is then preprocessed twice.
#endif
}
"""


def line_of(source, name):
    return next(i for i, text in enumerate(source.splitlines(), 1) if text.endswith(f"// {name}"))


class Mistakes(CuemuTest):
    def assert_named(self, source, cases):
        for name, words in cases.items():
            with self.subTest(name):
                done = self.call(*RUNNER, "./a.out", name)
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertRegex(done.stderr, f"(?s)^a.cu:{line_of(source, name)}: error: {words}")

    def test_cub_without_cccl(self):
        self.build(self.write("a.cu", CUB), CUEMU_CCCL=str(self.scratch))
        cases = {
            "unset": "read of memory that was never written in kernel cub::DeviceReduce",
            "long": "out-of-bounds read in kernel cub::DeviceReduce.*element 100 of d_in",
            "host": ".*host memory",
            "reuse": "race on shared memory",
            "some": "not all threads reach this barrier",
        }
        self.assert_named(CUB, cases)

    @needs_cccl
    def test_thrust_and_atomics(self):
        flags = ("--extended-lambda", f"-I{FOUND.stdout.strip()}")
        self.build(self.write("a.cu", THRUST), *flags, CUEMU_CCCL="nowhere")
        cases = {
            "short": f"out-of-bounds write.*allocated at a.cu:{line_of(THRUST, 'allocated')}",
            "raw": "write .* device memory on the host",
            "race": "race on global memory in kernel thrust::for_each",
            "over": "out-of-bounds atomic update",
            "relaxed": "race on global memory",
        }
        self.assert_named(THRUST, cases)
        for checks in "01":
            for name in ("released", "tree"):
                done = self.call(*RUNNER, "./a.out", name, CUEMU_CHECKS=checks)
                self.assertEqual(done.returncode, 0, done.stderr)


class Headers(CuemuTest):
    def test_without_cccl_the_line_to_install_it(self):
        self.write("old/thrust/version.h", "#define THRUST_VERSION 101702\n")
        self.write("old/cuda/std/version", "")
        self.write("usr/include/thrust/scan.h", "")
        settings = {"CUEMU_CCCL": "old", "CPLUS_INCLUDE_PATH": f"{self.folder}/usr/include"}
        for header in ("thrust/sort.h", "thrust/scan.h", "cuda/atomic"):
            done = self.cuemu(self.write("a.cu", f"\n#include <{header}>\n"), **settings)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"(?s)^a.cu:2: error: {header} needs CCCL.*pip install")

    def test_a_part_of_cub_that_is_missing(self):
        messages = self.errors_for("#include <cub/block/block_exchange.cuh>")
        self.assert_first_error(messages, 1, "does not support this part of CUB")
        for code, name in {
            "using E = cub::BlockExchange<int, 32, 4>;": "BlockExchange",
            "void f(cub::WarpReduce<int> w) { w.HeadSegmentedSum(1, 1); }": "HeadSegmentedSum",
        }.items():
            messages = self.errors_for(f"#include <cub/warp/warp_reduce.cuh>\n{code}")
            self.assert_first_error(messages, 2, f"does not support this part of CUB ({name})")

    @needs_cccl
    def test_what_needs_a_gpu_is_refused(self):
        messages = self.errors_for("#include <cuda/barrier>")
        self.assert_first_error(messages, 1, "does not support this part of libcu++ (cuda/barrier)")

    @needs_cccl
    def test_the_rest_of_a_toolkit_does_not_leak_in(self):
        self.write("toolkit/include/cusparse.h", "")
        for part in ("thrust", "cuda", "nv"):  # CUDA 12 keeps them all in one folder.
            (self.folder / "toolkit/include" / part).symlink_to(f"{FOUND.stdout.strip()}/{part}")
        source = "#include <cuda/std/limits>\n#include <cusparse.h>"
        messages = self.errors_for(source, f"-I{self.folder}/toolkit/include")
        self.assert_first_error(messages, 2, "does not support cuSPARSE")

    @needs_cccl
    def test_however_they_are_included(self):
        self.write("include/mine.h", "#include <cuda/std/limits>\n#include <thrust/host_vector.h>")
        self.write("a.cpp", "#define MINE <mine.h>\n#include MINE\nthrust::host_vector<int> v;")
        self.write("b.cu", "#include <cub/warp/warp_scan.cuh>\ncuda::maximum<> larger;")
        self.build("-c", "-Iinclude", "a.cpp", "b.cu")

    def test_other_programs_see_none_of_it(self):
        source = "// #include <thrust/sort.h>\n#include <cub/cub.cuh>\nint main() {}"
        self.assertNotIn("cccl.h", self.build("-M", self.write("a.cu", source)))
