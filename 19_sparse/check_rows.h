// The vector x for y = A x, and the check of y.
#pragma once

#include <float.h>

#include "csr.h"

// The least that one product must move: the matrix as CSR, x and y.
static inline size_t productBytes(Csr a) {
    return bytesOf(a) + ((size_t)a.rows + a.columns) * sizeof(float);
}

// Whole numbers from 1 to 16.
static inline float *newVector(int length, unsigned seed) {
    float *x = (float *)hostMalloc(length * sizeof(float));
    uint64_t sequence = nextSequence(seed);
    for (int i = 0; i < length; i++)
        x[i] = (float)(1 + scramble(sequence + i) % 16);
    return x;
}

// How far off each element of y may be. A row whose terms are whole numbers, and add up to less
// than 2^24, is exact in any order. Others get chapter 10's bound, with their length as depth.
static inline double *allowedErrors(Csr a, const float *x) {
    double *allowed = (double *)hostMalloc(a.rows * sizeof(double));
    for (int row = 0; row < a.rows; row++) {
        double size = 0;
        bool whole = true;
        for (int e = a.rowStart[row]; e < a.rowStart[row + 1]; e++) {
            size += fabs((double)a.value[e] * x[a.column[e]]);
            whole &= a.value[e] == truncf(a.value[e]);
        }
        if (size > FLT_MAX / 2)
            exitWith(PRIMER_BAD_USAGE,
                     "row %d's sum is too large for a float. Scale the matrix down.", row + 1);
        // atomicAdd treats anything below FLT_MIN as 0.
        allowed[row] =
            whole && size < 1 << 24 ? 0 : (lengthOf(a, row) + 1) * (size * 6e-8 + 2 * FLT_MIN);
    }
    return allowed;
}

// Fetches y from the device and checks it. Then poisons it, for the next kernel.
static inline void checkRows(const char *what, const double *expected, const double *allowed,
                             float *d_y, int rows) {
    float *y = (float *)hostMalloc(rows * sizeof(float));
    CHECK(cudaMemcpy(y, d_y, rows * sizeof(float), cudaMemcpyDeviceToHost));
    Mismatches wrong = {};
    for (int row = 0; row < rows; row++)
        if (!isClose(expected[row], y[row], 0, allowed[row]))
            addMismatch(&wrong, row, expected[row], y[row], 9, isPoison(&y[row], sizeof *y));
    finishCheck(&wrong, what, rows);
    poisonDevice(d_y, rows * sizeof(float));
    free(y);
}
