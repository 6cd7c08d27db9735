// std::numeric_limits, which answers 0 for a type that it does not know, with half and bfloat16.
#ifndef CUEMU_NUMBER_LIMITS_H
#define CUEMU_NUMBER_LIMITS_H

#include <limits>
#include <stdint.h>

struct __half;
struct __nv_bfloat16;

namespace cuemu {

// What does not depend on the width, such as is_signed, is as for float.
template <class T, int fractionBits> class SmallLimits : public std::numeric_limits<float> {
    static constexpr int bias = (1 << (14 - fractionBits)) - 1, sign = 0x8000;

    static constexpr T from(int exponent, int rest = 0) {
        return __builtin_bit_cast(T, uint16_t(((exponent + bias) << fractionBits) + rest));
    }

  public:
    static constexpr int digits = fractionBits + 1, digits10 = fractionBits * 301 / 1000;
    static constexpr int max_digits10 = 2 + digits * 301 / 1000;
    static constexpr int min_exponent = 2 - bias, min_exponent10 = (1 - bias) * 301 / 1000;
    static constexpr int max_exponent = bias + 1, max_exponent10 = max_exponent * 301 / 1000;

#define CUEMU_LIMIT(name, ...)                                                                     \
    static constexpr T name() noexcept {                                                           \
        return from(__VA_ARGS__);                                                                  \
    }
    CUEMU_LIMIT(denorm_min, -bias, 1)
    CUEMU_LIMIT(min, 1 - bias)
    CUEMU_LIMIT(epsilon, -fractionBits)
    CUEMU_LIMIT(round_error, -1)
    CUEMU_LIMIT(max, max_exponent, -1)
    CUEMU_LIMIT(lowest, max_exponent, sign - 1)
    CUEMU_LIMIT(infinity, max_exponent)
    CUEMU_LIMIT(quiet_NaN, max_exponent, 1 << (fractionBits - 1))
    CUEMU_LIMIT(signaling_NaN, max_exponent, 1 << (fractionBits - 2))
#undef CUEMU_LIMIT
};

template <class T> struct Limits : std::numeric_limits<T> {};
template <> struct Limits<__half> : SmallLimits<__half, 10> {};
template <> struct Limits<__nv_bfloat16> : SmallLimits<__nv_bfloat16, 7> {};

} // namespace cuemu

#endif
