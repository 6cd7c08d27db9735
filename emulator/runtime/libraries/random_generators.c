// The parts of cuemu/random.h that are better compiled without hooks. Kernels call them on any
// core.
//
// XORWOW's step is linear in the 160 bits of its words, so 2^k steps are one matrix over GF(2). The
// first matrix is read off the step itself, and each of the others is the square of the one before.
// MRG32k3a is the same, with two 3 by 3 matrices modulo its primes.
#include "cuemu/random.h"
#include "support/base.h"

#include <pthread.h>

enum { WORDS = 5, BITS = 32 * WORDS, SUBSEQUENCE_POWER = 67 };

typedef struct {
    unsigned images[BITS][WORDS]; // What each bit turns into.
} Jump;

static Jump jumps[SUBSEQUENCE_POWER + 64];

static void applyJump(const Jump *jump, unsigned words[WORDS]) {
    unsigned sum[WORDS] = {0};
    for (int word = 0; word < WORDS; word++) {
        for (unsigned bits = words[word]; bits; bits &= bits - 1) {
            const unsigned *image = jump->images[32 * word + __builtin_ctz(bits)];
#pragma GCC unroll 5
            for (int i = 0; i < WORDS; i++)
                sum[i] ^= image[i];
        }
    }
    memcpy(words, sum, sizeof sum);
}

static void deriveJumps(void) {
    for (int bit = 0; bit < BITS; bit++) {
        cuemuXorwow state = {0};
        state.words[bit / 32] = 1u << bit % 32;
        cuemuXorwowNext(&state);
        memcpy(jumps[0].images[bit], state.words, sizeof state.words);
    }
    for (size_t power = 1; power < COUNT_OF(jumps); power++) {
        jumps[power] = jumps[power - 1];
        for (int bit = 0; bit < BITS; bit++)
            applyJump(&jumps[power - 1], jumps[power].images[bit]);
    }
}

cuemuXorwow cuemuXorwowSkip(cuemuXorwow state, uint64_t subsequences, uint64_t steps) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, deriveJumps);
    state.counter += CUEMU_XORWOW_INCREMENT * (unsigned)steps; // A subsequence brings it round.
    for (; steps; steps &= steps - 1)
        applyJump(&jumps[__builtin_ctzll(steps)], state.words);
    for (; subsequences; subsequences &= subsequences - 1)
        applyJump(&jumps[SUBSEQUENCE_POWER + __builtin_ctzll(subsequences)], state.words);
    return state;
}

// Marsaglia's starting values, stirred with the seed's halves by cuRAND's constants.
cuemuXorwow cuemuXorwowSeed(uint64_t seed) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49) * 1099087573u;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
    return (cuemuXorwow){
        6615241 + low + high,
        {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
}

typedef struct {
    cuemuMrg images[3];
} MrgJump;

static MrgJump mrgJumps[CUEMU_MRG_SEQUENCE_POWER + 64];

static cuemuMrg applyMrgJump(const MrgJump *jump, cuemuMrg state) {
    cuemuMrg result;
#pragma GCC unroll 2
    for (int which = 0; which < 2; which++) {
        for (int i = 0; i < 3; i++) {
            uint64_t sum = 0;
            for (int j = 0; j < 3; j++)
                sum += (uint64_t)jump->images[j].terms[which][i] * state.terms[which][j] %
                       CUEMU_MRG_MODULUS(which);
            result.terms[which][i] = sum % CUEMU_MRG_MODULUS(which);
        }
    }
    return result;
}

static void deriveMrgJumps(void) {
    for (int j = 0; j < 3; j++) {
        cuemuMrg *image = &mrgJumps[0].images[j];
        image->terms[0][j] = image->terms[1][j] = 1;
        cuemuMrgNext(image);
    }
    for (size_t power = 1; power < COUNT_OF(mrgJumps); power++)
        for (int j = 0; j < 3; j++)
            mrgJumps[power].images[j] =
                applyMrgJump(&mrgJumps[power - 1], mrgJumps[power - 1].images[j]);
}

cuemuMrg cuemuMrgSkip(cuemuMrg state, uint64_t count, int power) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, deriveMrgJumps);
    for (; count; count &= count - 1)
        state = applyMrgJump(&mrgJumps[power + __builtin_ctzll(count)], state);
    return state;
}

// L'Ecuyer's 12345 in every term, which cuRAND multiplies by each half of the seed in turn.
cuemuMrg cuemuMrgSeed(uint64_t seed) {
    uint64_t halves[] = {(unsigned)seed ^ 0x55555555, seed >> 32 ^ 0xaaaaaaaa};
    cuemuMrg state;
    for (int i = 0; i < 6; i++)
        state.terms[i / 3][i % 3] = 12345 * (seed ? halves[i % 2] : 1) % CUEMU_MRG_MODULUS(i / 3);
    return state;
}

uint4 cuemuPhilox(uint64_t key, uint64_t subsequence, uint64_t block) {
    uint4 x = {block, block >> 32, subsequence, subsequence >> 32};
    unsigned low = key, high = key >> 32;
    for (int round = 0; round < 10; round++, low += 0x9e3779b9, high += 0xbb67ae85) {
        uint64_t first = 0xd2511f53ULL * x.x, second = 0xcd9e8d57ULL * x.z;
        x = (uint4){second >> 32 ^ x.y ^ low, second, first >> 32 ^ x.w ^ high, first};
    }
    return x;
}
