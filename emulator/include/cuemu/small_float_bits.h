// To and from the bits of half (10 bits of fraction) and bfloat16 (7). Also valid C, since the
// runtime's cuBLAS rounds in the same way.
#ifndef CUEMU_SMALL_FLOAT_BITS_H
#define CUEMU_SMALL_FLOAT_BITS_H

#include <stdint.h>

// For a function that touches no memory of its caller's, so the hooks have nothing to see in it.
#define CUEMU_PURE static __attribute__((const, noinline, unused, no_sanitize("thread", "shift")))

typedef enum { cuemu_rn, cuemu_rz, cuemu_ru, cuemu_rd } cuemuRounding;
enum { CUEMU_SMALL_SIGN = 0x8000, CUEMU_SMALL_NAN = 0x7fff }; // A GPU makes no other NaN.

CUEMU_PURE float cuemuWidenSmall(unsigned bits, int fractionBits) {
    union {
        uint32_t bits;
        float value;
    } wide = {bits << 16};
    if (fractionBits == 7)
        return wide.value;
    unsigned size = bits & 0x7fff;
    if (size >= 0x7c00)
        wide.bits = size > 0x7c00 ? 0x7fffffff : 0x7f800000;
    else if (size >= 0x0400)
        wide.bits = (size << 13) + ((127 - 15) << 23);
    else
        wide.value = (float)size / (1 << 24);
    return bits & CUEMU_SMALL_SIGN && size <= 0x7c00 ? -wide.value : wide.value;
}

CUEMU_PURE unsigned short cuemuRoundToSmall(double value, int fractionBits, cuemuRounding mode) {
    union {
        double value;
        uint64_t bits;
    } wide = {value};
    uint64_t size = wide.bits << 1 >> 1;
    unsigned negative = wide.bits >> 63 ? CUEMU_SMALL_SIGN : 0;
    unsigned infinity = CUEMU_SMALL_NAN >> fractionBits << fractionBits;
    if (size > 0x7ffULL << 52)
        return CUEMU_SMALL_NAN;
    if (size == 0 || size >> 52 == 0x7ff)
        return negative | (size ? infinity : 0);
    int bias = (1 << (14 - fractionBits)) - 1, exponent = (int)(size >> 52) - 1023 + bias;
    int dropped = 52 - fractionBits + (exponent < 1 ? 1 - exponent : 0);
    dropped = dropped > 54 ? 54 : dropped;
    uint64_t digits = size << 12 >> 12 | 1ULL << 52, kept = digits >> dropped;
    uint64_t rest = digits - (kept << dropped), tie = 1ULL << (dropped - 1);
    int away = mode == (negative ? cuemu_rd : cuemu_ru);
    kept += mode == cuemu_rn ? rest + (kept & 1) > tie : away && rest;
    // The leading 1, or a carry out of the fraction, adds to the exponent.
    kept += (uint64_t)(exponent < 1 ? 0 : exponent - 1) << fractionBits;
    if (kept >= infinity)
        kept = mode == cuemu_rn || away ? infinity : infinity - 1;
    return negative | (unsigned)kept;
}

#endif
