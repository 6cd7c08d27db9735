// The problem that attention.cu and attention_flash.cu both solve, its reference, and test input.
#pragma once

#include "../common/formats.h"

enum { LARGEST_HEAD = 128, LONGEST_SEQUENCE = 1 << 30 };

// In each head, out = softmax(q x k^T / sqrt(d)) x v. The heads lie one after another.
typedef struct {
    const bf16 *q, *k, *v; // m queries, n keys and n values, each a row of d numbers
    bf16 *out;             // m rows of d
    int heads, m, n, d;
    bool causal;
} Attention;

// A query sees the first so many keys. If causal, the last query sees them all, and each earlier
// query one fewer. So with more queries than keys the first see none, and their output is zero.
__host__ __device__ static inline int keysSeenBy(Attention p, int query) {
    int hidden = p.causal * (p.m - 1 - query), seen = p.n - (hidden > 0 ? hidden : 0);
    return seen > 0 ? seen : 0;
}

__host__ __device__ static inline Expected exactScore(const bf16 *query, const bf16 *key, int d) {
    double sum = 0, sizes = 0;
    for (int c = 0; c < d; c++) {
        double term = (double)__bfloat162float(query[c]) * __bfloat162float(key[c]);
        sum += term;
        sizes += fabs(term);
    }
    Expected score = {sum / sqrt((double)d), sumError(d) * sizes / sqrt((double)d)};
    return score;
}

// One row of the output, in double precision, with the error that each element may have. That
// depends on the format in which a kernel keeps its weights.
__host__ __device__ static inline void attendExactly(Attention p, size_t row, Format weights,
                                                     Expected *out) {
    const bf16 *query = p.q + row * p.d;
    size_t first = row / p.m * p.n, end = first + keysSeenBy(p, (int)(row % p.m));
    double top = -DBL_MAX, total = 0, doubt = 0;
    for (size_t j = first; j < end; j++) {
        Expected score = exactScore(query, p.k + j * p.d, p.d);
        top = fmax(top, score.value);
        doubt = fmax(doubt, score.slack); // An error in a score is that share of its weight.
    }
    double sums[LARGEST_HEAD] = {}, sizes[LARGEST_HEAD] = {}, squares[LARGEST_HEAD] = {};
    for (size_t j = first; j < end; j++) {
        double weight = exp(exactScore(query, p.k + j * p.d, p.d).value - top);
        total += weight;
        for (int c = 0; c < p.d; c++) {
            double term = weight * __bfloat162float(p.v[j * p.d + c]);
            sums[c] += term;
            sizes[c] += fabs(term);
            squares[c] += term * term;
        }
    }
    double scale = total == 0 ? 0 : 1 / total;
    for (int c = 0; c < p.d; c++) {
        // Many rounded weights err in both directions, and mostly cancel.
        double rounding = roundoffOf(weights) * fmin(sizes[c], 4 * sqrt(squares[c]));
        out[c].value = sums[c] * scale;
        out[c].slack = (rounding + 2 * (doubt + sumError(p.n)) * sizes[c]) * scale;
    }
}

static inline void attentionOnHost(Attention p, Format weights, Expected *out) {
    for (size_t row = 0; row < (size_t)p.heads * p.m; row++)
        attendExactly(p, row, weights, &out[row * p.d]);
}

// --m counts the queries, --n the keys, and --k the numbers in each.
static inline Attention shapeFrom(Options opt) {
    if (opt.k > LARGEST_HEAD)
        exitWith(PRIMER_BAD_USAGE, "--k, the size of a head, must be at most %d.", LARGEST_HEAD);
    if (opt.m > LONGEST_SEQUENCE || opt.n > LONGEST_SEQUENCE)
        exitWith(PRIMER_BAD_USAGE, "--m and --n must each be at most 2^30.");
    if (cappedProduct(opt.heads, (opt.m + opt.n) * opt.k) > LARGEST_SIZE)
        exitWith(PRIMER_BAD_USAGE, "%d heads of that size are too large. Use fewer.", opt.heads);
    Attention p = {NULL, NULL, NULL, NULL, opt.heads, (int)opt.m, (int)opt.n, (int)opt.k, false};
    return p;
}

static inline size_t countOutputs(Attention p) {
    return (size_t)p.heads * p.m * p.d;
}

static inline size_t countInputs(Attention p) {
    return countOutputs(p) + 2 * (size_t)p.heads * p.n * p.d;
}

// The inputs share one array: all queries, then all keys, then all values.
static inline Attention placedAt(Attention p, const bf16 *inputs, bf16 *out) {
    p.q = inputs;
    p.k = p.q + countOutputs(p);
    p.v = p.k + (size_t)p.heads * p.n * p.d;
    p.out = out;
    return p;
}

static inline void fillInputs(Attention p, bf16 *inputs, unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    for (size_t i = 0; i < countInputs(p); i++)
        inputs[i] = __float2bfloat16(4 * fractionAt(sequence, i) - 2);
}

// Every key begins with 8 and ends with how far along it lies. So a query can move all its scores
// far up, or far down, or make them rise from key to key. Runs of 16 queries take turns at that.
static inline void addExtremeScores(Attention p, bf16 *inputs) {
    bf16 *keys = inputs + countOutputs(p);
    for (size_t j = 0; j < (size_t)p.heads * p.n; j++) {
        keys[j * p.d] = __float2bfloat16(8);
        keys[j * p.d + p.d - 1] = __float2bfloat16((float)(j % p.n) / (float)p.n);
    }
    for (size_t row = 0; row < (size_t)p.heads * p.m; row++) {
        size_t kind = row / 16 % 4;
        if (kind == 1 || kind == 2)
            inputs[row * p.d] = __float2bfloat16(kind == 1 ? 160 : -160);
        if (kind == 3)
            inputs[row * p.d + p.d - 1] = __float2bfloat16(row % 2 ? 256 : 2048);
    }
}

// Two multiply-adds for each number of each key that a query sees.
static inline double attentionFlops(Attention p) {
    double pairs = 0;
    for (int query = 0; query < p.m; query++)
        pairs += keysSeenBy(p, query);
    return 4 * pairs * p.d * p.heads;
}
