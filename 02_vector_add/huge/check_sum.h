// The check of every huge add in the course: input from two sequences, and their sum on the device.
#pragma once

#include "../../common/device_check.h"

static __global__ void compareSums(Tally *tallies, const float *c, size_t n, uint64_t a,
                                   uint64_t b) {
    FOR_EACH_INDEX (i, n)
        tallyElement(tallies, i, floatAt(a, i) + floatAt(b, i), c[i], 0);
}

typedef struct {
    float *a, *b, *c;
    size_t n;
    uint64_t sequenceA, sequenceB;
} Sum;

static inline Sum startSum(size_t n) {
    Sum sum = {};
    sum.n = n;
    requireMemory(0, 3 * n * sizeof(float));
    CHECK(cudaMalloc(&sum.a, n * sizeof(float)));
    CHECK(cudaMalloc(&sum.b, n * sizeof(float)));
    CHECK(cudaMalloc(&sum.c, n * sizeof(float)));
    sum.sequenceA = fillDeviceFloats(sum.a, n, 1);
    sum.sequenceB = fillDeviceFloats(sum.b, n, 1);
    poisonDevice(sum.c, n * sizeof(float));
    return sum;
}

// Checks the first n elements of c, and poisons them for the next kernel.
static inline void checkSum(const char *what, const Sum *sum, size_t n) {
    Tally *d_tallies = startTallies(n);
    compareSums<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, sum->c, n, sum->sequenceA,
                                                   sum->sequenceB);
    checkTallies(what, d_tallies, n);
    poisonDevice(sum->c, n * sizeof(float));
}

static inline void freeSum(const Sum *sum) {
    CHECK(cudaFree(sum->a));
    CHECK(cudaFree(sum->b));
    CHECK(cudaFree(sum->c));
}
