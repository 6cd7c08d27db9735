// A histogram whose speed does not depend on the data: each lane counts in a bank of its own.
// Build: nvcc 15_histogram/histogram_tuned.cu -o histogram_tuned
#include "../common/common.h"
#include "test_bytes.h"

// A block has 32 KiB of counters to clear and to add up, so we launch few blocks, and large ones.
enum { BINS = 256, LANES = 32, THREADS = 1024, BLOCKS_PER_SM = 2 };

typedef unsigned long long Count;

static void histogramOnHost(const unsigned char *in, size_t n, Count *counts) {
    memset(counts, 0, BINS * sizeof(Count));
    for (size_t i = 0; i < n; i++)
        counts[in[i]]++;
}

// `in` must be 16-byte aligned, as every pointer from cudaMalloc is.
__device__ uint4 loadQuad(const unsigned char *in, size_t i, size_t quadCount, bool streaming) {
    if (i >= quadCount)
        return make_uint4(0, 0, 0, 0);
    const uint4 *quad = (const uint4 *)in + i;
    return streaming ? __ldcs(quad) : *quad; // __ldcs tells the cache that we will not be back.
}

__global__ void __launch_bounds__(THREADS)
    histogramTuned(const unsigned char *in, size_t n, Count *counts, bool streaming) {
    size_t first = (size_t)blockIdx.x * THREADS + threadIdx.x;
    size_t stride = (size_t)gridDim.x * THREADS, quadCount = n / 16;
    uint4 next = loadQuad(in, first, quadCount, streaming); // It arrives while we clear.

    // A row is 32 words long, so column c lies in bank c, whatever the bin.
    __shared__ unsigned mine[BINS][LANES];
    unsigned lane = threadIdx.x % LANES;
    for (unsigned bin = threadIdx.x / LANES; bin < BINS; bin += THREADS / LANES)
        mine[bin][lane] = 0;
    __syncthreads();

    for (size_t i = first; i < quadCount; i += stride) {
        unsigned words[4] = {next.x, next.y, next.z, next.w};
        next = loadQuad(in, i + stride, quadCount, streaming); // It arrives while we count.
        for (int byte = 0; byte < 16; byte++) // Atomic still: other warps share the column.
            atomicAdd(&mine[words[byte / 4] >> (byte % 4 * 8) & 0xff][lane], 1);
    }
    if (first < n % 16) // Up to 15 bytes come after the last whole uint4.
        atomicAdd(&mine[in[16 * quadCount + first]][lane], 1);
    __syncthreads();

    if (threadIdx.x < BINS) {
        Count total = 0;
        for (unsigned k = 0; k < LANES; k++) // Each lane starts in its own bank, and goes round.
            total += mine[threadIdx.x][(lane + k) % LANES];
        if (total > 0)
            atomicAdd(&counts[threadIdx.x], total);
    }
}

static void launchTuned(const unsigned char *d_in, size_t n, Count *d_counts) {
    size_t perBlock = 32 * THREADS, wanted = (n + perBlock - 1) / perBlock;
    size_t most = (size_t)BLOCKS_PER_SM * deviceAttribute(cudaDevAttrMultiProcessorCount);
    unsigned blocks = (unsigned)(wanted < most ? wanted : most);
    // Ordinary loads push earlier results out of the L2 cache, and wait while those are written to
    // memory. Streaming loads do not, but each is a little slower, so they suit the shorter inputs.
    bool streaming = n <= 4 * (size_t)deviceAttribute(cudaDevAttrL2CacheSize);
    CHECK(cudaMemsetAsync(d_counts, 0, BINS * sizeof(Count)));
    histogramTuned<<<blocks, THREADS>>>(d_in, n, d_counts, streaming);
    CHECK(cudaGetLastError());
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Counts bytes with no bank conflicts.",
                               "--n 64M|65536 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n;
    requireMemory(n, n);

    unsigned char *h_in = (unsigned char *)hostMalloc(n), *d_in;
    Count expected[BINS], got[BINS], *d_counts;
    CHECK(cudaMalloc(&d_in, n));
    CHECK(cudaMalloc(&d_counts, sizeof got));

    for (int input = 0; input < INPUTS; input++) {
        fillBytes(h_in, n, input, opt.seed);
        histogramOnHost(h_in, n, expected);
        CHECK(cudaMemcpy(d_in, h_in, n, cudaMemcpyHostToDevice));
        poisonDevice(d_counts, sizeof got);
        launchTuned(d_in, n, d_counts);
        CHECK(cudaMemcpy(got, d_counts, sizeof got, cudaMemcpyDeviceToHost));
        checkCounts("a column for each lane", expected, got, BINS);

        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchTuned(d_in, n, d_counts);
        printTiming("a column for each lane", &timer, n);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_counts));
    free(h_in);
    return reportVerified();
}
