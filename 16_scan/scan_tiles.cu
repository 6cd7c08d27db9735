// Three ways for a block to scan its own tile: Kogge-Stone, a work-efficient tree, shuffles.
// Build: nvcc 16_scan/scan_tiles.cu -o scan_tiles
#include "../common/common.h"
#include "block_scan.h"

enum { TILE = 256 }; // One element for each thread. The tree needs a power of two.

// The sum starts again in each tile. Unsigned sums wrap around, exactly and in any order.
static void scanTilesOnHost(const unsigned *in, unsigned *out, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = in[i] + (i % TILE > 0 ? out[i - 1] : 0);
}

// After the round with distance d, each element holds the sum of the 2d values that end at it.
__global__ void scanKoggeStone(const unsigned *in, unsigned *out, size_t n) {
    __shared__ unsigned tile[TILE];
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    unsigned sum = i < n ? in[i] : 0;
    for (unsigned distance = 1; distance < TILE; distance *= 2) {
        tile[threadIdx.x] = sum;
        __syncthreads(); // Everyone has written before anyone reads,
        if (threadIdx.x >= distance)
            sum += tile[threadIdx.x - distance];
        __syncthreads(); // and everyone has read before anyone writes again.
    }
    if (i < n)
        out[i] = sum;
}

// Brent-Kung: a quarter of the additions, in twice the rounds.
__global__ void scanWorkEfficient(const unsigned *in, unsigned *out, size_t n) {
    __shared__ unsigned tile[TILE];
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    tile[threadIdx.x] = i < n ? in[i] : 0;
    // Up: chapter 10's tree. The last of every 2, 4, 8... elements gets the sum of its group.
    for (unsigned distance = 1; distance < TILE; distance *= 2) {
        __syncthreads();
        unsigned last = (threadIdx.x + 1) * 2 * distance - 1;
        if (last < TILE)
            tile[last] += tile[last - distance];
    }
    // Down: a finished element completes the one in the middle of the next group.
    for (unsigned distance = TILE / 4; distance > 0; distance /= 2) {
        __syncthreads();
        unsigned last = (threadIdx.x + 1) * 2 * distance - 1;
        if (last + distance < TILE)
            tile[last + distance] += tile[last];
    }
    __syncthreads();
    if (i < n)
        out[i] = tile[threadIdx.x];
}

// Each warp scans in registers, and only the warps' totals go through shared memory.
__global__ void scanShuffles(const unsigned *in, unsigned *out, size_t n) {
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    unsigned value = i < n ? in[i] : 0, total;
    unsigned before = sumBefore(value, &total);
    if (i < n)
        out[i] = before + value;
}

typedef struct {
    const char *name;
    void (*kernel)(const unsigned *, unsigned *, size_t);
} Rung;

static const Rung rungs[] = {
    {"tiles: Kogge-Stone", scanKoggeStone},
    {"tiles: work-efficient", scanWorkEfficient},
    {"tiles: shuffles", scanShuffles},
};

static void launchRung(Rung rung, const unsigned *d_in, unsigned *d_out, size_t n) {
    rung.kernel<<<requireGrid((n + TILE - 1) / TILE), TILE>>>(d_in, d_out, n);
    CHECK(cudaGetLastError());
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Scans each tile of an array in three ways.",
                               "--n 16M|2560 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    requireMemory(2 * bytes, 2 * bytes);

    unsigned *h_data = (unsigned *)hostMalloc(bytes), *h_expected = (unsigned *)hostMalloc(bytes);
    fillInts((int *)h_data, n, opt.seed, 1, INT_MAX);
    scanTilesOnHost(h_data, h_expected, n);
    unsigned *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));

    for (size_t k = 0; k < sizeof rungs / sizeof rungs[0]; k++) {
        poisonDevice(d_out, bytes);
        launchRung(rungs[k], d_in, d_out, n);
        CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
        checkUnsigneds(rungs[k].name, h_expected, h_data, n);

        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchRung(rungs[k], d_in, d_out, n);
        printTiming(rungs[k].name, &timer, 2 * bytes);
        if (onEmulator())
            printf("    with %.0f shared requests and %.0f barriers\n", timer.model.sharedRequests,
                   timer.model.barriers);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
