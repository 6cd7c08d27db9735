// Seeded input made on the device, for arrays of many gigabytes: the host would take minutes to
// fill and copy them. An element depends only on its sequence and its index, so a check can work
// it out again and needs no second array.
#pragma once

#include "common.h"

// A grid-stride loop over 0 to n - 1, for a kernel launched as <<<sweepBlocks(n), SWEEP_THREADS>>>.
#define FOR_EACH_INDEX(i, n)                                                                       \
    for (size_t i = sweepThread(); (i) < (n); (i) += (size_t)gridDim.x * blockDim.x)

enum { SWEEP_THREADS = 256, MOST_SWEEP_BLOCKS = 1024 };

static inline unsigned sweepBlocks(size_t n) {
    size_t blocks = n / SWEEP_THREADS + 1;
    return blocks < MOST_SWEEP_BLOCKS ? (unsigned)blocks : (unsigned)MOST_SWEEP_BLOCKS;
}

__device__ inline size_t sweepThread(void) {
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

// From 1 up to 2: the value that fillFloats gives.
__host__ __device__ inline float floatAt(uint64_t sequence, size_t i) {
    return 1 + fractionAt(sequence, i);
}

__host__ __device__ inline unsigned wordAt(uint64_t sequence, size_t i) {
    return (unsigned)(scramble(sequence + i) >> 32);
}

static __global__ void writeFloats(float *values, size_t n, uint64_t sequence) {
    FOR_EACH_INDEX (i, n)
        values[i] = floatAt(sequence, i);
}

static __global__ void writeWords(unsigned *values, size_t n, uint64_t sequence, unsigned mask) {
    FOR_EACH_INDEX (i, n)
        values[i] = wordAt(sequence, i) & mask;
}

// Element i becomes floatAt(sequence, i). Returns the sequence.
static inline uint64_t fillDeviceFloats(float *d_values, size_t n, unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    writeFloats<<<sweepBlocks(n), SWEEP_THREADS>>>(d_values, n, sequence);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return sequence;
}

// Element i becomes wordAt(sequence, i) & mask. Returns the sequence.
static inline uint64_t fillDeviceWords(unsigned *d_values, size_t n, unsigned seed, unsigned mask) {
    uint64_t sequence = nextSequence(seed);
    writeWords<<<sweepBlocks(n), SWEEP_THREADS>>>(d_values, n, sequence, mask);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return sequence;
}
