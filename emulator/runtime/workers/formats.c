// The tensor cores' number formats, and the PTX instructions that are too long for one expression.
// None of this needs cuda_fp16.h, which a program that writes PTX may never include.
#include "support/base.h"

#include <math.h>

typedef struct {
    int fractionBits, leastExponent;
    unsigned infinity;
} SmallFloat;

enum { SIGN = 0x8000, NOT_A_NUMBER = 0x7fff };

static float floatOf(uint32_t bits) {
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

double cuemuWiden(cuemuFormat format, unsigned bits) {
    if (format == CUEMU_BF16)
        return floatOf(bits << 16);
    unsigned magnitude = bits & (SIGN - 1);
    float value = magnitude >= 0x7c00 ? floatOf(magnitude << 13 | 0x7f800000)
                                      : floatOf(magnitude << 13) * 0x1p112f;
    return bits & SIGN ? -value : value;
}

unsigned cuemuNarrow(cuemuFormat format, double value) {
    SmallFloat small =
        format == CUEMU_BF16 ? (SmallFloat){7, -126, 0x7f80} : (SmallFloat){10, -14, 0x7c00};
    if (isnan(value))
        return NOT_A_NUMBER;
    unsigned sign = signbit(value) ? SIGN : 0;
    int exponent = MAX(ilogb(value), small.leastExponent);
    if (exponent > 1 - small.leastExponent)
        return sign | small.infinity;
    // The leading bit, and a rounding that overflows the fraction, both carry into the exponent.
    unsigned significand = (unsigned)rint(ldexp(fabs(value), small.fractionBits - exponent));
    return sign |
           (((unsigned)(exponent - small.leastExponent) << small.fractionBits) + significand);
}

float cuemuRoundToTf32(float value) {
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? value : floatOf((bits + 0x1000) & ~0x1fffu); // Ties go away from zero.
}

float cuemuFlushToZero(float value) {
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

uint64_t cuemuExtractBits(uint64_t value, uint64_t position, uint64_t length, unsigned width,
                          int isSigned) {
    unsigned first = position & 0xff, end = MIN(first + (unsigned)(length & 0xff), width);
    uint64_t fill = isSigned && length & 0xff ? value >> (end - 1) & 1 : 0, field = 0;
    for (unsigned i = 0; i < width; i++)
        field |= (first + i < end ? value >> (first + i) & 1 : fill) << i;
    return field;
}

uint64_t cuemuInsertBits(uint64_t field, uint64_t value, uint64_t position, uint64_t length) {
    for (unsigned i = 0, at = position & 0xff; i < (length & 0xff) && at < 64; i++, at++)
        value = (value & ~(1ULL << at)) | (field >> i & 1) << at;
    return value;
}

// Unlike __byte_perm, a selector's top bit fills the byte with its sign.
unsigned cuemuPermuteBytes(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = 0;
    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        uint8_t byte = (uint8_t)(((uint64_t)high << 32 | low) >> 8 * (selectors & 7));
        result |= (selectors & 8 ? byte / 0x80 * 0xffu : byte) << 8 * i;
    }
    return result;
}

unsigned cuemuLookUpBits(unsigned a, unsigned b, unsigned c, unsigned table) {
    unsigned result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}
