// cuRAND's device API, with XORWOW, MRG32k3a and Philox. A state is ordinary memory that inline
// code reads and writes, so the checks see one that was never set up, or that threads share. States
// have the sizes that they have on a GPU, but not the members.
#ifndef CUEMU_CURAND_KERNEL_H
#define CUEMU_CURAND_KERNEL_H

#include "cuemu/random.h"
#include "curand.h"

#define CURAND_KERNEL_H_

namespace cuemu {

// Normal numbers come in pairs. The second waits here for the next call of the same function.
enum class Spare { none, normal, logNormal };
struct SpareNumbers {
    Spare floatKind, doubleKind;
    float spareFloat;
    double spareDouble;
};

} // namespace cuemu

typedef struct curandStateXORWOW {
    cuemuXorwow generator;
    cuemu::SpareNumbers spares;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStateMRG32k3a {
    cuemuMrg generator;
    cuemu::SpareNumbers spares;
} curandStateMRG32k3a_t;

typedef struct alignas(16) curandStatePhilox4_32_10 {
    uint64_t key, subsequence, block;
    unsigned words[4]; // Those of `block`.
    unsigned used;
    cuemu::Spare floatKind, doubleKind;
    float spareFloat;
    double spareDouble;
} curandStatePhilox4_32_10_t;

// ---- XORWOW ----

CUEMU_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                              unsigned long long offset, curandState *state) {
    *state = {cuemuXorwowSkip(cuemuXorwowSeed(seed), subsequence, offset), {}};
}
CUEMU_INLINE void skipahead(unsigned long long steps, curandState *state) {
    state->generator = cuemuXorwowSkip(state->generator, 0, steps);
}
CUEMU_INLINE void skipahead_sequence(unsigned long long subsequences, curandState *state) {
    state->generator = cuemuXorwowSkip(state->generator, subsequences, 0);
}
CUEMU_INLINE unsigned curand(curandState *state) {
    return cuemuXorwowNext(&state->generator);
}
CUEMU_INLINE double curand_uniform_double(curandState *state) {
    unsigned first = curand(state);
    return cuemuUniformDouble(first, curand(state));
}

// ---- MRG32k3a. Its numbers do not fill a word, so it has distributions of its own. ----

CUEMU_INLINE void skipahead(unsigned long long steps, curandStateMRG32k3a *state) {
    state->generator = cuemuMrgSkip(state->generator, steps, 0);
}
CUEMU_INLINE void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a *state) {
    state->generator =
        cuemuMrgSkip(state->generator, count % (1ULL << 51), CUEMU_MRG_SUBSEQUENCE_POWER);
}
CUEMU_INLINE void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state) {
    state->generator = cuemuMrgSkip(state->generator, count, CUEMU_MRG_SEQUENCE_POWER);
}
CUEMU_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                              unsigned long long offset, curandStateMRG32k3a *state) {
    *state = {cuemuMrgSkip(cuemuMrgSeed(seed), offset, 0), {}};
    skipahead_subsequence(subsequence, state);
}
CUEMU_INLINE unsigned curand(curandStateMRG32k3a *state) {
    return cuemuMrgWord(cuemuMrgNext(&state->generator));
}
CUEMU_INLINE double curand_uniform_double(curandStateMRG32k3a *state) {
    return cuemuMrgUniform(cuemuMrgNext(&state->generator));
}
CUEMU_INLINE float curand_uniform(curandStateMRG32k3a *state) {
    return float(curand_uniform_double(state));
}
CUEMU_INLINE float2 curand_normal2(curandStateMRG32k3a *state) {
    return cuemuMrgNormals(&state->generator);
}
CUEMU_INLINE double2 curand_normal2_double(curandStateMRG32k3a *state) {
    return cuemuMrgNormalDoubles(&state->generator);
}

// ---- Philox ----

CUEMU_INLINE void skipahead(unsigned long long steps, curandStatePhilox4_32_10 *state) {
    unsigned used = state->used + steps % 4;
    uint64_t blocks = steps / 4 + used / 4;
    state->used = used % 4;
    state->block += blocks;
    state->subsequence += state->block < blocks;
    uint4 words = cuemuPhilox(state->key, state->subsequence, state->block);
    state->words[0] = words.x;
    state->words[1] = words.y;
    state->words[2] = words.z;
    state->words[3] = words.w;
}
CUEMU_INLINE void skipahead_sequence(unsigned long long subsequences,
                                     curandStatePhilox4_32_10 *state) {
    state->subsequence += subsequences;
    skipahead(0, state);
}
CUEMU_INLINE void curand_init(unsigned long long seed, unsigned long long subsequence,
                              unsigned long long offset, curandStatePhilox4_32_10 *state) {
    *state = {seed, subsequence, 0, {}, 0, {}, {}, 0, 0};
    skipahead(offset, state);
}
CUEMU_INLINE unsigned curand(curandStatePhilox4_32_10 *state) {
    unsigned word = state->words[state->used % 4];
    if (++state->used == 4)
        skipahead(0, state);
    return word;
}
// cuRAND spends only one word on this.
CUEMU_INLINE double curand_uniform_double(curandStatePhilox4_32_10 *state) {
    return (curand(state) + 1.0) * 0x1p-32;
}

// ---- Distributions ----

namespace cuemu {

template <class State> CUEMU_INLINE SpareNumbers &sparesOf(State *state) {
    return state->spares;
}
CUEMU_INLINE curandStatePhilox4_32_10 &sparesOf(curandStatePhilox4_32_10 *state) {
    return *state;
}

template <class State> CUEMU_INLINE uint4 fourWords(State *state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

template <class T, class Draw>
CUEMU_INLINE T oneOfPair(Spare &kind, T &spare, Spare wanted, Draw draw) {
    if (kind == wanted) {
        kind = Spare::none;
        return spare;
    }
    auto pair = draw();
    kind = wanted;
    spare = pair.y;
    return pair.x;
}

} // namespace cuemu

template <class State> CUEMU_INLINE float curand_uniform(State *state) {
    return cuemuUniform(curand(state));
}
template <class State> CUEMU_INLINE float2 curand_normal2(State *state) {
    unsigned first = curand(state);
    return cuemuNormals(first, curand(state));
}
template <class State> CUEMU_INLINE double2 curand_normal2_double(State *state) {
    return cuemuNormalDoubles(cuemu::fourWords(state));
}
template <class State>
CUEMU_INLINE float2 curand_log_normal2(State *state, float mean, float deviation) {
    float2 pair = curand_normal2(state);
    return {expf(fmaf(deviation, pair.x, mean)), expf(fmaf(deviation, pair.y, mean))};
}
template <class State>
CUEMU_INLINE double2 curand_log_normal2_double(State *state, double mean, double deviation) {
    double2 pair = curand_normal2_double(state);
    return {exp(fma(deviation, pair.x, mean)), exp(fma(deviation, pair.y, mean))};
}

#define CUEMU_ONE_OF_PAIR(T, Spared, wanted, pair)                                                 \
    cuemu::oneOfPair(                                                                              \
        cuemu::sparesOf(state).T##Kind, cuemu::sparesOf(state).Spared,                             \
        cuemu::Spare::wanted, [=]() __attribute__((always_inline)) { return pair; })
template <class State> CUEMU_INLINE float curand_normal(State *state) {
    return CUEMU_ONE_OF_PAIR(float, spareFloat, normal, curand_normal2(state));
}
template <class State> CUEMU_INLINE double curand_normal_double(State *state) {
    return CUEMU_ONE_OF_PAIR(double, spareDouble, normal, curand_normal2_double(state));
}
template <class State>
CUEMU_INLINE float curand_log_normal(State *state, float mean, float deviation) {
    return CUEMU_ONE_OF_PAIR(float, spareFloat, logNormal,
                             curand_log_normal2(state, mean, deviation));
}
template <class State>
CUEMU_INLINE double curand_log_normal_double(State *state, double mean, double deviation) {
    return CUEMU_ONE_OF_PAIR(double, spareDouble, logNormal,
                             curand_log_normal2_double(state, mean, deviation));
}

// A large mean gives all but a normal distribution. For a small one, this counts the events before
// their exponential gaps add up to the mean, by multiplying uniform numbers.
template <class State> CUEMU_INLINE unsigned curand_poisson(State *state, double mean) {
    if (mean > 4000)
        return unsigned(sqrt(mean) * curand_normal_double(state) + mean + 0.5);
    if (mean >= 64)
        cuemuUnsupported("curand_poisson with a mean from 64 to 4000");
    unsigned events = 0;
    for (float left = expf(float(mean)); (left *= curand_uniform(state)) > 1;)
        events++;
    return events;
}

// ---- Several at once, from Philox ----

CUEMU_INLINE uint4 curand4(curandStatePhilox4_32_10 *state) {
    return cuemu::fourWords(state);
}
CUEMU_INLINE float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
    uint4 words = curand4(state);
    return {cuemuUniform(words.x), cuemuUniform(words.y), cuemuUniform(words.z),
            cuemuUniform(words.w)};
}
CUEMU_INLINE double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
    uint4 words = curand4(state);
    return {cuemuUniformDouble(words.x, words.y), cuemuUniformDouble(words.z, words.w)};
}

#define CUEMU_TWO_PAIRS(Result, name, pair, ...)                                                   \
    CUEMU_INLINE Result name(curandStatePhilox4_32_10 *state, ##__VA_ARGS__) {                     \
        auto first = pair, second = pair;                                                          \
        return {first.x, first.y, second.x, second.y};                                             \
    }
CUEMU_TWO_PAIRS(float4, curand_normal4, curand_normal2(state))
CUEMU_TWO_PAIRS(double4, curand_uniform4_double, curand_uniform2_double(state))
CUEMU_TWO_PAIRS(double4, curand_normal4_double, curand_normal2_double(state))
CUEMU_TWO_PAIRS(float4, curand_log_normal4, curand_log_normal2(state, mean, deviation), float mean,
                float deviation)

#endif
