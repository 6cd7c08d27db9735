// Checks scans and compactions of wordAt(sequence, i) on the device, for huge tests and benchmarks.
#pragma once

#include "../../common/device_check.h"

// If each sum is the one before it plus its element, all are right. Sums restart every `period`.
static __global__ void compareScan(Tally *tallies, const unsigned *out, size_t n, size_t period,
                                   uint64_t sequence) {
    FOR_EACH_INDEX (i, n)
        tallyElement(tallies, i, (i % period > 0 ? out[i - 1] : 0) + wordAt(sequence, i), out[i],
                     0);
}

static inline void checkScan(const char *what, const unsigned *d_out, size_t n, size_t period,
                             uint64_t sequence) {
    Tally *d_tallies = startTallies(n);
    compareScan<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, d_out, n, period, sequence);
    checkTallies(what, d_tallies, n);
}

// Each thread walks one stretch of the input, and moves its place on for each even number. Given
// `out`, it also compares what is there.
static __global__ void walkEvens(Tally *tallies, size_t *places, const unsigned *out, size_t n,
                                 uint64_t sequence, unsigned mask) {
    size_t each = n / ((size_t)gridDim.x * blockDim.x) + 1, place = places[sweepThread()];
    for (size_t i = sweepThread() * each; i < (sweepThread() + 1) * each && i < n; i++) {
        unsigned value = wordAt(sequence, i) & mask;
        if (value % 2 == 0 && out)
            tallyElement(tallies, place, value, out[place], 0);
        place += value % 2 == 0;
    }
    places[sweepThread()] = place;
}

// The input was wordAt(sequence, i) & mask, for i below n.
static inline void checkEvens(const char *what, const unsigned *d_out,
                              const unsigned long long *d_kept, size_t n, uint64_t sequence,
                              unsigned mask) {
    unsigned long long expected = 0, kept;
    CHECK(cudaMemcpy(&kept, d_kept, sizeof kept, cudaMemcpyDeviceToHost));
    size_t threads = tallyCount(kept), bytes = threads * sizeof(size_t);
    size_t *h_places = (size_t *)hostMalloc(bytes), *d_places;
    CHECK(cudaMalloc(&d_places, bytes));
    CHECK(cudaMemset(d_places, 0, bytes));
    walkEvens<<<sweepBlocks(kept), SWEEP_THREADS>>>(NULL, d_places, NULL, n, sequence, mask);
    CHECK(cudaMemcpy(h_places, d_places, bytes, cudaMemcpyDeviceToHost));
    for (size_t t = 0; t < threads; t++) {
        size_t count = h_places[t];
        h_places[t] = expected;
        expected += count;
    }
    checkCounts(what, &expected, &kept, 1);

    CHECK(cudaMemcpy(d_places, h_places, bytes, cudaMemcpyHostToDevice));
    Tally *d_tallies = startTallies(kept);
    walkEvens<<<sweepBlocks(kept), SWEEP_THREADS>>>(d_tallies, d_places, d_out, n, sequence, mask);
    checkTallies(what, d_tallies, kept);
    CHECK(cudaFree(d_places));
    free(h_places);
}
