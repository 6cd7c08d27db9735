// Clusters, cudaLaunchKernelEx, tiles of several warps, and the rarer groups.
// Build: nvcc -arch=sm_90 clusters.cu
#include "conformance.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

enum { RESULTS = 32 };

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 cluster, unsigned threads,
                   size_t sharedBytes, Arguments... arguments) {
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributePriority;
    attributes[1].id = cudaLaunchAttributeClusterDimension;
    attributes[1].val.clusterDim = {cluster.x, cluster.y, cluster.z};
    cudaLaunchConfig_t config = {grid, dim3(threads), sharedBytes, nullptr, attributes, 2};
    cudaError_t error = cudaLaunchKernelEx(&config, kernel, arguments...);
    cudaGetLastError();
    return error;
}

__global__ void coordinates(int *out) {
    cg::cluster_group cluster = cg::this_cluster();
    cg::grid_group grid = cg::this_grid();
    unsigned rank;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    if (threadIdx.x == 1)
        out[grid.block_rank()] =
            (int)(grid.cluster_rank() * 100000 + rank * 10000 + cluster.block_index().y * 1000 +
                  cluster.num_blocks() * 100 + cluster.thread_rank());
}

// Each block holds 8 of its cluster's bins.
__global__ void histogram(int *out) {
    extern __shared__ int bins[];
    cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x < 8)
        bins[threadIdx.x] = 0;
    cluster.sync();
    unsigned bin = (threadIdx.x * threadIdx.x + blockIdx.x) % (8 * cluster.num_blocks());
    atomicAdd(cluster.map_shared_rank(bins, bin / 8) + bin % 8, 1);
    cluster.sync();
    if (threadIdx.x < 8)
        atomicAdd(&out[cluster.block_rank() * 8 + threadIdx.x], bins[threadIdx.x]);
}

__shared__ int atFileScope;

// Numbers go round the ring by remote stores, and then through global memory.
__global__ void __cluster_dims__(4) passRound(int *out) {
    __shared__ int slots[2];
    cg::cluster_group cluster = cg::this_cluster();
    unsigned next = (cluster.block_rank() + 1) % 4;
    int *theirs = cluster.map_shared_rank(slots, next);
    slots[0] = atFileScope = (int)blockIdx.x;
    cluster.sync();
    for (int round = 0; round < 3; round++) {
        theirs[1 - round % 2] =
            slots[round % 2] * 10 + *cluster.map_shared_rank(&atFileScope, 0) / 4;
        cluster.barrier_wait(cluster.barrier_arrive());
    }
    out[8 + blockIdx.x] = slots[1] * 10 + (int)cluster.query_shared_rank(theirs);
    cluster.sync();
    out[blockIdx.x] = out[8 + (blockIdx.x ^ 1)];
}

__global__ void storeMatrices(int *out) {
    __shared__ __align__(16) unsigned short tile[16 * 8];
    unsigned lane = threadIdx.x, row = (unsigned)__cvta_generic_to_shared(tile + lane % 16 * 8);
    asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(row),
                 "r"(lane * 0x10001 + 100), "r"(lane * 0x10001 + 200)
                 : "memory");
    __syncwarp();
    out[lane] = tile[lane * 4 + lane % 3];
}

// The tiles go round their loop a different number of times.
__global__ void wideTiles(int *out) {
    __shared__ int values[256];
    auto block = cg::this_thread_block();
    auto wide = cg::tiled_partition<128>(block);
    auto tile = cg::tiled_partition<64>(wide);
    int value = (int)threadIdx.x;
    for (unsigned round = 0; round <= threadIdx.x / 64; round++) {
        values[threadIdx.x] = value;
        tile.sync();
        value += values[threadIdx.x ^ 37];
        tile.sync();
    }
    int facts[] = {value,
                   cg::reduce(wide, value, cg::plus<int>()),
                   cg::inclusive_scan(wide, 2),
                   cg::exclusive_scan(tile, value),
                   tile.shfl(value, 40),
                   wide.any(threadIdx.x == 3) * 10 + tile.all(threadIdx.x != 70),
                   (int)(tile.meta_group_rank() * 10 + tile.meta_group_size()),
                   (int)wide.thread_rank()};
    for (int i = 0; i < 8 && tile.thread_rank() == 50; i++)
        out[threadIdx.x / 64 * 8 + i] = facts[i];
}

__global__ void partitions(int *out) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    auto labeled = cg::labeled_partition(warp, threadIdx.x % 3);
    auto binary = cg::binary_partition(warp, threadIdx.x < 5);
    out[threadIdx.x] = (int)(labeled.size() * 10000 + labeled.thread_rank() * 100 + binary.size());
}

__global__ void copyTogether(int *out, const int *in) {
    __shared__ int whole[RESULTS];
    __shared__ char odd[7];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, whole, in, sizeof whole);
    cg::memcpy_async(block, odd, sizeof odd, (const char *)in + 1, 100);
    cg::wait(block);
    out[threadIdx.x] = whole[RESULTS - 1 - threadIdx.x] + odd[threadIdx.x % 7];
}

int main() {
    cudaDeviceProp properties;
    MUST(cudaGetDeviceProperties(&properties, 0));
    printf("has clusters: %d\n", properties.clusterLaunch && properties.major >= 9);
    Results<int> out(RESULTS), in(RESULTS);
    MUST(launch(coordinates, dim3(4, 4), dim3(2, 2), 3, 0, out.device));
    out.print("clusters of 2 x 2", 16);
    coordinates<<<3, 3>>>(out.device);
    out.print("no clusters", 3);
    MUST(launch(histogram, 12, 3, 96, 32, out.device));
    out.print("histogram", 24);
    passRound<<<8, 1>>>(out.device);
    out.print("ring", 8);

    SHOW(launch(coordinates, 5, 2, 3, 0, out.device));
    SHOW(launch(coordinates, 16, 16, 3, 0, out.device));
    SHOW(launch(passRound, 8, 2, 1, 0, out.device));
    passRound<<<6, 1>>>(out.device);
    SHOW(cudaGetLastError());
    cudaLaunchConfig_t config = {dim3(16), dim3(32), 0, nullptr, nullptr, 0};
    int largest;
    MUST(cudaOccupancyMaxPotentialClusterSize(&largest, coordinates, &config));
    printf("largest cluster: %d\n", largest);
    SHOW(cudaFuncSetAttribute(coordinates, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(launch(coordinates, 16, 16, 3, 0, out.device));
    out.print("a cluster of 16", 16);
    puts(cudaGetErrorString(cudaErrorInvalidClusterSize));

    storeMatrices<<<1, 32>>>(out.device);
    out.print("stmatrix", RESULTS);
    wideTiles<<<1, 256>>>(out.device);
    out.print("wide tiles", RESULTS);
    partitions<<<1, 32>>>(in.device);
    copyTogether<<<1, 32>>>(out.device, in.device);
    in.print("partitions", 8);
    out.print("memcpy_async", 8);
}
