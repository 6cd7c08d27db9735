// Mistakes with the tensor cores, PTX, clusters, wide tiles and child kernels. Never run these on a
// GPU: several hang it. cases.h explains the comments.
// Build: nvcc -arch=sm_90 -rdc=true device_features.cu
// clang-format off
#include "../cases.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void loadTile(float *c, int offset, int stride, int perLane) {
    Sums sums;
    if (offset)
        wmma::load_matrix_sync(sums, c + offset, 16, wmma::mem_row_major); // tileStart: error misaligned-access /load_matrix_sync.*byte 16 of.*multiple of 32 bytes/
    else if (perLane)
        wmma::load_matrix_sync(sums, c + threadIdx.x * 8, 16, wmma::mem_row_major); // tilePerLane: error divergent-warp /disagree about this load_matrix_sync.*lanes 0 and 1 pass different pointers/
    else if (stride != 16)
        wmma::load_matrix_sync(sums, c, stride, wmma::mem_row_major); // tileStride: error misaligned-access /leading dimension is 17 elements.*multiple of 4/
    else
        wmma::load_matrix_sync(sums, c, 16, wmma::mem_row_major); // tileTooLarge: error out-of-bounds /holds 240 floats/
    __syncthreads();
    for (float sum : sums.x)
        c[threadIdx.x] += sum;
}
CASE(tileStart) { loadTile<<<1, 32>>>(zeros<float>(512), 4, 16, 0); }
CASE(tilePerLane) { loadTile<<<1, 32>>>(zeros<float>(512), 0, 16, 1); }
CASE(tileStride) { loadTile<<<1, 32>>>(zeros<float>(512), 0, 17, 0); }
CASE(tileTooLarge) { loadTile<<<1, 32>>>(zeros<float>(240), 0, 16, 0); }

__global__ void someLanes(int how) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a = {};
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b = {};
    Sums sums = {};
    if (how == 0)
        wmma::mma_sync(sums, a, b, sums); // shortWarp: error divergent-warp /reach this mma_sync.*lane 16 is beyond the end of the block/
    if (how == 1 && threadIdx.x < 20)
        wmma::mma_sync(sums, a, b, sums); // lanesAtBarrier: error divergent-warp /only lanes 0x000fffff came; lane 20 waits at the barrier/
    if (how == 2 && threadIdx.x % 2 == 0)
        wmma::mma_sync(sums, a, b, sums); // twoBranches: error divergent-warp /lane 1 called mma_sync at/
    else if (how == 2)
        wmma::mma_sync(sums, a, b, sums), __nanosleep(1); // Or the compiler makes one call of the two.
    __syncthreads();
}
CASE(shortWarp) { someLanes<<<1, 16>>>(0); }
CASE(lanesAtBarrier) { someLanes<<<1, 32>>>(1); }
CASE(twoBranches) { someLanes<<<1, 32>>>(2); }

__global__ void addToTiles(float *c, int filled) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    Sums zero{}, product, sums[2];
    wmma::fill_fragment(a, 1);
    wmma::fill_fragment(b, 1);
    wmma::mma_sync(product, a, b, zero);
    for (int i = 0; i < 2; i++) {
        if (i < filled)
            sums[i] = product;
        wmma::mma_sync(sums[i], a, b, sums[i]); // unfilledSums: error uninitialized-read /mma_sync adds to an accumulator that was never set.*fill_fragment/
        wmma::store_matrix_sync(c + 256 * i, sums[i], 16, wmma::mem_row_major);
    }
}
CASE(unfilledSums) { addToTiles<<<1, 32>>>(blank<float>(512), 1); }

__global__ void guardOnlyTheLoad(const half *tile, int rows) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    Sums sums{};
    if (blockIdx.x * 16 < rows)
        wmma::load_matrix_sync(a, tile, 16);
    wmma::load_matrix_sync(b, tile, 16);
    wmma::mma_sync(sums, a, b, sums); // unloadedA: error uninitialized-read /multiplies a matrix_a fragment that was never loaded.*block 1.*load_matrix_sync/
}
CASE(unloadedA) { guardOnlyTheLoad<<<2, 32>>>(zeros<half>(256), 16); }

__global__ void loadOneTwice(const float *tile) {
    wmma::fragment<wmma::matrix_a, 16, 16, 8, wmma::precision::tf32, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 8, wmma::precision::tf32, wmma::col_major> b[2];
    wmma::fragment<wmma::accumulator, 16, 16, 8, float> sums{};
    wmma::load_matrix_sync(a, tile, 8);
    wmma::load_matrix_sync(b[0], tile, 8);
    wmma::load_matrix_sync(b[0], tile + 128, 8);
    wmma::mma_sync(sums, a, b[1], sums); // unloadedB: error uninitialized-read /multiplies a matrix_b fragment/
}
CASE(unloadedB) { loadOneTwice<<<1, 32>>>(zeros<float>(256)); }

__global__ void storeOneTile(float *c) {
    Sums sums;
    wmma::fill_fragment(sums, (float)threadIdx.x);
    wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major); // twoWarpsOneTile: error global-race /thread 32/
}
CASE(twoWarpsOneTile) { storeOneTile<<<1, 64>>>(blank<float>(256)); }

__global__ void staged(unsigned *out, const int *in, int pending, int how) {
    __shared__ __align__(16) int tile[2 * 32 * 4];
    unsigned row = (unsigned)__cvta_generic_to_shared(tile + threadIdx.x * 4), word = 0;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(row), "l"(in + threadIdx.x * 4));
    asm volatile("cp.async.commit_group;");
    if (!pending)
        asm volatile("cp.async.wait_group 0;");
    asm volatile("cp.async.wait_group 1;");
    __syncthreads();
    if (how == 0)
        word = tile[127 - threadIdx.x]; // wrongGroup: error uninitialized-read /read before an asynchronous copy was waited for.*thread 31 started the copy at .*device_features.cu:[0-9]+/
    if (how == 1)
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(word) : "r"(row)); // matrixInFlight: error uninitialized-read /asynchronous copy.*tile/
    if (how == 2)
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1+8];" : "=r"(word) : "r"(row)); // oddRow: error misaligned-access /byte 8 of tile.*multiple of 16/
    if (how == 3 && threadIdx.x < 8)
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(word) : "r"(row)); // eightLanes: error divergent-warp /reach this ldmatrix.*lane 8 has left the kernel/
    if (how == 4)
        asm volatile("ld.shared.u32 %0, [%1];" : "=r"(word) : "r"(threadIdx.x * 4)); // bareOffset: error illegal-address /__cvta_generic_to_shared/
    if (how == 5)
        asm volatile("ld.shared.u32 %0, [%1+1024];" : "=r"(word) : "r"(row)); // pastTheTile: error out-of-bounds /element 256 of tile/
    if (how == 6) {
        asm volatile("cp.async.wait_group 0;");
        word = threadIdx.x == 31 ? tile[0] : 0; // waitAfterBarrier: error shared-race /hint: an asynchronous copy can land/
    }
    out[threadIdx.x] = word;
}
static void stage(int pending, int how) { staged<<<1, 32>>>(blank<unsigned>(32), zeros<int>(128), pending, how); }
CASE(wrongGroup) { stage(1, 0); }
CASE(matrixInFlight) { stage(1, 1); }
CASE(oddRow) { stage(0, 2); }
CASE(eightLanes) { stage(0, 3); }
CASE(bareOffset) { stage(0, 4); }
CASE(pastTheTile) { stage(0, 5); }
CASE(waitAfterBarrier) { stage(1, 6); }

__global__ void groupCopy(int *out, const int *in) {
    __shared__ int tile[32];
    cg::memcpy_async(cg::this_thread_block(), tile, in, sizeof tile);
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x]; // noGroupWait: error uninitialized-read /asynchronous copy.*cg::wait/
}
CASE(noGroupWait) { groupCopy<<<1, 32>>>(blank<int>(32), zeros<int>(32)); }

__global__ void __cluster_dims__(2) neighbours(int *out, int how) {
    __shared__ int mine[2];
    cg::cluster_group cluster = cg::this_cluster();
    int *theirs = cluster.map_shared_rank(mine, cluster.block_rank() ^ 1);
    if (how == 0)
        theirs[1] = 1; // beforeStart: error shared-race /write of the shared memory of a block that may not have started.*rank 1/
    mine[0] = 0;
    cluster.sync();
    if (how == 1) {
        mine[0] = 1;
        __syncthreads();
        if (blockIdx.x == 1)
            *out = theirs[0]; // blockBarrier: error shared-race /block 0, thread 0 writes it.*cluster.sync/
    }
    if (how == 2)
        out[blockIdx.x] = theirs[1]; // unwrittenRemote: error uninitialized-read /element 1 of mine/
    if (how == 3)
        theirs[2] = 1; // remoteBounds: error out-of-bounds /element 2 of mine/
    if (how == 4)
        cluster.map_shared_rank(mine, 2); // badRank: error out-of-bounds /rank is 2, and the cluster has 2 blocks/
    cluster.sync();
    if (how == 5 && blockIdx.x == 0)
        *out = theirs[0]; // ownerEndsLater: error shared-race /may have ended in kernel neighbours, block 0.*after the last/
    if (how == 6 && blockIdx.x == 1)
        *out = theirs[0]; // ownerEndedEarlier: error shared-race /may have ended in kernel neighbours, block 1/
}
CASE(beforeStart) { neighbours<<<2, 1>>>(blank<int>(2), 0); }
CASE(blockBarrier) { neighbours<<<2, 1>>>(blank<int>(2), 1); }
CASE(unwrittenRemote) { neighbours<<<2, 1>>>(blank<int>(2), 2); }
CASE(remoteBounds) { neighbours<<<2, 1>>>(blank<int>(2), 3); }
CASE(badRank) { neighbours<<<2, 1>>>(blank<int>(2), 4); }
CASE(ownerEndsLater) { neighbours<<<2, 1>>>(blank<int>(2), 5); }
CASE(ownerEndedEarlier) { neighbours<<<2, 1>>>(blank<int>(2), 6); }
CASE(partOfACluster) { neighbours<<<3, 1>>>(blank<int>(2), 7); } // partOfACluster: error failed-launch /cudaErrorInvalidClusterSize.*3 blocks cannot be cut/

__global__ void __cluster_dims__(2) acrossClusters(int *v) {
    if (blockIdx.x == 0)
        v[0] = 1;
    cg::this_cluster().sync();
    v[1 + blockIdx.x] = v[0]; // otherCluster: error global-race /block 2.*block 0, thread 0 writes/
}
CASE(otherCluster) { acrossClusters<<<4, 1>>>(blank<int>(5)); }

__global__ void waitInTiles() {
    cg::tiled_partition<64>(cg::this_thread_block()).sync(); // shortTile: error divergent-barrier /96 threads are not a whole number of tiles of 64/
}
CASE(shortTile) { waitInTiles<<<1, 96>>>(); }

__global__ void storeToGlobal() {
    __shared__ int word;
    asm volatile("st.global.u32 [%0], 1;" ::"l"(&word)); // sharedAsGlobal: error illegal-address /not an address in global memory/
}
CASE(sharedAsGlobal) { storeToGlobal<<<1, 1>>>(); cudaDeviceSynchronize(); }

__global__ void wide(int *out, int how) {
    __shared__ int values[128];
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    values[threadIdx.x] = 1;
    if (how == 1 && threadIdx.x < 40)
        tile.sync(); // partOfATile: error divergent-barrier /barrier of their tile.*40 of 64/
    if (how == 2 && threadIdx.x < 64)
        asm volatile("bar.sync 1, 96;"); // wrongCount: error divergent-barrier /numbered barrier.*64 of 96/
    if (how == 0) {
        tile.sync();
        out[threadIdx.x] = values[threadIdx.x % 64]; // otherTile: error shared-race /thread (64|127).*thread (0|63) writes/
    }
    __syncthreads();
}
CASE(otherTile) { wide<<<1, 128>>>(blank<int>(128), 0); }
CASE(partOfATile) { wide<<<1, 128>>>(nullptr, 1); }
CASE(wrongCount) { wide<<<1, 128>>>(nullptr, 2); }

__global__ void child(int *v) { v[threadIdx.x] = 1; } // childOverruns: error out-of-bounds /in kernel child.*element 4/
__global__ void parent(int *v, int how) {
    __shared__ int tile[4];
    int own = 0;
    if (how == 0)
        child<<<1, 5>>>(v);
    if (how == 1)
        child<<<1, 4>>>(v ? v : tile); // sharedArgument: error illegal-address /pointer to shared memory is passed to kernel child/
    if (how == 2)
        child<<<1, 1>>>(v ? v : &own); // localArgument: error illegal-address /pointer to local memory/
    if (how == 3)
        child<<<0, 1>>>(v); // emptyChild: error failed-launch /launch of child failed with cudaErrorInvalidConfiguration.*in kernel parent/
    if (how == 4)
        parent<<<1, 1>>>(v, how); // endlessFamily: error endless-kernel /launches of kernel parent seem never to end/
}
CASE(childOverruns) { parent<<<1, 1>>>(blank<int>(4), 0); }
CASE(sharedArgument) { parent<<<1, 1>>>(nullptr, 1); }
CASE(localArgument) { parent<<<1, 1>>>(nullptr, 2); }
CASE(emptyChild) { parent<<<1, 1>>>(nullptr, 3); }
CASE(endlessFamily) { parent<<<1, 1>>>(nullptr, 4); }
