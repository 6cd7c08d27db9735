// Input whose float sum is the same in any order, so that a sum can be checked with no tolerance.
#pragma once

#include "../common/common.h"

// From -16 to 16, and never 0.
__host__ __device__ inline int smallWholeNumber(uint64_t sequence, size_t i) {
    int value = (int)(scramble(sequence + i) % 32) - 16;
    return value + (value >= 0);
}

// Fills `values` with small whole numbers, and returns their sum.
//
// A float holds every whole number up to 2^24, and random signs keep all partial sums far below
// that: they grow like 10 * sqrt(n), which is 650,000 for four billion values. So no addition
// rounds, and one element lost or counted twice shows, where a tolerance would hide it.
static inline double fillForExactSum(float *values, size_t n, unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    long long sum = 0;
    for (size_t i = 0; i < n; i++) {
        int value = smallWholeNumber(sequence, i);
        values[i] = (float)value;
        sum += value;
    }
    return (double)sum;
}

// Fetches the result from the device, and requires it to be exact.
static inline void checkExactSum(const char *what, double expected, const float *d_sum) {
    float sum;
    CHECK(cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost));
    checkValue(what, expected, sum, 0, 0);
}
