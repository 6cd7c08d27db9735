// The best input for a histogram, and the worst.
#pragma once

#include "../common/common.h"

enum { RANDOM_BYTES, EQUAL_BYTES, INPUTS };

static inline void fillBytes(unsigned char *bytes, size_t n, int input, unsigned seed) {
    printf("%s:\n", input == RANDOM_BYTES ? "Random bytes" : "Equal bytes");
    uint64_t sequence = nextSequence(seed);
    for (size_t i = 0; i < n; i++)
        bytes[i] = (unsigned char)scramble(input == RANDOM_BYTES ? sequence + i : sequence);
}
