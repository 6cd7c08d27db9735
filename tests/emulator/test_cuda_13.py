"""Spellings that CUDA 13 has, and the headers of a toolkit that is installed beside cuemu."""

import shutil
import unittest

from cuemu_support import CuemuTest

SPELLINGS = r"""
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <stdio.h>
namespace cg = cooperative_groups;

#define WIDE(name) \
    static_assert(sizeof(name##4_16a) == 32 && alignof(name##4_16a) == 16); \
    static_assert(sizeof(name##4_32a) == 32 && alignof(name##4_32a) == 32);
WIDE(long) WIDE(ulong) WIDE(longlong) WIDE(ulonglong) WIDE(double)

__device__ double4_32a wide;
__device__ int results[6];

__global__ void spell() {
    __shared__ cg::block_tile_memory<128> room;
    __shared__ int handed;
    cg::thread_block block = cg::this_thread_block(room);
    cg::thread_block_tile<32, cg::thread_block> warp = cg::tiled_partition<32>(block);
    int rank = cg::thread_rank(block);
    int sum = cg::reduce(cg::tiled_partition<64>(block), rank, cg::plus<int>());
    cg::invoke_one(block, [&] { handed = 7; });
    block.barrier_wait(block.barrier_arrive());
    int once = cg::invoke_one_broadcast(warp, [] { return atomicAdd(&results[0], 0) + 5; });
    cg::sync(block);
    if (warp.meta_group_rank() == 0)
        cg::reduce_store_async(warp, &results[1], rank, cg::greater<int>());
    if (rank == 127) {
        double4_16a narrow = make_double4_16a(1, 2, 3, 4);
        wide = make_double4_32a(narrow.w, narrow.z, narrow.y, narrow.x);
        results[2] = sum, results[3] = handed + once, results[4] = cg::group_size(block);
        results[5] = cg::this_grid().dim_threads().x + cg::this_grid().thread_index().x;
    }
}

int main() {
    cudaStream_t stream;
    cudaGraph_t graph, empty;
    size_t nodes = 0;
    cudaStreamCreate(&stream);
    nvtxNameCudaStreamA(stream, "capture");
    cudaGraphCreate(&empty, 0);
    graph = empty;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    spell<<<1, 128, 0, stream>>>();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphGetNodes(graph, nullptr, &nodes);

    spell<<<1, 128>>>();
    int r[6];
    double4_32a w;
    cudaMemcpyFromSymbol(r, results, sizeof r);
    cudaMemcpyFromSymbol(&w, wide, sizeof w);
    printf("%zu %d %d %d %d %d %g %g\n", nodes, r[1], r[2], r[3], r[4], r[5], w.x, w.w);
    cudaGraphDestroy(graph), cudaGraphDestroy(empty), cudaStreamDestroy(stream);
}
"""

# Counter stands in for cuda::atomic, which would need CCCL.
UPDATES = r"""
#include <cooperative_groups/reduce.h>
#include <stdio.h>
namespace cg = cooperative_groups;
struct Counter {
    int value;
    __device__ int fetch_add(int x) { return atomicAdd(&value, x); }
};
__device__ Counter counter = {100};
__global__ void update() {
    auto four = cg::tiled_partition<4>(cg::this_thread_block());
    int before = cg::exclusive_scan_update(four, counter, 2);
    int through = cg::inclusive_scan_update(four, counter, 1);
    cg::reduce_update_async(four, counter, 3, cg::plus<int>());
    four.sync();
    if (threadIdx.x == 3) printf("%d %d %d\n", before, through, counter.fetch_add(0));
}
int main() { update<<<1, 4>>>(); return cudaDeviceSynchronize(); }
"""


class Cuda13Test(CuemuTest):
    def test_vector_types_groups_and_a_graph_that_capture_replaces(self):
        output = self.build_and_run(self.write("a.cu", SPELLINGS))
        self.assertEqual(output, f"1 31 {sum(range(64, 128))} 12 128 255 4 1\n")

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_nvcc_has_those_spellings(self):
        done = self.call("nvcc", "-ptx", self.write("a.cu", SPELLINGS))
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_scans_and_reductions_that_update_an_atomic(self):
        self.assertEqual(self.build_and_run(self.write("a.cu", UPDATES)), "106 112 124\n")

    def test_a_toolkit_header_is_refused_by_name_whether_or_not_it_is_installed(self):
        for header in ("nvtx3/nvtx3.hpp", "sm_60_atomic_functions.h"):
            self.write(f"toolkit/include/{header}", "int leaked = ;\n")
            for path in (self.folder / "toolkit/include", self.scratch):
                source = self.write("a.cu", f"\n#include <{header}>\n")
                done = self.cuemu("-c", source, CPLUS_INCLUDE_PATH=str(path))
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, rf"^a\.cu:2: error: cuemu does not .*\({header}\)")
                self.assertNotIn("leaked", done.stderr)
