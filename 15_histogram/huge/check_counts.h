// Bytes made on the device, and their histogram by another route, for huge tests and the benchmark.
#pragma once

#include "../../common/device_check.h"

enum { BYTE_VALUES = 256 };

typedef struct {
    unsigned char *d_in;
    unsigned long long *d_counts, expected[BYTE_VALUES];
} Bytes;

// Each block has a row of global counters to itself, which the host adds up.
static __global__ void countByBlock(const unsigned char *in, size_t n, unsigned *rows) {
    FOR_EACH_INDEX (i, n)
        atomicAdd(&rows[blockIdx.x * BYTE_VALUES + in[i]], 1);
}

static inline Bytes startBytes(size_t n, bool equal) {
    Bytes bytes = {};
    size_t words = n / sizeof(unsigned) + 1;
    requireMemory(0, words * sizeof(unsigned));
    CHECK(cudaMalloc(&bytes.d_in, words * sizeof(unsigned)));
    CHECK(cudaMalloc(&bytes.d_counts, sizeof bytes.expected));
    poisonDevice(bytes.d_counts, sizeof bytes.expected);
    if (equal) {
        CHECK(cudaMemset(bytes.d_in, 'e', n));
        bytes.expected['e'] = n;
        return bytes;
    }

    fillDeviceWords((unsigned *)bytes.d_in, words, 1, ~0u);
    size_t cells = (size_t)sweepBlocks(n) * BYTE_VALUES;
    unsigned *h_rows = (unsigned *)hostMalloc(cells * sizeof(unsigned)), *d_rows;
    CHECK(cudaMalloc(&d_rows, cells * sizeof(unsigned)));
    CHECK(cudaMemset(d_rows, 0, cells * sizeof(unsigned)));
    countByBlock<<<sweepBlocks(n), SWEEP_THREADS>>>(bytes.d_in, n, d_rows);
    CHECK(cudaMemcpy(h_rows, d_rows, cells * sizeof(unsigned), cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < cells; i++)
        bytes.expected[i % BYTE_VALUES] += h_rows[i];
    CHECK(cudaFree(d_rows));
    free(h_rows);
    return bytes;
}

// Checks d_counts, and poisons it for the next kernel.
static inline void checkHistogram(const char *what, const Bytes *bytes) {
    unsigned long long got[BYTE_VALUES];
    CHECK(cudaMemcpy(got, bytes->d_counts, sizeof got, cudaMemcpyDeviceToHost));
    checkCounts(what, bytes->expected, got, BYTE_VALUES);
    poisonDevice(bytes->d_counts, sizeof got);
}

static inline void freeBytes(const Bytes *bytes) {
    CHECK(cudaFree(bytes->d_in));
    CHECK(cudaFree(bytes->d_counts));
}
