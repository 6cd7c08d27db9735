// The arithmetic behind half and bfloat16: 16-bit formats that differ in their fraction's width.
// Every operation is worked out in double and rounded once, in software, so the bits depend neither
// on the processor nor on the compiler.
#ifndef CUEMU_SMALL_FLOATS_H
#define CUEMU_SMALL_FLOATS_H

#include "../vector_functions.h"
#include "bits.h"
#include "small_float_bits.h"

#include <limits>
#include <math.h>

namespace cuemu {

template <int fractionBits> struct SmallFloat {
    static constexpr unsigned short sign = CUEMU_SMALL_SIGN, nan = CUEMU_SMALL_NAN;
    static CUEMU_INLINE float toFloat(unsigned bits) {
        return cuemuWidenSmall(bits, fractionBits);
    }
    static CUEMU_INLINE unsigned short round(double value, cuemuRounding mode) {
        return cuemuRoundToSmall(value, fractionBits, mode);
    }
};

// a + b, with its last bit set if anything was lost. Rounding that again gives what one rounding of
// the exact sum would.
CUEMU_PURE double stickySum(double a, double b) {
    double sum = a + b, fromB = sum - a, lost = (a - (sum - fromB)) + (b - fromB);
    uint64_t bits = __builtin_bit_cast(uint64_t, sum);
    if (lost != 0 && lost == lost && !(bits & 1))
        bits += (lost > 0) == (sum > 0) ? 1 : -1;
    return __builtin_bit_cast(double, bits);
}

template <class T> CUEMU_INLINE double forRounding(T value) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
        return stickySum(double(value >> 32) * 0x1p32, double(value & 0xffffffff));
    else
        return double(value);
}

template <class Integer> CUEMU_INLINE Integer saturate(float whole) {
    using Limits = std::numeric_limits<Integer>;
    if (whole != whole)
        return Integer(sizeof(Integer) == 8 ? 1ULL << 63 : 0);
    return whole <= float(Limits::min())   ? Limits::min()
           : whole >= float(Limits::max()) ? Limits::max()
                                           : Integer(whole);
}

} // namespace cuemu

#define CUEMU_PASTE_NOW(a, b, c) a##b##c
#define CUEMU_PASTE(a, b, c) CUEMU_PASTE_NOW(a, b, c)

#endif
