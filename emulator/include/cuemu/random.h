// The generators behind cuRAND, and how their words become numbers. Valid C, since the device API
// and the runtime's host API must agree to the bit. XORWOW is from Marsaglia's "Xorshift RNGs", and
// Philox from Salmon, Moraes, Dror and Shaw's "Parallel random numbers: as easy as 1, 2, 3".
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

// ---- Philox: four words as a function of a key and a 128-bit counter ----

uint4 cuemuPhilox(uint64_t key, uint64_t subsequence, uint64_t block);

// ---- Distributions. A uniform number may be 1, and is never 0. ----

CUEMU_RANDOM float cuemuUniform(unsigned word) {
    return ((float)word + 0.5f) * 0x1p-32f;
}

CUEMU_RANDOM double cuemuUniformDouble(unsigned first, unsigned second) {
    return ((double)((uint64_t)second << 21 ^ first) + 0.5) * 0x1p-53;
}

// Two normal numbers from two uniform ones, by the method of Box and Muller.
CUEMU_RANDOM float2 cuemuNormals(unsigned first, unsigned second) {
    const float turn = 6.2831855f * 0x1p-32f;
    float radius = sqrtf(-2 * logf(cuemuUniform(first))),
          angle = fmaf((float)second, turn, turn / 2);
    return make_float2(radius * sinf(angle), radius * cosf(angle));
}

CUEMU_RANDOM double2 cuemuNormalDoubles(uint4 words) {
    double radius = sqrt(-2 * log(cuemuUniformDouble(words.x, words.y)));
    double angle = 6.283185307179586 * cuemuUniformDouble(words.z, words.w);
    return make_double2(radius * sin(angle), radius * cos(angle));
}

#ifdef __cplusplus
}
#endif

#endif
