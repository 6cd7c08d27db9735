// Divides each row of a matrix by its sum. A row that is too long for one block's shared memory
// has to be read twice. Spread over a cluster's shared memory, it is read once.
// Build: nvcc -arch=sm_90 12_clusters/cluster_normalize.cu -o cluster_normalize
#include "clusters.h"

#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

enum { THREADS = 256, WARP = 32 };

static void normalizeOnHost(const float *in, float *out, size_t nx, size_t ny) {
    for (size_t row = 0; row < ny; row++) {
        double sum = 0;
        for (size_t x = 0; x < nx; x++)
            sum += in[row * nx + x];
        for (size_t x = 0; x < nx; x++)
            out[row * nx + x] = (float)(in[row * nx + x] / sum);
    }
}

// Every thread of the block passes a value, and every thread gets their sum.
__device__ float sumOverBlock(float value) {
    __shared__ float warpSums[THREADS / WARP];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<WARP> warp = cg::tiled_partition<WARP>(block);
    value = cg::reduce(warp, value, cg::plus<float>());
    if (warp.thread_rank() == 0)
        warpSums[warp.meta_group_rank()] = value;
    block.sync();
    value = warp.thread_rank() < THREADS / WARP ? warpSums[warp.thread_rank()] : 0;
    return cg::reduce(warp, value, cg::plus<float>());
}

__global__ void blockPerRow(const float *in, float *out, size_t nx) {
    size_t first = blockIdx.x * nx;
    float sum = 0;
#pragma unroll 8 // Keeps several loads in flight.
    for (size_t x = threadIdx.x; x < nx; x += THREADS)
        sum += in[first + x];
    float scale = 1 / sumOverBlock(sum);
#pragma unroll 8
    for (size_t x = threadIdx.x; x < nx; x += THREADS)
        out[first + x] = in[first + x] * scale; // The second read of the row.
}

// Each block of a cluster keeps a slice of the row, of up to sliceSize floats.
__global__ void clusterPerRow(const float *in, float *out, size_t nx, unsigned sliceSize) {
#if __CUDA_ARCH__ >= 900
    extern __shared__ __align__(16) float slice[];
    __shared__ float sliceSum;
    cg::cluster_group cluster = cg::this_cluster();
    size_t row = blockIdx.x / cluster.num_blocks();
    size_t start = min((size_t)cluster.block_rank() * sliceSize, nx);
    unsigned count = (unsigned)min((size_t)sliceSize, nx - start); // Short or 0 at a row's end.
    size_t first = row * nx + start;

    // The block copies its slice together, with all the loads in flight at once.
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, slice, in + first, count * sizeof(float));
    cg::wait(block);
    float sum = 0;
    for (unsigned x = threadIdx.x; x < count; x += THREADS)
        sum += slice[x];
    sum = sumOverBlock(sum);
    if (threadIdx.x == 0)
        sliceSum = sum;
    cluster.sync();

    // In every warp, lane r fetches the sum of block r.
    cg::thread_block_tile<WARP> warp = cg::tiled_partition<WARP>(block);
    unsigned rank = warp.thread_rank();
    float theirs = rank < cluster.num_blocks() ? *cluster.map_shared_rank(&sliceSum, rank) : 0;
    float scale = 1 / cg::reduce(warp, theirs, cg::plus<float>());
    cluster.sync(); // No block may end while another still needs its sliceSum.

    for (unsigned x = threadIdx.x; x < count; x += THREADS)
        out[first + x] = slice[x] * scale;
#endif
}

static size_t sliceSizeFor(size_t nx) {
    size_t share = (nx + PORTABLE_CLUSTER_BLOCKS - 1) / PORTABLE_CLUSTER_BLOCKS;
    return (share + WARP - 1) / WARP * WARP; // No warp's load is split between blocks.
}

// A kernel gets more than 48 KiB of shared memory only by asking for it.
static void allowSharedBytes(size_t nx) {
    size_t sliceBytes = sliceSizeFor(nx) * sizeof(float);
    cudaFuncAttributes kernel;
    CHECK(cudaFuncGetAttributes(&kernel, clusterPerRow));
    size_t most = deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kernel.sharedSizeBytes;
    if (sliceBytes > most)
        exitWith(PRIMER_BAD_USAGE, "--nx %zu is too large: a cluster holds %zu floats here.", nx,
                 most / sizeof(float) / WARP * WARP * PORTABLE_CLUSTER_BLOCKS);
    CHECK(cudaFuncSetAttribute(clusterPerRow, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               (int)sliceBytes));
}

static void launchNormalize(bool clustered, const float *d_in, float *d_out, size_t nx, size_t ny) {
    if (clustered) {
        unsigned sliceSize = (unsigned)sliceSizeFor(nx);
        cudaLaunchAttribute attribute;
        cudaLaunchConfig_t config = clusterLaunch(requireGrid(ny * PORTABLE_CLUSTER_BLOCKS),
                                                  PORTABLE_CLUSTER_BLOCKS, THREADS, &attribute);
        config.dynamicSmemBytes = sliceSize * sizeof(float);
        CHECK(cudaLaunchKernelEx(&config, clusterPerRow, d_in, d_out, nx, sliceSize));
    } else {
        blockPerRow<<<requireGrid(ny), THREADS>>>(d_in, d_out, nx);
        CHECK(cudaGetLastError());
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Divides each row by its sum, with a cluster per row.",
                               "--nx 64K --ny 1024|2 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    requireClusters((const void *)clusterPerRow);
    size_t nx = opt.nx, ny = opt.ny, bytes = nx * ny * sizeof(float);
    requireMemory(3 * bytes, 2 * bytes);
    allowSharedBytes(nx);
    printf("A row is %.1f KiB, and one block can have %d KiB of shared memory.\n",
           (double)(nx * sizeof(float)) / 1024,
           deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / 1024);

    float *h_in = (float *)hostMalloc(bytes), *h_out = (float *)hostMalloc(bytes);
    float *h_expected = (float *)hostMalloc(bytes), *d_in, *d_out;
    fillFloats(h_in, nx * ny, opt.seed);
    normalizeOnHost(h_in, h_expected, nx, ny);
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));

    for (int clustered = 0; clustered < 2; clustered++) {
        const char *label =
            clustered ? "a cluster per row, one read" : "a block per row, two reads";
        poisonDevice(d_out, bytes);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchNormalize(clustered, d_in, d_out, nx, ny);
        CHECK(cudaMemcpy(h_out, d_out, bytes, cudaMemcpyDeviceToHost));
        checkFloats(label, h_expected, h_out, nx * ny, 1e-5, 0); // The sums round differently.
        printTiming(label, &timer, 2 * bytes); // Only one read and one write count as useful.
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_in);
    free(h_out);
    free(h_expected);
    return reportVerified();
}
