// A scan of a whole array: in three passes, and then in one, where each tile looks back.
// Build: nvcc 16_scan/scan_ladder.cu -o scan_ladder
#include "../common/common.h"
#include "block_scan.h"
#include "look_back.h"

enum { BLOCK = 256, TILE = 16 * BLOCK };

static void scanOnHost(const unsigned *in, unsigned *out, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = in[i] + (i > 0 ? out[i - 1] : 0);
}

// The last tile may be short.
__device__ unsigned tileLength(size_t start, size_t n) {
    return n - start < TILE ? (unsigned)(n - start) : (unsigned)TILE;
}

// Pass 1 sums each tile.
__global__ void sumTiles(const unsigned *in, size_t n, unsigned *totals) {
    size_t start = (size_t)blockIdx.x * TILE;
    unsigned mine = 0, total;
    for (unsigned i = threadIdx.x; i < tileLength(start, n); i += BLOCK)
        mine += in[start + i];
    sumBefore(mine, &total);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

// Pass 2 scans those sums. They are few, so one block is enough.
__global__ void scanTotals(unsigned *totals, size_t tiles) {
    scanWithCarry(totals, totals, tiles, 0);
}

// Pass 3 scans each tile, starting from the sum of all the tiles before it.
__global__ void scanTiles(const unsigned *in, unsigned *out, size_t n, const unsigned *totals) {
    size_t start = (size_t)blockIdx.x * TILE;
    unsigned carry = blockIdx.x > 0 ? totals[blockIdx.x - 1] : 0;
    scanWithCarry(in + start, out + start, tileLength(start, n), carry);
}

// The same three steps in one kernel. The tile waits in shared memory, and is not read again.
__global__ void scanOnePass(const unsigned *in, unsigned *out, size_t n, Note *board) {
    __shared__ unsigned values[TILE], carry;
    unsigned tile = takeTile(board);
    size_t start = (size_t)tile * TILE;
    unsigned mine = 0, total;
    for (unsigned i = threadIdx.x; i < tileLength(start, n); i += BLOCK) {
        values[i] = in[start + i];
        mine += values[i];
    }
    sumBefore(mine, &total);
    if (threadIdx.x == 0) {
        volatile Note *note = rowOf(board, tile, ROW);
        *note = OWN + total; // Tell before asking, so that nobody waits while we do.
        carry = (unsigned)lookBack(note, total, tile, ROW);
    }
    __syncthreads();
    scanWithCarry(values, out + start, tileLength(start, n), carry);
}

static unsigned tilesFor(size_t n) {
    return requireGrid((n + TILE - 1) / TILE);
}

// Room for the board, and so for the totals too.
static size_t scratchBytes(size_t n) {
    return boardBytes(tilesFor(n), ROW);
}

static void launchThreePasses(const unsigned *d_in, unsigned *d_out, size_t n, void *d_scratch) {
    unsigned *d_totals = (unsigned *)d_scratch;
    sumTiles<<<tilesFor(n), BLOCK>>>(d_in, n, d_totals);
    scanTotals<<<1, 1024>>>(d_totals, tilesFor(n));
    scanTiles<<<tilesFor(n), BLOCK>>>(d_in, d_out, n, d_totals);
    CHECK(cudaGetLastError());
}

static void launchOnePass(const unsigned *d_in, unsigned *d_out, size_t n, void *d_scratch) {
    CHECK(cudaMemsetAsync(d_scratch, 0, scratchBytes(n)));
    scanOnePass<<<tilesFor(n), BLOCK>>>(d_in, d_out, n, (Note *)d_scratch);
    CHECK(cudaGetLastError());
}

typedef struct {
    const char *name;
    void (*launch)(const unsigned *, unsigned *, size_t, void *);
} Rung;

static const Rung rungs[] = {
    {"three passes", launchThreePasses},
    {"one pass, with look-back", launchOnePass},
};

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Scans an array in three passes, and in one.",
                               "--n 16M|32768 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    requireMemory(2 * bytes, 2 * bytes + scratchBytes(n));

    unsigned *h_data = (unsigned *)hostMalloc(bytes), *h_expected = (unsigned *)hostMalloc(bytes);
    fillInts((int *)h_data, n, opt.seed, 1, INT_MAX);
    scanOnHost(h_data, h_expected, n);
    unsigned *d_in, *d_out;
    void *d_scratch;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_scratch, scratchBytes(n)));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));

    for (size_t k = 0; k < sizeof rungs / sizeof rungs[0]; k++) {
        poisonDevice(d_out, bytes);
        poisonDevice(d_scratch, scratchBytes(n));
        rungs[k].launch(d_in, d_out, n, d_scratch);
        CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
        checkUnsigneds(rungs[k].name, h_expected, h_data, n);

        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            rungs[k].launch(d_in, d_out, n, d_scratch);
        printTiming(rungs[k].name, &timer, 2 * bytes);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_scratch));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
