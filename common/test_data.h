// Seeded input, and poison for output buffers.
#pragma once

#include <stdint.h>
#include <string.h>

#include "check_call.h"

// Scrambles 64 bits (the SplitMix64 mixing function). Unlike rand(), it is the same everywhere.
__host__ __device__ static inline uint64_t scramble(uint64_t x) {
    x += 0x9e3779b97f4a7c15ULL;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
}

// Every array gets its own sequence. If a and b were equal, a + a would pass for a + b.
static inline uint64_t nextSequence(unsigned seed) {
    static unsigned arraysFilled = 0;
    return scramble((uint64_t)seed << 32 | arraysFilled++);
}

// Element i of a sequence, from 0 up to 1.
__host__ __device__ static inline float fractionAt(uint64_t sequence, size_t i) {
    return (float)(uint32_t)(scramble(sequence + i) >> 41) / (1 << 23);
}

static inline void fillFloatsBetween(float *values, size_t n, unsigned seed, float low,
                                     float high) {
    uint64_t sequence = nextSequence(seed);
    for (size_t i = 0; i < n; i++)
        values[i] = low + (high - low) * fractionAt(sequence, i);
}

// Values from 1 up to 2. None is near zero, so an element that was left out always shows.
static inline void fillFloats(float *values, size_t n, unsigned seed) {
    fillFloatsBetween(values, n, seed, 1.0f, 2.0f);
}

// Values from low to high, both included.
static inline void fillInts(int *values, size_t n, unsigned seed, int low, int high) {
    uint64_t sequence = nextSequence(seed);
    uint64_t choices = (uint64_t)((int64_t)high - low + 1);
    for (size_t i = 0; i < n; i++)
        values[i] = (int)(low + (int64_t)(scramble(sequence + i) % choices));
}

// Bytes of 0xFF read as NaN in a float or double, and as -1 in an int. Without poison, a kernel
// that writes nothing would pass on the right answer that an earlier kernel left behind.
enum { POISON_BYTE = 0xFF };

static inline void poisonHost(void *buffer, size_t bytes) {
    memset(buffer, POISON_BYTE, bytes);
}

static inline void poisonDevice(void *d_buffer, size_t bytes) {
    CHECK(cudaMemset(d_buffer, POISON_BYTE, bytes));
    CHECK(cudaDeviceSynchronize()); // The poison must be in place for a kernel in any stream.
}

static inline bool isPoison(const void *value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        if (((const unsigned char *)value)[i] != POISON_BYTE)
            return false;
    return true;
}
