// The matrices that the chapter's programs run on: the one that --input names, or else a regular
// one and a power-law one, each of --n rows.
#pragma once

#include "csr.h"
#include "matrix_market.h"

// Not nextSequence, whose result depends on earlier calls: every program gets the same matrices.
static inline uint64_t sequenceOf(unsigned seed, unsigned use) {
    return scramble((uint64_t)seed << 32 | ~use);
}

// -2, -1, 1 or 2. Sums of small whole numbers are exact, so one lost entry always shows.
static inline void fillValues(Csr a, unsigned seed) {
    uint64_t sequence = sequenceOf(seed, 0);
    const float values[] = {-2, -1, 1, 2};
    for (int e = 0; e < a.entries; e++)
        a.value[e] = values[scramble(sequence + e) % 4];
}

// Points in a cube, numbered along its rows, each tied to itself and the 26 around it. Rows run on
// into the next, so only the points in the first and last layers have fewer.
static inline Csr regularMatrix(size_t n, unsigned seed) {
    Csr a = newCsr(n, n, 27 * n);
    int side = (int)fmax(3, round(cbrt((double)n)));
    a.entries = 0;
    for (int row = 0; row < a.rows; row++) {
        for (int k = 0; k < 27; k++) {
            int column = row + ((k / 9 - 1) * side + k / 3 % 3 - 1) * side + k % 3 - 1;
            if (column >= 0 && column < a.columns)
                a.column[a.entries++] = column;
        }
        a.rowStart[row + 1] = a.entries;
    }
    fillValues(a, seed);
    return a;
}

// Rows ten times as long are about twelve times as rare. A fifth are empty.
static inline size_t powerLawLength(uint64_t sequence, size_t row, size_t n) {
    double chance = (double)((scramble(sequence + row) >> 11) + 1) / (1ULL << 53);
    return (size_t)fmin(2 * pow(chance, -1 / 1.1) - 1.5, ceil((double)n / 4));
}

// Like the links between web pages: most rows are short, a few are huge, and columns are scattered.
static inline Csr powerLawMatrix(size_t n, unsigned seed) {
    uint64_t lengths = sequenceOf(seed, 1), columns = sequenceOf(seed, 2);
    size_t entries = 0;
    for (size_t row = 0; row < n; row++)
        entries += powerLawLength(lengths, row, n);
    Csr a = newCsr(n, n, entries);
    for (int row = 0, e = 0; row < a.rows; a.rowStart[++row] = e) {
        size_t length = powerLawLength(lengths, row, n);
        for (size_t j = 0; j < length; j++, e++) { // One from each of `length` parts of the row.
            size_t from = j * n / length, to = (j + 1) * n / length;
            a.column[e] = (int)(from + scramble(columns + e) % (to - from));
        }
    }
    fillValues(a, seed);
    return a;
}

static inline int countMatrices(Options opt) {
    return opt.input ? 1 : 2;
}

// Makes one of those matrices, and says what it is.
static inline Csr makeMatrix(Options opt, int which) {
    Csr a = opt.input    ? readMatrixMarket(opt.input)
            : which == 0 ? regularMatrix(opt.n, opt.seed)
                         : powerLawMatrix(opt.n, opt.seed);
    printf("%s: %d x %d, %d entries, %d in the longest row\n",
           opt.input    ? opt.input
           : which == 0 ? "Regular"
                        : "Power law",
           a.rows, a.columns, a.entries, lengthOf(a, longestRow(a)));
    return a;
}
