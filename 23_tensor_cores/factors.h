// Test matrices for C = A x B^T, where A is m x k, B is n x k, and C is m x n, all row by row.
//
// As in chapter 14, the host would take minutes over a large product. So each row of A is one of 61
// random patterns times a scale of its own, and each row of B one of 67. The program's reference
// computes a corner of C that has every pair of patterns, and all other elements follow from it.
#pragma once

#include "../common/formats.h"

enum { PATTERNS_OF_A = 61, PATTERNS_OF_B = 67 };

// 1, 2, 4 or 8, with either sign. Multiplying by it rounds nothing.
static inline float scaleOfRow(uint64_t sequence, size_t row) {
    uint64_t bits = scramble(sequence - 1 - row);
    return (float)(1 << bits % 4) * (bits >> 63 ? -1.0f : 1.0f);
}

// A pattern's values have 8 significant bits, so half and bfloat16 both hold them exactly. Their
// sizes go from 1 up to 2, so that no term is small enough to go missing unnoticed.
static inline uint64_t fillFactor(bf16 *matrix, size_t rows, size_t k, size_t patterns,
                                  unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    for (size_t row = 0; row < rows; row++) {
        float scale = scaleOfRow(sequence, row);
        for (size_t i = 0; i < k; i++) {
            uint64_t bits = scramble(sequence + row % patterns * k + i);
            float size = 1 + (float)(bits % 128) / 128;
            matrix[row * k + i] = __float2bfloat16(scale * (bits >> 63 ? -size : size));
        }
    }
    return sequence;
}

typedef Expected (*HostDot)(const bf16 *rowOfA, const bf16 *rowOfB, size_t k);

// Fills A and B, and returns what C should be. The caller frees that.
static inline Expected *fillFactors(bf16 *a, bf16 *b, size_t m, size_t n, size_t k, unsigned seed,
                                    HostDot dot) {
    uint64_t ofA = fillFactor(a, m, k, PATTERNS_OF_A, seed);
    uint64_t ofB = fillFactor(b, n, k, PATTERNS_OF_B, seed);
    Expected *c = (Expected *)hostMalloc(m * n * sizeof(Expected));
    for (size_t row = 0; row < m; row++)
        for (size_t col = 0; col < n; col++) {
            size_t r = row % PATTERNS_OF_A, s = col % PATTERNS_OF_B;
            if (r == row && s == col) {
                c[row * n + col] = dot(&a[row * k], &b[col * k], k);
                continue;
            }
            double scale = scaleOfRow(ofA, row) / scaleOfRow(ofA, r) * scaleOfRow(ofB, col) /
                           scaleOfRow(ofB, s);
            c[row * n + col].value = c[r * n + s].value * scale;
            c[row * n + col].slack = c[r * n + s].slack * fabs(scale);
        }
    return c;
}

static inline double productFlops(size_t m, size_t n, size_t k) {
    return 2.0 * (double)m * (double)n * (double)k;
}
