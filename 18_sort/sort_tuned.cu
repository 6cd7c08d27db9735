// A stable radix sort of keys, with or without values, that reads the keys once in each pass.
// Build: nvcc 18_sort/sort_tuned.cu -o sort_tuned
#include "../16_scan/look_back.h"
#include "../common/common.h"
#include "tile_places.h"

enum { PASSES = 4, COUNTING_THREADS = PASSES * DIGITS, LOADS = 4 };

typedef unsigned long long Count;

typedef struct {
    unsigned *keys, *values; // For keys alone, `values` is NULL.
} Pairs;

// The same algorithm with one thread. It leaves the result in `data`.
static void sortOnHost(Pairs data, Pairs spare, size_t n) {
    for (int pass = 0; pass < PASSES; pass++) {
        Pairs from = pass % 2 == 0 ? data : spare, to = pass % 2 == 0 ? spare : data;
        size_t places[DIGITS + 1] = {0};
        for (size_t i = 0; i < n; i++)
            places[(from.keys[i] >> 8 * pass & 0xff) + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (size_t i = 0; i < n; i++) {
            size_t place = places[from.keys[i] >> 8 * pass & 0xff]++;
            to.keys[place] = from.keys[i];
            to.values[place] = from.values[i];
        }
    }
}

// Moving keys does not change how often a digit occurs, so one read counts for all four passes.
__global__ void __launch_bounds__(COUNTING_THREADS)
    countAllDigits(const unsigned *keys, size_t n, Count *counts) {
    __shared__ unsigned mine[PASSES * DIGITS];
    mine[threadIdx.x] = 0;
    __syncthreads();
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += LOADS * stride) {
        unsigned loaded[LOADS];
        for (int k = 0; k < LOADS; k++)
            loaded[k] = i + k * stride < n ? keys[i + k * stride] : 0;
        for (int k = 0; k < LOADS; k++)
            if (i + k * stride < n)
                for (int pass = 0; pass < PASSES; pass++)
                    atomicAdd(&mine[pass * DIGITS + digitOf(loaded[k], pass)], 1);
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], mine[threadIdx.x]);
}

// Replaces each count by the number of keys with a smaller digit. One block does each pass.
__global__ void countSmaller(Count *counts) {
    __shared__ Count row[DIGITS];
    row[threadIdx.x] = counts[blockIdx.x * DIGITS + threadIdx.x];
    __syncthreads();
    Count smaller = 0;
    for (unsigned digit = 0; digit < threadIdx.x; digit++)
        smaller += row[digit];
    counts[blockIdx.x * DIGITS + threadIdx.x] = smaller;
}

// scatterSorted of sort_by_byte.cu, with 256 look-backs in place of its table.
__device__ __forceinline__ void sortTile(Pairs in, Pairs out, size_t n, int pass,
                                         const Count *smaller, Note *board, bool withValues) {
    __shared__ Counters counters;
    __shared__ unsigned sorted[TILE];
    __shared__ Count jump[DIGITS];
    unsigned tile = takeTile(board), keys[KEYS], places[KEYS], all;
    loadTile(in.keys, tile, n, keys);
    unsigned count = countDigits(keys, pass, counters);
    volatile Note *note = rowOf(board, tile, DIGITS) + threadIdx.x;
    *note = OWN + count; // Tell early and ask late: by then the earlier tiles have told too.

    unsigned firstInTile = sumBefore(count, &all);
    turnCountsIntoPlaces(counters, firstInTile);
#pragma unroll // Only an array whose indices are all constants can stay in registers.
    for (int k = 0; k < KEYS; k++) {
        places[k] = takePlace(digitOf(keys[k], pass), counters);
        sorted[places[k]] = keys[k];
    }
    jump[threadIdx.x] = smaller[threadIdx.x] + lookBack(note, count, tile, DIGITS) - firstInTile;
    __syncthreads();

    int length = tileLength(tile, n);
    for (int k = 0, i = threadIdx.x; k < KEYS; k++, i += THREADS) {
        keys[k] = sorted[i];
        if (i < length)
            out.keys[jump[digitOf(keys[k], pass)] + i] = keys[k];
    }
    if (!withValues)
        return;

    // Each value takes the same two steps as its key did.
    unsigned values[KEYS];
    loadTile(in.values, tile, n, values);
    __syncthreads();
    for (int k = 0; k < KEYS; k++)
        sorted[places[k]] = values[k];
    __syncthreads();
    for (int k = 0, i = threadIdx.x; k < KEYS; k++, i += THREADS)
        if (i < length)
            out.values[jump[digitOf(keys[k], pass)] + i] = sorted[i];
}

// Two kernels, because keys alone need half the registers, and twice the blocks fit on an SM.
__global__ void __launch_bounds__(THREADS, 4)
    moveKeys(Pairs in, Pairs out, size_t n, int pass, const Count *smaller, Note *board) {
    sortTile(in, out, n, pass, smaller, board, false);
}

__global__ void __launch_bounds__(THREADS, 2)
    movePairs(Pairs in, Pairs out, size_t n, int pass, const Count *smaller, Note *board) {
    sortTile(in, out, n, pass, smaller, board, true);
}

static const size_t COUNTS_BYTES = PASSES * DIGITS * sizeof(Count);

// The counts, and then the board.
static size_t scratchBytes(size_t n) {
    return COUNTS_BYTES + boardBytes((n + TILE - 1) / TILE, DIGITS);
}

// The data goes to and fro between d_spare and d_out, and d_in stays as it is.
static void launchSort(Pairs d_in, Pairs d_out, Pairs d_spare, size_t n, Count *d_scratch) {
    unsigned tiles = requireGrid((n + TILE - 1) / TILE);
    unsigned most = 2 * deviceAttribute(cudaDevAttrMultiProcessorCount);
    unsigned blocks = tiles < most ? tiles : most;
    Count *d_counts = d_scratch;
    Note *d_board = d_scratch + PASSES * DIGITS;
    CHECK(cudaMemsetAsync(d_counts, 0, COUNTS_BYTES));
    countAllDigits<<<blocks, COUNTING_THREADS>>>(d_in.keys, n, d_counts);
    countSmaller<<<PASSES, DIGITS>>>(d_counts);

    Pairs from = d_in;
    for (int pass = 0; pass < PASSES; pass++) {
        Pairs to = pass % 2 == 0 ? d_spare : d_out;
        CHECK(cudaMemsetAsync(d_board, 0, boardBytes(tiles, DIGITS)));
        if (d_in.values)
            movePairs<<<tiles, THREADS>>>(from, to, n, pass, d_counts + pass * DIGITS, d_board);
        else
            moveKeys<<<tiles, THREADS>>>(from, to, n, pass, d_counts + pass * DIGITS, d_board);
        from = to;
    }
    CHECK(cudaGetLastError());
}

// Half the keys are random, and half share 16 values, so that equal keys are common. A value is
// its key's place in the input: only a stable sort gets those right.
static void fillPairs(Pairs pairs, size_t n, unsigned seed) {
    fillInts((int *)pairs.keys, n, seed, INT_MIN, INT_MAX);
    for (size_t i = 0; i < n; i++) {
        pairs.keys[i] |= pairs.keys[i] & 2 ? 0x7ffe7ffeu : 0;
        pairs.values[i] = (unsigned)i;
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Sorts keys, and keys with values.",
                               "--n 16M|16384 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(unsigned);
    requireMemory(4 * bytes, 6 * bytes + scratchBytes(n));

    // Each allocation holds the keys and then the values.
    unsigned *h_data = (unsigned *)hostMalloc(2 * bytes),
             *h_got = (unsigned *)hostMalloc(2 * bytes);
    Pairs expected = {h_data, h_data + n}, got = {h_got, h_got + n};
    fillPairs(expected, n, opt.seed);
    unsigned *d_in, *d_out, *d_spare;
    Count *d_scratch;
    CHECK(cudaMalloc(&d_in, 2 * bytes));
    CHECK(cudaMalloc(&d_out, 2 * bytes));
    CHECK(cudaMalloc(&d_spare, 2 * bytes));
    CHECK(cudaMalloc(&d_scratch, scratchBytes(n)));
    CHECK(cudaMemcpy(d_in, h_data, 2 * bytes, cudaMemcpyHostToDevice));
    sortOnHost(expected, got, n);

    for (int withValues = 0; withValues <= 1; withValues++) {
        const char *name = withValues ? "with look-back, and values" : "with look-back";
        Pairs in = {d_in, withValues ? d_in + n : NULL};
        Pairs out = {d_out, d_out + n}, spare = {d_spare, d_spare + n};
        poisonDevice(d_out, 2 * bytes);
        poisonDevice(d_spare, 2 * bytes);
        launchSort(in, out, spare, n, d_scratch);
        CHECK(cudaMemcpy(h_got, d_out, 2 * bytes, cudaMemcpyDeviceToHost));
        checkUnsigneds("keys", expected.keys, got.keys, n);
        if (withValues)
            checkUnsigneds("values", expected.values, got.values, n);

        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchSort(in, out, spare, n, d_scratch);
        printTiming(name, &timer, 0);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_spare));
    CHECK(cudaFree(d_scratch));
    free(h_data);
    free(h_got);
    return reportVerified();
}
