// Counts how often each byte occurs: global atomics, private counters, coarsening, wide loads.
// Build: nvcc 15_histogram/histogram_ladder.cu -o histogram_ladder
#include "../common/common.h"
#include "test_bytes.h"

enum { BINS = 256, BLOCK = BINS }; // A thread for each bin, to clear it and to hand it in.

typedef unsigned long long Count; // One byte can occur more than 2^32 times.

static void histogramOnHost(const unsigned char *in, size_t n, Count *counts) {
    memset(counts, 0, BINS * sizeof(Count));
    for (size_t i = 0; i < n; i++)
        counts[in[i]]++;
}

// The whole GPU queues for the same 256 counters.
__global__ void histogramGlobal(const unsigned char *in, size_t n, Count *counts) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&counts[in[i]], 1);
}

__device__ void clearCounters(unsigned *mine) {
    mine[threadIdx.x] = 0;
    __syncthreads(); // Nobody counts until every bin is zero.
}

__device__ void handIn(const unsigned *mine, Count *counts) {
    __syncthreads(); // Nobody hands in a bin until everyone has counted.
    if (mine[threadIdx.x] > 0)
        atomicAdd(&counts[threadIdx.x], mine[threadIdx.x]);
}

// Each block counts in shared memory, where no other block competes, and 32 bits are enough.
__global__ void histogramPrivate(const unsigned char *in, size_t n, Count *counts) {
    __shared__ unsigned mine[BINS];
    clearCounters(mine);
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&mine[in[i]], 1);
    handIn(mine, counts);
}

// Clearing and handing in cost the same however much a block counts. So let it count far more.
__global__ void histogramCoarse(const unsigned char *in, size_t n, Count *counts) {
    __shared__ unsigned mine[BINS];
    clearCounters(mine);
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        atomicAdd(&mine[in[i]], 1);
    handIn(mine, counts);
}

// A warp that loads bytes gets 32 for a request. With a uint4 each it gets 512.
// `in` must be 16-byte aligned, as every pointer from cudaMalloc is.
__global__ void histogramWide(const unsigned char *in, size_t n, Count *counts) {
    __shared__ unsigned mine[BINS];
    clearCounters(mine);
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = first; i < n / 16; i += (size_t)gridDim.x * blockDim.x) {
        uint4 quad = ((const uint4 *)in)[i];
        unsigned words[4] = {quad.x, quad.y, quad.z, quad.w};
        for (int byte = 0; byte < 16; byte++)
            atomicAdd(&mine[words[byte / 4] >> (byte % 4 * 8) & 0xff], 1);
    }
    if (first < n % 16) // Up to 15 bytes come after the last whole uint4.
        atomicAdd(&mine[in[n / 16 * 16 + first]], 1);
    handIn(mine, counts);
}

typedef struct {
    const char *name;
    void (*kernel)(const unsigned char *, size_t, Count *);
    size_t perThread;
} Rung;

static const Rung rungs[] = {
    {"global atomics", histogramGlobal, 1},
    {"private counters", histogramPrivate, 1},
    {"128 bytes a thread", histogramCoarse, 128},
    {"16 bytes a load", histogramWide, 128},
};

static void launchRung(Rung rung, const unsigned char *d_in, size_t n, Count *d_counts) {
    size_t perBlock = BLOCK * rung.perThread;
    CHECK(cudaMemsetAsync(d_counts, 0, BINS * sizeof(Count)));
    rung.kernel<<<requireGrid((n + perBlock - 1) / perBlock), BLOCK>>>(d_in, n, d_counts);
    CHECK(cudaGetLastError());
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Counts bytes in four ways.",
                               "--n 16M|65536 --seed 1 --repeat 5 --json");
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
        for (size_t k = 0; k < sizeof rungs / sizeof rungs[0]; k++) {
            poisonDevice(d_counts, sizeof got);
            launchRung(rungs[k], d_in, n, d_counts);
            CHECK(cudaMemcpy(got, d_counts, sizeof got, cudaMemcpyDeviceToHost));
            checkCounts(rungs[k].name, expected, got, BINS);

            Timer timer = startTimer(opt.repeat);
            while (timerRunning(&timer))
                launchRung(rungs[k], d_in, n, d_counts);
            printTiming(rungs[k].name, &timer, n);
        }
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_counts));
    free(h_in);
    return reportVerified();
}
