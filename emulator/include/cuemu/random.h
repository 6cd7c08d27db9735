// The generators behind cuRAND, and how their words become numbers. Valid C, since the device API
// and the runtime's host API must agree to the bit. XORWOW is from Marsaglia's "Xorshift RNGs",
// MRG32k3a from L'Ecuyer's "Good parameters and implementations for combined multiple recursive
// random number generators", and Philox from Salmon, Moraes, Dror and Shaw's "Parallel random
// numbers: as easy as 1, 2, 3".
#ifndef CUEMU_RANDOM_H
#define CUEMU_RANDOM_H

#include "../vector_functions.h"

#include <math.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUEMU_RANDOM static inline __attribute__((always_inline))

// ---- XORWOW: five words of xorshift, plus a counter ----

typedef struct {
    unsigned counter, words[5];
} cuemuXorwow;

enum { CUEMU_XORWOW_INCREMENT = 362437 };

CUEMU_RANDOM unsigned cuemuXorwowNext(cuemuXorwow *state) {
    unsigned oldest = state->words[0] ^ state->words[0] >> 2, newest = state->words[4];
    state->words[0] = state->words[1];
    state->words[1] = state->words[2];
    state->words[2] = state->words[3];
    state->words[3] = newest;
    newest ^= newest << 4 ^ oldest ^ oldest << 1;
    state->words[4] = newest;
    return newest + (state->counter += CUEMU_XORWOW_INCREMENT);
}

// These are the runtime's. A subsequence is 2^67 steps.
cuemuXorwow cuemuXorwowSeed(uint64_t seed);
cuemuXorwow cuemuXorwowSkip(cuemuXorwow state, uint64_t subsequences, uint64_t steps);

// ---- MRG32k3a: the difference of two recurrences, each modulo a prime ----

typedef struct {
    unsigned terms[2][3];
} cuemuMrg;

#define CUEMU_MRG_MODULUS(which) ((which) ? 4294944443ULL : 4294967087ULL)

// From 1 to the first modulus.
CUEMU_RANDOM unsigned cuemuMrgNext(cuemuMrg *state) {
    const uint64_t m = CUEMU_MRG_MODULUS(0), n = CUEMU_MRG_MODULUS(1);
    unsigned *x = state->terms[0], *y = state->terms[1];
    unsigned first = (1403580ULL * x[1] + 810728 * (m - x[0])) % m;
    unsigned second = (527612ULL * y[2] + 1370589 * (n - y[0])) % n;
    x[0] = x[1], x[1] = x[2], x[2] = first;
    y[0] = y[1], y[1] = y[2], y[2] = second;
    return first - second + (first > second ? 0 : m);
}

CUEMU_RANDOM unsigned cuemuMrgWord(unsigned next) {
    return (unsigned)fmin(next * 1.000000048662, UINT32_MAX);
}

CUEMU_RANDOM double cuemuMrgUniform(unsigned next) {
    return next * 2.3283065498378288e-10;
}

// The skip is `count` times 2^power steps.
enum { CUEMU_MRG_SUBSEQUENCE_POWER = 76, CUEMU_MRG_SEQUENCE_POWER = 127 };
cuemuMrg cuemuMrgSeed(uint64_t seed);
cuemuMrg cuemuMrgSkip(cuemuMrg state, uint64_t count, int power);

// ---- Philox: four words as a function of a key and a 128-bit counter ----

uint4 cuemuPhilox(uint64_t key, uint64_t subsequence, uint64_t block);

// ---- Distributions. A uniform number may be 1, and is never 0. ----

CUEMU_RANDOM float cuemuUniform(unsigned word) {
    return ((float)word + 0.5f) * 0x1p-32f;
}

CUEMU_RANDOM double cuemuUniformDouble(unsigned first, unsigned second) {
    return ((double)((uint64_t)second << 21 ^ first) + 0.5) * 0x1p-53;
}

// Two normal numbers from a uniform one and an angle, by the method of Box and Muller.
CUEMU_RANDOM float2 cuemuBoxMuller(float uniform, float angle) {
    float radius = sqrtf(-2 * logf(uniform));
    return make_float2(radius * sinf(angle), radius * cosf(angle));
}

CUEMU_RANDOM double2 cuemuBoxMullerDouble(double uniform, double turns) {
    double radius = sqrt(-2 * log(uniform)), angle = 6.283185307179586 * turns;
    return make_double2(radius * sin(angle), radius * cos(angle));
}

CUEMU_RANDOM float2 cuemuNormals(unsigned first, unsigned second) {
    const float turn = 6.2831855f * 0x1p-32f;
    return cuemuBoxMuller(cuemuUniform(first), fmaf((float)second, turn, turn / 2));
}

CUEMU_RANDOM double2 cuemuNormalDoubles(uint4 words) {
    return cuemuBoxMullerDouble(cuemuUniformDouble(words.x, words.y),
                                cuemuUniformDouble(words.z, words.w));
}

CUEMU_RANDOM float2 cuemuMrgNormals(cuemuMrg *state) {
    float uniform = (float)cuemuMrgUniform(cuemuMrgNext(state));
    return cuemuBoxMuller(uniform, 6.2831855f * (float)cuemuMrgUniform(cuemuMrgNext(state)));
}

CUEMU_RANDOM double2 cuemuMrgNormalDoubles(cuemuMrg *state) {
    double uniform = cuemuMrgUniform(cuemuMrgNext(state));
    return cuemuBoxMullerDouble(uniform, cuemuMrgUniform(cuemuMrgNext(state)));
}

#ifdef __cplusplus
}
#endif

#endif
