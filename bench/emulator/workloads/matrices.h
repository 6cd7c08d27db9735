// The input and the reference of every matrix product here.
#ifndef MATRICES_H
#define MATRICES_H

#include "workload.h"

// Small whole numbers, so that the product is exact in any order.
static inline float *matrixOf(int n, int period) {
    float *matrix = hostArray<float>(n * n);
    for (int i = 0; i < n * n; i++)
        matrix[i] = i % period;
    return matrix;
}

static inline void addProduct(const float *a, const float *b, float *c, int n) {
    for (int y = 0; y < n; y++)
        for (int k = 0; k < n; k++)
            for (int x = 0; x < n; x++)
                c[y * n + x] += a[y * n + k] * b[k * n + x];
}

#endif
