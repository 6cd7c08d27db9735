"""Thrust, libcu++ and CUB: finding CCCL, what is refused, and the mistakes that are named."""

import shutil
import subprocess
import unittest

from cuemu_support import CUEMU, RUNNER, CuemuTest

FOUND = subprocess.run([*RUNNER, CUEMU, "--print-cccl"], capture_output=True, text=True)
needs_cccl = unittest.skipIf(FOUND.returncode, FOUND.stderr.strip())

CUB = """#include <cub/cub.cuh>
#include <cuda_fp16.h>
using Reduce = cub::BlockReduce<int, 64>;
__global__ void reuse(int *out) {
    __shared__ Reduce::TempStorage storage;
    int first = Reduce(storage).Sum(1);
    int second = Reduce(storage).Sum(2); // reuse
    if (threadIdx.x == 0) *out = first + second;
}
__global__ void some() { if (threadIdx.x < 32) Reduce().Sum(1); } // some
__global__ void fromThree(int *out) {
    __shared__ cub::WarpScan<int, 4>::TempStorage storage;
    cub::WarpScan<int, 4> warp(storage);
    int items[] = {1, 0}, *own = out + threadIdx.x;
    cub::BlockScan<int, 4>().InclusiveScan(items, items, 3, cub::Sum());
    own[0] = items[1];
    warp.Scan(1, own[4], own[8], 3, cub::Sum());
    warp.InclusiveScan(1, own[12], 3, cub::Sum());
}
struct IsOdd { __device__ bool operator()(int x) const { return x % 2; } };
struct Halve { __device__ void operator()(int &x) const { x /= 2; } };
void printForms(void *s, size_t bytes, int *d, int *n) {
    int h[] = {3, 3, 8, 1, 1, 4, /* offsets */ 0, 2, 2, 6}, seen[16], *out = d + 16;
    auto show = [&](const void *from, int count) { // And restore the input.
        cudaMemcpy(seen, from, count * sizeof(int), cudaMemcpyDeviceToHost);
        for (int i = 0; i < count; i++) std::cout << seen[i] << (i + 1 < count ? "," : " ");
        cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    };
    show(d, 0);
    fromThree<<<1, 4>>>(out), show(out, 16);
    cub::DeviceSelect::If(s, bytes, d, n, 6, IsOdd()), show(d, 4), show(n, 1);
    cub::DeviceSelect::Flagged(s, bytes, d + 2, d + 6, n, 4), show(d + 2, 3);
    cub::DeviceSelect::UniqueByKey(s, bytes, d, d + 4, out, out + 4, n, 6), show(out, 8);
    cub::DeviceScan::InclusiveScanInit(s, bytes, d, out, cub::Max(), 5, 4), show(out, 4);
    cub::DeviceScan::InclusiveScan(s, bytes, d, cub::Min(), 5), show(d, 5);
    cub::DeviceScan::ExclusiveScan(s, bytes, d, cub::Sum(), 1, 3), show(d, 3);
    cub::DeviceFor::ForEachN(s, bytes, d, 2, Halve()), show(d, 3);
    auto *pairs = (cub::KeyValuePair<int, int> *)out;
    cub::DeviceSegmentedReduce::ArgMin(s, bytes, d, pairs, 3, d + 6, d + 7), show(out, 6);
    half halves[] = {3.f, 2.f, 4.f, 0.f};
    cudaMemcpy(out, halves, sizeof halves, cudaMemcpyHostToDevice);
    cub::DeviceReduce::Min(s, bytes, (half *)out, (half *)n, 3);
    cudaMemcpy(halves, n, sizeof(half), cudaMemcpyDeviceToHost);
    std::cout << float(halves[0]);
}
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
    if (is("forms")) printForms(d_scratch, bytes, d_in, d_out);
    if (is("little")) cub::DeviceReduce::Sum(d_scratch, bytes = 1, d_in, d_out, 100); // little
    if (is("segments")) { // Out of order and with gaps. nvcc is slow on this call, so it is here.
        int h[] = {9, 1, 3, 1, 9, 2, 7, 2, /* values */ 0, 1, 2, 3, 4, 5, 6, 7, 5, 1, 8, 4};
        cudaMemcpy(d_in, h, sizeof h, cudaMemcpyHostToDevice);
        cub::DeviceSegmentedSort::StableSortPairsDescending(
            d_scratch, bytes, d_in, d_in + 20, d_in + 8, d_in + 28, 8, 2, d_in + 16, d_in + 18);
        cudaMemcpy(h, d_in + 20, 16 * sizeof(int), cudaMemcpyDeviceToHost);
        for (int i = 0; i < 16; i++) printf("%d", h[i]);
    }
    cudaDeviceSynchronize();
}
"""
THRUST = """#include <cuda/atomic>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/inner_product.h>
#include <thrust/partition.h>
#include <thrust/sort.h>
#include <thrust/transform_scan.h>
#include <cuda_bf16.h>
template <class T> constexpr int bits(T x) { return __builtin_bit_cast(unsigned short, x); }
using Half = cuda::std::numeric_limits<half>;
using Brain = cuda::std::numeric_limits<nv_bfloat16>;
static_assert(bits(Half::lowest()) == 0xfbff && bits(Half::epsilon()) == 0x1400);
static_assert(bits(Brain::max()) == 0x7f7f && bits(Brain::infinity()) == 0x7f80);
__host__ __device__ int side() { NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return 1;), (return 2;)) }
void printOrders() {
    thrust::device_vector<float> v(80);
    auto mixed = [] __device__(int i) { return i % 7 ? i * 37 % 80 : NAN; };
    thrust::tabulate(v.begin(), v.end(), mixed);
    thrust::sort(v.begin(), v.end(), thrust::greater<float>());
    printf("%g %g %d ", float(v[11]), float(v[12]), thrust::is_sorted(v.rbegin(), v.rend() - 12));
    thrust::sequence(v.begin(), v.end());
    thrust::partition(v.begin(), v.begin() + 7, [] __device__(int x) { return x % 2 == side(); });
    for (int i = 0; i < 7; i++) printf("%g", float(v[i]));
    printf(" %d", side());
}
void printTotals(int *calls) {
    thrust::device_vector<float> v(100, 0.5f);
    cuda::std::plus<float> add;
    auto count = [=] __host__ __device__(float x) { return cuda::atomic_ref<int>(*calls)++, x; };
    printf("%d ", thrust::reduce(v.begin(), v.end(), 0, add));
    printf("%d ", thrust::transform_reduce(v.begin(), v.end(), cuda::std::negate<>(), 0, add));
    printf("%d ", thrust::inner_product(v.begin(), v.end(), v.begin(), 0, add, add));
    thrust::transform_inclusive_scan(v.begin(), v.end(), v.begin(), count, add);
    printf("%d", int(*thrust::device_pointer_cast(calls)) - 1);
}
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
    if (is("orders")) printOrders();
    if (is("totals")) printTotals(p);
    if (is("tree")) { // Added one by one, these floats would stop growing at the first.
        thrust::device_vector<float> ones(1 << 12, 1);
        ones[0] = 1 << 24;
        return thrust::reduce(ones.begin(), ones.end()) < (1 << 24) + 4000;
    }
    cudaDeviceSynchronize();
}
"""
STAGES = """#include <cooperative_groups.h>
#include <cuda/pipeline>
namespace cg = cooperative_groups;
enum { THREADS = 64, TILES = 5 };
enum How { RIGHT, UNWAITED, EARLY, UNRELEASED };
__global__ void byBarrier(const int *in, int *out, How how) {
    __shared__ int tile[THREADS];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, THREADS);
    block.sync();
    for (int i = 0; i < TILES; i++) {
        cuda::memcpy_async(block, tile, in + i * THREADS, sizeof tile, barrier);
        if (how == UNWAITED) return void(out[threadIdx.x] = tile[0]); // unwaited
        barrier.arrive_and_wait();
        out[blockIdx.x * THREADS + threadIdx.x] += tile[THREADS - 1 - threadIdx.x];
        auto token = barrier.arrive();
        barrier.wait(std::move(token));
    }
}
template <class Pipe>
__device__ void stream(Pipe pipe, int from, const int *in, int *out, How how) {
    __shared__ int tiles[2][THREADS];
    for (int used = 0, asked = 0; used < TILES; used++) {
        for (; asked < TILES && asked < used + 2; asked++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[asked % 2][from], in + asked * THREADS + from,
                               cuda::aligned_size_t<4>(4), pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        if (how == EARLY) return void(out[threadIdx.x] = tiles[1][from]); // early
        out[blockIdx.x * THREADS + threadIdx.x] += tiles[used % 2][THREADS - 1 - threadIdx.x];
        if (how != UNRELEASED) pipe.consumer_release();
    }
}
__global__ void byThread(const int *in, int *out, How how) {
    stream(cuda::make_pipeline(), THREADS - 1 - threadIdx.x, in, out, how);
}
__global__ void byBlock(const int *in, int *out, How how) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    stream(cuda::make_pipeline(cg::this_thread_block(), &state), threadIdx.x, in, out, how);
}
int main(int, char **argv) {
    int h[TILES * THREADS], *in, *out;
    for (int i = 0; i < TILES * THREADS; i++) h[i] = i;
    cudaMalloc(&in, sizeof h);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof h);
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    byBarrier<<<3, THREADS>>>(in, out, is("unwaited") ? UNWAITED : RIGHT);
    byThread<<<3, THREADS>>>(in, out, is("early") ? EARLY : RIGHT);
    byBlock<<<3, THREADS>>>(in, out, is("unreleased") ? UNRELEASED : RIGHT);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; is("right") && i < 3 * THREADS; i++)
        if (h[i] != 3 * (10 * THREADS + TILES * (THREADS - 1 - i % THREADS))) return 2;
    cudaFree(in);
    cudaFree(out);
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
            "long": "out-of-bounds read in kernel cub::DeviceReduce.*element 100 of d_in.*count or",
            "host": ".*host memory",
            "reuse": "race on shared memory",
            "some": "not all threads reach this barrier",
        }
        self.assert_named(CUB, cases)
        self.assertEqual(self.call(*RUNNER, "./a.out", "segments").stdout, "0311072202130657")
        self.assertEqual(
            self.call(*RUNNER, "./a.out", "forms").stdout,
            "4,5,6,7,4,5,6,7,3,4,5,6,4,5,6,7 3,3,1,1 4 1,1,4 3,8,1,4,1,0,2,6 5,5,8,8 3,3,3,1,1 "
            "1,4,7 1,1,8 0,3,1,2147483647,1,1 2",
        )
        self.assertRegex(
            self.call(*RUNNER, "./a.out", "little").stderr,
            f"(?s)^a.cu:{line_of(CUB, 'little')}: note: cub::DeviceReduce did nothing.*was given 1",
        )

    @needs_cccl
    def test_thrust_and_atomics(self):
        flags = ("--extended-lambda", f"-I{FOUND.stdout.strip()}")
        self.build(self.write("a.cu", THRUST), *flags, CUEMU_CCCL="nowhere")
        cases = {
            "short": f"out-of-bounds write.*allocated at a.cu:{line_of(THRUST, 'allocated')}"
            ".*hint: .*each output has room",
            "raw": "write .* device memory on the host",
            "race": "race on global memory in kernel thrust::for_each",
            "over": "out-of-bounds atomic update",
            "relaxed": "race on global memory",
        }
        self.assert_named(THRUST, cases)
        self.assertEqual(self.call(*RUNNER, "./a.out", "orders").stdout, "nan 79 1 1356420 2")
        self.assertEqual(self.call(*RUNNER, "./a.out", "totals").stdout, "50 -50 100 100")
        for checks in "01":
            for name in ("released", "tree"):
                done = self.call(*RUNNER, "./a.out", name, CUEMU_CHECKS=checks)
                self.assertEqual(done.returncode, 0, done.stderr)

    @needs_cccl
    def test_barriers_and_pipelines(self):
        self.build(self.write("a.cu", STAGES))
        for checks in "01":
            done = self.call(*RUNNER, "./a.out", "right", CUEMU_CHECKS=checks)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
        unwaited = "read before an asynchronous copy was waited for"
        self.assert_named(STAGES, {"unwaited": "race on shared memory", "early": unwaited})
        done = self.call(*RUNNER, "./a.out", "unreleased")
        self.assertRegex(done.stderr, r"^a.cu:\d+: error: .*(deadlock|waits|never)")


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
        messages = self.errors_for("#include <cub/block/block_shuffle.cuh>")
        self.assert_first_error(messages, 1, "does not support this part of CUB")
        for code, name in {
            "using E = cub::BlockShuffle<int, 32>;": "BlockShuffle",
            "void f(cub::WarpReduce<int> w) { w.HeadSegmentedSum(1, 1); }": "HeadSegmentedSum",
        }.items():
            messages = self.errors_for(f"#include <cub/warp/warp_reduce.cuh>\n{code}")
            self.assert_first_error(messages, 2, f"does not support this part of CUB ({name})")

    def test_a_form_of_a_call_that_is_missing(self):
        source = """#include <cub/device/device_histogram.cuh>
            void f(int *p, size_t n) {
                cub::DeviceHistogram::HistogramEven(p, n, p, p, 4, 0, 3, 4, 4, 16);
            }"""
        for compiler in filter(shutil.which, ("c++", "clang++")):
            messages = self.errors_for(source, "-ccbin", compiler)
            self.assert_first_error(messages, 3, "this part of CUB (HistogramEven of rows)")

    @needs_cccl
    def test_what_needs_a_gpu_is_refused(self):
        messages = self.errors_for("#include <cuda/latch>")
        self.assert_first_error(messages, 1, "does not support this part of libcu++ (cuda/latch)")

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
