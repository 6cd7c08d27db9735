// Radix sort, a byte at a time: a histogram of each tile, a scan of them all, and a scatter.
// Build: nvcc 18_sort/sort_by_byte.cu -o sort_by_byte
#include "../common/common.h"
#include "tile_places.h"

static int compareKeys(const void *a, const void *b) {
    unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
    return (x > y) - (x < y);
}

// The table has a row for each digit and a column for each tile.
__global__ void countTiles(const unsigned *in, size_t n, int pass, unsigned *table) {
    __shared__ Counters counters;
    unsigned keys[KEYS];
    loadTile(in, blockIdx.x, n, keys);
    table[(size_t)threadIdx.x * gridDim.x + blockIdx.x] = countDigits(keys, pass, counters);
}

__global__ void scanRows(unsigned *table, size_t tiles) {
    unsigned *row = table + blockIdx.x * tiles;
    scanWithCarry(row, row, tiles, 0);
}

// Thread d gets the place of this tile's first key with digit d. That comes after all the smaller
// digits, whose counts end the rows above, and after the same digit in the earlier tiles.
__device__ unsigned firstPlace(const unsigned *table) {
    const unsigned *row = table + (size_t)threadIdx.x * gridDim.x;
    unsigned all, smaller = sumBefore(row[gridDim.x - 1], &all);
    return smaller + (blockIdx.x > 0 ? row[blockIdx.x - 1] : 0);
}

// Each key goes straight to its place, so a warp's 32 stores go to about as many sectors.
__global__ void __launch_bounds__(THREADS)
    scatterDirect(const unsigned *in, unsigned *out, size_t n, int pass, const unsigned *table) {
    __shared__ Counters counters;
    unsigned keys[KEYS];
    loadTile(in, blockIdx.x, n, keys);
    countDigits(keys, pass, counters);
    turnCountsIntoPlaces(counters, firstPlace(table));
#pragma unroll // Only an array whose indices are all constants can stay in registers.
    for (int k = 0; k < KEYS; k++) {
        unsigned place = takePlace(digitOf(keys[k], pass), counters);
        if (indexOfKey(k) < tileLength(blockIdx.x, n))
            out[place] = keys[k];
    }
}

// The tile is first sorted in shared memory. Keys with one digit are then neighbours here as well
// as in `out`, and leave together.
__global__ void __launch_bounds__(THREADS)
    scatterSorted(const unsigned *in, unsigned *out, size_t n, int pass, const unsigned *table) {
    __shared__ Counters counters;
    __shared__ unsigned sorted[TILE], jump[DIGITS];
    unsigned keys[KEYS], all;
    loadTile(in, blockIdx.x, n, keys);
    unsigned firstInTile = sumBefore(countDigits(keys, pass, counters), &all);
    jump[threadIdx.x] = firstPlace(table) - firstInTile; // from a place in `sorted` to one in `out`
    turnCountsIntoPlaces(counters, firstInTile);
#pragma unroll
    for (int k = 0; k < KEYS; k++)
        sorted[takePlace(digitOf(keys[k], pass), counters)] = keys[k];
    __syncthreads();
    for (int i = threadIdx.x; i < tileLength(blockIdx.x, n); i += THREADS)
        out[jump[digitOf(sorted[i], pass)] + i] = sorted[i];
}

typedef struct {
    const char *name;
    void (*scatter)(const unsigned *, unsigned *, size_t, int, const unsigned *);
} Rung;

static const Rung rungs[] = {
    {"a byte a pass", scatterDirect},
    {"tiles sorted first", scatterSorted},
};

static size_t scratchBytes(size_t n) {
    return (n + TILE - 1) / TILE * DIGITS * sizeof(unsigned);
}

// The keys go to and fro between d_spare and d_out, and d_in stays as it is.
static void launchRung(Rung rung, const unsigned *d_in, unsigned *d_out, unsigned *d_spare,
                       size_t n, unsigned *d_table) {
    unsigned tiles = requireGrid((n + TILE - 1) / TILE);
    unsigned rowThreads = tiles < 1024 ? (tiles + WARP - 1) / WARP * WARP : 1024;
    const unsigned *from = d_in;
    for (int pass = 0; pass < 4; pass++) {
        unsigned *to = pass % 2 == 0 ? d_spare : d_out;
        countTiles<<<tiles, THREADS>>>(from, n, pass, d_table);
        scanRows<<<DIGITS, rowThreads>>>(d_table, tiles);
        rung.scatter<<<tiles, THREADS>>>(from, to, n, pass, d_table);
        from = to;
    }
    CHECK(cudaGetLastError());
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Sorts keys, one byte at a time.",
                               "--n 4M|16384 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    if (n > UINT_MAX)
        exitWith(PRIMER_BAD_USAGE, "--n is too large for places of 32 bits. Use sort_tuned.");
    requireMemory(2 * bytes, 3 * bytes + scratchBytes(n));

    unsigned *h_keys = (unsigned *)hostMalloc(bytes), *h_got = (unsigned *)hostMalloc(bytes);
    fillInts((int *)h_keys, n, opt.seed, INT_MIN, INT_MAX); // All 32 bits are random.
    unsigned *d_in, *d_out, *d_spare, *d_table;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_spare, bytes));
    CHECK(cudaMalloc(&d_table, scratchBytes(n)));
    CHECK(cudaMemcpy(d_in, h_keys, bytes, cudaMemcpyHostToDevice));
    qsort(h_keys, n, sizeof *h_keys, compareKeys);

    for (size_t k = 0; k < sizeof rungs / sizeof rungs[0]; k++) {
        poisonDevice(d_out, bytes);
        poisonDevice(d_spare, bytes);
        launchRung(rungs[k], d_in, d_out, d_spare, n, d_table);
        CHECK(cudaMemcpy(h_got, d_out, bytes, cudaMemcpyDeviceToHost));
        checkUnsigneds(rungs[k].name, h_keys, h_got, n);

        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchRung(rungs[k], d_in, d_out, d_spare, n, d_table);
        printTiming(rungs[k].name, &timer, 0);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_spare));
    CHECK(cudaFree(d_table));
    free(h_keys);
    free(h_got);
    return reportVerified();
}
