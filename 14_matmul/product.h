// Test matrices for C = A x B, and a check of every element of C in double precision.
// All three are stored row by row: A is m x k, B is k x n, and C is m x n.
//
// A plain triple loop would keep the host busy for minutes at 4096 x 4096 x 4096. So each row of A
// is one of 61 random patterns times a random scale of its own, and each column of B is one of 67
// likewise. An element of C is then two scales times one of only 61 x 67 dot products. The kernels
// know nothing of this, and no tile size is a multiple of either prime. Each program has its own
// matmulOnHost, which computes the 61 x 67 corner of C that holds every pair once.
#pragma once

#include <float.h>

#include "../common/common.h"

enum { ROW_PATTERNS = 61, COLUMN_PATTERNS = 67 };

// Each addition rounds, so a float sum may be off by a share of the sum of its terms' sizes. With
// random signs the roundings mostly cancel, and that share does not grow with k. The programs
// print how much of this allowance they use.
#define FP32_TOLERANCE (16 * FLT_EPSILON)

typedef struct {
    size_t m, n, k;
    double tolerance;
    uint64_t rowScales, columnScales; // two random sequences
    double dot[ROW_PATTERNS][COLUMN_PATTERNS];
    double sizeOfTerms[ROW_PATTERNS][COLUMN_PATTERNS];
} Product;

// From 1 up to 2 in size, so that no term is small enough to go missing unnoticed. It has 12
// significant bits, so a pattern times a scale fits a float's 24 exactly.
__host__ __device__ static inline float randomFactor(uint64_t position) {
    uint64_t bits = scramble(position);
    int sign = 1 - (int)(bits >> 63) * 2;
    return (float)(sign * (int)(2048 + bits % 2048)) / 2048;
}

__host__ __device__ static inline double scaleOf(const Product *product, size_t row, size_t col) {
    return (double)randomFactor(product->rowScales + row) *
           randomFactor(product->columnScales + col);
}

typedef void (*HostMatmul)(const float *a, const float *b, double *c, size_t m, size_t n, size_t k);

// Multiplies the first rows of A by the first columns of B, or the sizes of their elements, and
// takes the scales out of the result.
static inline void multiplyCorner(double corner[][COLUMN_PATTERNS], const Product *product,
                                  const float *a, const float *b, HostMatmul matmul, bool sizes) {
    size_t rows = product->m < ROW_PATTERNS ? product->m : (size_t)ROW_PATTERNS, k = product->k;
    size_t cols = product->n < COLUMN_PATTERNS ? product->n : (size_t)COLUMN_PATTERNS;
    float *top = (float *)hostMalloc((rows + cols) * k * sizeof(float)), *left = top + rows * k;
    memcpy(top, a, rows * k * sizeof(float));
    for (size_t i = 0; i < k; i++)
        memcpy(&left[i * cols], &b[i * product->n], cols * sizeof(float));
    for (size_t i = 0; sizes && i < (rows + cols) * k; i++)
        top[i] = fabsf(top[i]);

    double c[ROW_PATTERNS * COLUMN_PATTERNS];
    matmul(top, left, c, rows, cols, k);
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++)
            corner[row][col] = c[row * cols + col] / scaleOf(product, row, col);
    free(top);
}

// Fills A and B, and returns what checkProduct needs to know about them.
static inline Product fillFactors(float *a, float *b, size_t m, size_t n, size_t k, unsigned seed,
                                  HostMatmul matmul) {
    Product product = {m, n, k, FP32_TOLERANCE, nextSequence(seed), nextSequence(seed), {}, {}};
    uint64_t rowPatterns = nextSequence(seed), columnPatterns = nextSequence(seed);
    for (size_t row = 0; row < m; row++) {
        float scale = randomFactor(product.rowScales + row);
        for (size_t i = 0; i < k; i++)
            a[row * k + i] = scale * randomFactor(rowPatterns + row % ROW_PATTERNS * k + i);
    }
    for (size_t i = 0; i < k; i++)
        for (size_t col = 0; col < n; col++)
            b[i * n + col] = randomFactor(product.columnScales + col) *
                             randomFactor(columnPatterns + col % COLUMN_PATTERNS * k + i);
    multiplyCorner(product.dot, &product, a, b, matmul, false);
    multiplyCorner(product.sizeOfTerms, &product, a, b, matmul, true);
    return product;
}

// Returns what an element of C should be, and sets `limit` to how far off it may be.
__host__ __device__ static inline double expectedAt(const Product *product, size_t row, size_t col,
                                                    double *limit) {
    double scale = scaleOf(product, row, col);
    size_t r = row % ROW_PATTERNS, c = col % COLUMN_PATTERNS;
    *limit = product->tolerance * fabs(scale * product->sizeOfTerms[r][c]);
    return scale * product->dot[r][c];
}

// Exits with 1 unless every element is right. Returns the largest error, as a share of what
// FP32_TOLERANCE allows.
static inline double checkProduct(const char *what, const Product *product, const float *c) {
    Mismatches wrong = {};
    double worst = 0;
    for (size_t row = 0; row < product->m; row++)
        for (size_t col = 0; col < product->n; col++) {
            size_t at = row * product->n + col;
            double limit, expected = expectedAt(product, row, col, &limit);
            double error = fabs(expected - c[at]);
            if (!isClose(expected, c[at], 0, limit))
                addMismatch(&wrong, at, expected, c[at], 9, isPoison(&c[at], sizeof *c));
            else if (error > worst * limit)
                worst = error / limit;
        }
    finishCheck(&wrong, what, product->m * product->n);
    return worst * product->tolerance / FP32_TOLERANCE;
}

static inline void printLargestError(double shareOfLimit) {
    printf("  largest error: %.0f%% of the FP32 tolerance\n", 100 * shareOfLimit);
}

// Each of the m x n results takes k multiplications and k additions.
static inline double productFlops(size_t m, size_t n, size_t k) {
    return 2.0 * (double)m * (double)n * (double)k;
}
