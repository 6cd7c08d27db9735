// Arrays of float or of bfloat16, and a check with a tolerance of its own for each element.
// Arithmetic is always in float: the format says only how numbers are stored.
#pragma once

#include <cuda_bf16.h>
#include <float.h>

#include "common.h"

typedef __nv_bfloat16 bf16;
typedef enum { FP32, BF16 } Format;

static inline const char *nameOf(Format format) {
    return format == FP32 ? "FP32" : "bf16";
}

__host__ __device__ static inline int sizeOf(Format format) {
    return format == FP32 ? 4 : 2;
}

// Rounding to p significant bits changes a number by at most 2^-p of itself.
__host__ __device__ static inline double roundoffOf(Format format) {
    return format == FP32 ? 1.0 / (1 << 24) : 1.0 / (1 << 8);
}

// What a float sum of n terms may be off by, as a share of the sum of their sizes. Its roundings go
// up and down at random, so they grow like the square root of n. The 8 is for a few more around it.
__host__ __device__ static inline double sumError(size_t n) {
    return (8 + sqrt((double)n)) * FLT_EPSILON;
}

__host__ __device__ static inline float roundTo(Format format, float value) {
    return format == FP32 ? value : __bfloat162float(__float2bfloat16(value));
}

__host__ __device__ static inline float loadValue(Format format, const void *array, size_t i) {
    return format == FP32 ? ((const float *)array)[i] : __bfloat162float(((const bf16 *)array)[i]);
}

__host__ __device__ static inline void storeValue(Format format, void *array, size_t i,
                                                  float value) {
    if (format == FP32)
        ((float *)array)[i] = value;
    else
        ((bf16 *)array)[i] = __float2bfloat16(value);
}

// Two bfloat16 in one register, with the first in its low half, as they would lie in memory.
__device__ static inline unsigned packPair(float first, float second) {
    __nv_bfloat162 pair = __floats2bfloat162_rn(first, second);
    unsigned bits;
    memcpy(&bits, (const void *)&pair, sizeof bits);
    return bits;
}

typedef struct {
    double value;
    double slack; // how far off the arithmetic may be, before its result is rounded to the format
} Expected;

__host__ __device__ static inline double allowedError(Format format, Expected expected) {
    return expected.slack + roundoffOf(format) * (fabs(expected.value) + expected.slack);
}

// Exits with 1 unless every element is right. Returns the largest share of a tolerance in use.
static inline double checkExpected(const char *what, const Expected *expected, Format format,
                                   const void *got, size_t n) {
    Mismatches wrong = {};
    double worst = 0;
    for (size_t i = 0; i < n; i++) {
        double value = loadValue(format, got, i), allowed = allowedError(format, expected[i]);
        double error = fabs(value - expected[i].value);
        if (!isClose(expected[i].value, value, 0, allowed))
            addMismatch(&wrong, i, expected[i].value, value, 9,
                        isPoison((const char *)got + i * sizeOf(format), sizeOf(format)));
        else if (error > worst * allowed)
            worst = error / allowed;
    }
    finishCheck(&wrong, what, n);
    return worst;
}

static inline void printToleranceUsed(double share) {
    printf("  largest error: %.0f%% of the tolerance\n", 100 * share);
}
