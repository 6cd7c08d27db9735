// Checks every element of a result on the device, where 2^32 of them take a fraction of a second.
//
//     __global__ void compareSums(Tally *tallies, const float *c, size_t n, uint64_t a, uint64_t b)
//     {
//         FOR_EACH_INDEX (i, n)
//             tallyElement(tallies, i, floatAt(a, i) + floatAt(b, i), c[i], 0);
//     }
//
//     Tally *d_tallies = startTallies(n);
//     compareSums<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, d_c, n, a, b);
//     checkTallies("add", d_tallies, n);
#pragma once

#include "device_data.h"

// What one thread has seen. Each has its own, so that billions of errors need no atomics.
typedef struct {
    size_t compared, wrong;
    size_t first; // the first wrong element, and its two values
    double expected, got;
} Tally;

static inline size_t tallyCount(size_t n) {
    return (size_t)sweepBlocks(n) * SWEEP_THREADS;
}

static inline Tally *startTallies(size_t n) {
    Tally *d_tallies;
    CHECK(cudaGetLastError()); // of the launch whose result is about to be checked
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMalloc(&d_tallies, tallyCount(n) * sizeof(Tally)));
    CHECK(cudaMemset(d_tallies, 0, tallyCount(n) * sizeof(Tally)));
    return d_tallies;
}

// Call it once for each element. `got` may be off by `allowed`; NaN matches nothing.
__device__ inline void tallyElement(Tally *tallies, size_t i, double expected, double got,
                                    double allowed) {
    Tally *mine = &tallies[sweepThread()];
    mine->compared++;
    if (!isClose(expected, got, 0, allowed) && mine->wrong++ == 0) {
        mine->first = i;
        mine->expected = expected;
        mine->got = got;
    }
}

// Exits with 1 unless exactly n elements were compared and all were right. Frees the tallies.
static inline void checkTallies(const char *what, Tally *d_tallies, size_t n) {
    CHECK(cudaGetLastError());
    size_t count = tallyCount(n), compared = 0, wrong = 0;
    Tally *tallies = (Tally *)hostMalloc(count * sizeof(Tally)), earliest = {};
    CHECK(cudaMemcpy(tallies, d_tallies, count * sizeof(Tally), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_tallies));
    for (const Tally *tally = tallies; tally < tallies + count; tally++) {
        if (tally->wrong > 0 && (wrong == 0 || tally->first < earliest.first))
            earliest = *tally;
        compared += tally->compared;
        wrong += tally->wrong;
    }
    free(tallies);
    if (wrong > 0)
        exitWith(PRIMER_FAILED,
                 "wrong result: %s: %zu of %zu elements differ\n  the first: [%zu] expected %.10g, "
                 "got %.10g",
                 what, wrong, n, earliest.first, earliest.expected, earliest.got);
    if (compared != n)
        exitWith(PRIMER_FAILED, "%s: the check compared %zu elements of %zu", what, compared, n);
    *checksPassed() += n > 0;
}

static __global__ void compareFloatArrays(Tally *tallies, const float *expected, const float *got,
                                          size_t n, double relative, double absolute) {
    FOR_EACH_INDEX (i, n)
        tallyElement(tallies, i, expected[i], got[i], absolute + relative * fabsf(expected[i]));
}

static __global__ void compareWordArrays(Tally *tallies, const unsigned *expected,
                                         const unsigned *got, size_t n) {
    FOR_EACH_INDEX (i, n)
        tallyElement(tallies, i, expected[i], got[i], 0);
}

// checkFloats and checkUnsigneds, for two arrays that are both on the device.
static inline void checkDeviceFloats(const char *what, const float *d_expected, const float *d_got,
                                     size_t n, double relative, double absolute) {
    Tally *d_tallies = startTallies(n);
    compareFloatArrays<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, d_expected, d_got, n, relative,
                                                          absolute);
    checkTallies(what, d_tallies, n);
}

static inline void checkDeviceWords(const char *what, const unsigned *d_expected,
                                    const unsigned *d_got, size_t n) {
    Tally *d_tallies = startTallies(n);
    compareWordArrays<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, d_expected, d_got, n);
    checkTallies(what, d_tallies, n);
}
