// Compaction keeps some elements, in order and with no gaps. A scan tells each where to go.
// Build: nvcc 16_scan/compact.cu -o compact
#include "../common/common.h"
#include "warp_look_back.h"

enum { THREADS = 256, LOADS = 40, TILE = THREADS * LOADS };

typedef unsigned long long Count;

__host__ __device__ bool keeps(unsigned value) {
    return value % 2 == 0;
}

static const unsigned DROPPED = 1; // what threads past the end bring

static Count compactOnHost(const unsigned *in, unsigned *out, size_t n) {
    Count kept = 0;
    for (size_t i = 0; i < n; i++)
        if (keeps(in[i]))
            out[kept++] = in[i];
    return kept;
}

// scanOnePass, with a scan of ones and zeros: the number kept before an element is its place.
__global__ void compactByScan(const unsigned *in, unsigned *out, size_t n, Count *kept,
                              Note *board) {
    __shared__ unsigned values[LOADS][THREADS];
    __shared__ Count before;
    unsigned tile = takeTile(board), mine = 0, total;
    for (int k = 0; k < LOADS; k++) {
        size_t i = (size_t)tile * TILE + k * THREADS + threadIdx.x;
        values[k][threadIdx.x] = i < n ? in[i] : DROPPED;
        mine += keeps(values[k][threadIdx.x]);
    }
    sumBefore(mine, &total);
    if (threadIdx.x == 0) {
        volatile Note *note = rowOf(board, tile, ROW);
        *note = OWN + total;
        before = lookBack(note, total, tile, ROW);
        if (tile == gridDim.x - 1)
            *kept = before + total;
    }
    __syncthreads();

    Count carry = before;
    for (int k = 0; k < LOADS; k++) {
        unsigned value = values[k][threadIdx.x];
        Count place = carry + sumBefore(keeps(value), &total);
        if (keeps(value))
            out[place] = value;
        carry += total;
    }
}

// A warp scans 32 ones and zeros with one vote, and packs its own stretch of the tile.
__global__ void __launch_bounds__(THREADS, 4)
    compactByVotes(const unsigned *in, unsigned *out, size_t n, Count *kept, Note *board) {
    __shared__ unsigned packed[THREADS / WARP][LOADS * WARP];
    unsigned tile = takeTile(board), lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    size_t first = (size_t)tile * TILE + warp * LOADS * WARP + lane;
    // How far the array goes on, in 32 bits, which compare faster. Past its end this is negative.
    int left = first + TILE <= n ? (int)TILE : (int)(n - first);
    unsigned values[LOADS];
    for (int k = 0; k < LOADS; k++)
        values[k] = k * WARP < left ? in[first + k * WARP] : DROPPED;

    unsigned count = 0, earlierLanes = (1u << lane) - 1;
    for (int k = 0; k < LOADS; k++) {
        unsigned votes = __ballot_sync(ALL_LANES, keeps(values[k]));
        if (keeps(values[k]))
            packed[warp][count + __popc(votes & earlierLanes)] = values[k];
        count += __popc(votes);
    }

    Count before = sumBeforeWarp(count, board, tile); // Its barriers make `packed` safe to read.
    for (unsigned i = lane; i < count; i += WARP)
        out[before + i] = packed[warp][i];
    if (tile == gridDim.x - 1 && threadIdx.x == THREADS - 1)
        *kept = before + count;
}

typedef struct {
    const char *name;
    void (*kernel)(const unsigned *, unsigned *, size_t, Count *, Note *);
} Rung;

static const Rung rungs[] = {
    {"a scan of ones and zeros", compactByScan},
    {"votes", compactByVotes},
};

static size_t scratchBytes(size_t n) {
    return boardBytes((n + TILE - 1) / TILE, ROW);
}

static void launchRung(Rung rung, const unsigned *d_in, unsigned *d_out, size_t n, Count *d_kept,
                       void *d_scratch) {
    unsigned tiles = requireGrid((n + TILE - 1) / TILE);
    CHECK(cudaMemsetAsync(d_scratch, 0, scratchBytes(n)));
    rung.kernel<<<tiles, THREADS>>>(d_in, d_out, n, d_kept, (Note *)d_scratch);
    CHECK(cudaGetLastError());
}

// Half are kept, but in stretches where none are, and stretches where all are.
static void fillStretches(unsigned *values, size_t n, unsigned seed) {
    fillInts((int *)values, n, seed, 0, INT_MAX);
    for (size_t i = 0; i < n; i++) {
        size_t stretch = i / (2 * TILE - 1) % 3;
        values[i] = stretch == 1 ? values[i] | 1 : stretch == 2 ? values[i] & ~1u : values[i];
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Keeps the even numbers of an array, in order.",
                               "--n 16M|20480 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    requireMemory(2 * bytes, 2 * bytes + scratchBytes(n));

    unsigned *h_data = (unsigned *)hostMalloc(bytes), *h_expected = (unsigned *)hostMalloc(bytes);
    fillStretches(h_data, n, opt.seed);
    poisonHost(h_expected, bytes); // What follows the kept elements must stay as it was.
    Count expected = compactOnHost(h_data, h_expected, n), kept, *d_kept;
    unsigned *d_in, *d_out;
    void *d_scratch;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_kept, sizeof kept));
    CHECK(cudaMalloc(&d_scratch, scratchBytes(n)));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));

    for (size_t k = 0; k < sizeof rungs / sizeof rungs[0]; k++) {
        poisonDevice(d_out, bytes);
        poisonDevice(d_kept, sizeof kept);
        launchRung(rungs[k], d_in, d_out, n, d_kept, d_scratch);
        CHECK(cudaMemcpy(&kept, d_kept, sizeof kept, cudaMemcpyDeviceToHost));
        CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
        checkCounts("the number kept", &expected, &kept, 1);
        checkUnsigneds(rungs[k].name, h_expected, h_data, n);

        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchRung(rungs[k], d_in, d_out, n, d_kept, d_scratch);
        printTiming(rungs[k].name, &timer, bytes + kept * sizeof(unsigned));
        if (onEmulator())
            printf("    with %.0f barriers\n", timer.model.barriers);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_kept));
    CHECK(cudaFree(d_scratch));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
