// fillForExactSum on the device, for the huge test and the benchmark.
#pragma once

#include "../../common/device_data.h"
#include "../exact_sum.h"

static __global__ void writeAndSum(float *values, size_t n, uint64_t sequence,
                                   unsigned long long *sum) {
    long long mine = 0;
    FOR_EACH_INDEX (i, n) {
        int value = smallWholeNumber(sequence, i);
        values[i] = (float)value;
        mine += value;
    }
    atomicAdd(sum, (unsigned long long)mine); // Wrapping around makes negative totals come right.
}

static inline double fillDeviceForExactSum(float *d_values, size_t n, unsigned seed) {
    unsigned long long *d_sum, sum;
    CHECK(cudaMalloc(&d_sum, sizeof sum));
    CHECK(cudaMemset(d_sum, 0, sizeof sum));
    writeAndSum<<<sweepBlocks(n), SWEEP_THREADS>>>(d_values, n, nextSequence(seed), d_sum);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_sum));
    return (double)(long long)sum;
}
