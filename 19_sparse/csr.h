// A sparse matrix in compressed sparse row form (CSR), on the host or on the device.
#pragma once

#include <limits.h>

#include "../common/common.h"

// Indices are int, not size_t: they are half of what a kernel reads, so their size is its speed.
// Rows and entries together may come to this, which leaves room to round a grid up.
enum { MOST_ITEMS = INT_MAX - (1 << 16) };

typedef struct {
    int rows, columns, entries;
    int *rowStart; // Row r's entries are rowStart[r] up to rowStart[r + 1].
    int *column;   // of each entry
    float *value;
} Csr;

static inline size_t bytesOf(Csr a) {
    return ((size_t)a.rows + 1) * sizeof(int) + (size_t)a.entries * (sizeof(int) + sizeof(float));
}

static inline int lengthOf(Csr a, int row) {
    return a.rowStart[row + 1] - a.rowStart[row];
}

static inline int longestRow(Csr a) {
    int longest = 0;
    for (int row = 1; row < a.rows; row++)
        if (lengthOf(a, row) > lengthOf(a, longest))
            longest = row;
    return longest;
}

// On the host, with every rowStart 0.
static inline Csr newCsr(size_t rows, size_t columns, size_t entries) {
    if (rows + entries > MOST_ITEMS)
        exitWith(PRIMER_BAD_USAGE, "%zu rows with %zu entries are too large for int indices.", rows,
                 entries);
    Csr a = {(int)rows, (int)columns, (int)entries, NULL, NULL, NULL};
    requireBytes("host", bytesOf(a), hostBytesAvailable());
    a.rowStart = (int *)memset(hostMalloc((rows + 1) * sizeof(int)), 0, (rows + 1) * sizeof(int));
    a.column = (int *)hostMalloc(entries * sizeof(int));
    a.value = (float *)hostMalloc(entries * sizeof(float));
    return a;
}

static inline void freeCsr(Csr a) {
    free(a.rowStart);
    free(a.column);
    free(a.value);
}

static inline void *copyToDevice(const void *h_data, size_t bytes) {
    void *d_data;
    CHECK(cudaMalloc(&d_data, bytes));
    CHECK(cudaMemcpy(d_data, h_data, bytes, cudaMemcpyHostToDevice));
    return d_data;
}

// The struct itself stays on the host. Kernels take it by value, and its pointers are the device's.
static inline Csr copyCsrToDevice(Csr a) {
    a.rowStart = (int *)copyToDevice(a.rowStart, ((size_t)a.rows + 1) * sizeof(int));
    a.column = (int *)copyToDevice(a.column, a.entries * sizeof(int));
    a.value = (float *)copyToDevice(a.value, a.entries * sizeof(float));
    return a;
}

static inline void freeDeviceCsr(Csr d_a) {
    CHECK(cudaFree(d_a.rowStart));
    CHECK(cudaFree(d_a.column));
    CHECK(cudaFree(d_a.value));
}
