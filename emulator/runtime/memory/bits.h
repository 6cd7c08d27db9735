// Bitmaps with one bit for each byte of a buffer.
#ifndef CUEMU_MEMORY_BITS_H
#define CUEMU_MEMORY_BITS_H

#include "support/base.h"

// With room to read a whole word at the last bit.
static inline size_t bitmapBytes(size_t bits) {
    return bits / 8 + 8;
}

enum { SHORT_RUN = 24 }; // The most bits that the two functions below handle.

ALWAYS_INLINE uint32_t shortRun(const uint8_t *bitmap, size_t first, size_t count) {
    uint32_t word;
    memcpy(&word, bitmap + first / 8, sizeof word);
    return word >> first % 8 & ((1u << count) - 1);
}

ALWAYS_INLINE void setShortRun(uint8_t *bitmap, size_t first, size_t count) {
    uint32_t run = ((1u << count) - 1) << first % 8;
    for (uint8_t *byte = bitmap + first / 8; run; run >>= 8)
        *byte++ |= (uint8_t)run;
}

void emuSetBits(uint8_t *bitmap, size_t first, size_t count, bool value);
void emuCopyBits(uint8_t *to, size_t toFirst, const uint8_t *from, size_t fromFirst, size_t count);
size_t emuCountBits(const uint8_t *bitmap, size_t first, size_t count);

// The first bit in [first, end) that has this value, or end.
size_t emuFindBit(const uint8_t *bitmap, size_t first, size_t end, bool value);

#endif
