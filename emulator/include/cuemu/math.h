// The math functions that CUDA has and the C library lacks. The fast intrinsics, such as __sinf,
// are computed at full accuracy here.
#ifndef CUEMU_MATH_H
#define CUEMU_MATH_H

#include "keywords.h"
#include "nvcc_mark.h"

#include <math.h>
#include <type_traits>

// ---- min and max ----

namespace cuemu {
template <class Left, class Right>
using Arithmetic =
    std::enable_if_t<std::is_arithmetic_v<decltype(Left() + Right())>, decltype(Left() + Right())>;

// A NaN loses to a number, and -0 lies below +0.
template <class T> CUEMU_INLINE constexpr T smaller(T x, T y) {
    if constexpr (std::is_floating_point_v<T>)
        if (x == y)
            return x == 0 ? -(-x - y) : x;
    return y < x || x != x ? y : x;
}
template <class T> CUEMU_INLINE constexpr T larger(T x, T y) {
    if constexpr (std::is_floating_point_v<T>)
        if (x == y)
            return x == 0 ? x + y : x;
    return y > x || x != x ? y : x;
}
} // namespace cuemu

template <class Left, class Right>
CUEMU_INLINE constexpr cuemu::Arithmetic<Left, Right> min(Left a, Right b) {
    if constexpr (cuemu::nvcc::isAmbiguous<Left, Right>)
        cuemu::rejectedByNvcc<Left, Right, decltype(a + b)>();
    cuemu::Arithmetic<Left, Right> x = a, y = b;
    return cuemu::smaller(x, y);
}
template <class Left, class Right>
CUEMU_INLINE constexpr cuemu::Arithmetic<Left, Right> max(Left a, Right b) {
    if constexpr (cuemu::nvcc::isAmbiguous<Left, Right>)
        cuemu::rejectedByNvcc<Left, Right, decltype(a + b)>();
    cuemu::Arithmetic<Left, Right> x = a, y = b;
    return cuemu::larger(x, y);
}

#define CUEMU_DEFINE_MIN_MAX(prefix, T)                                                            \
    CUEMU_BUILT_IN T prefix##min(T a, T b) {                                                       \
        return a < b ? a : b;                                                                      \
    }                                                                                              \
    CUEMU_BUILT_IN T prefix##max(T a, T b) {                                                       \
        return a > b ? a : b;                                                                      \
    }
CUEMU_DEFINE_MIN_MAX(u, unsigned)
CUEMU_DEFINE_MIN_MAX(ll, long long)
CUEMU_DEFINE_MIN_MAX(ull, unsigned long long)

// The C library's may return either zero. These stand in for them wherever they are called by name.
#define CUEMU_DEFINE_EXTREME(name, T, choose)                                                      \
    extern "C" {                                                                                   \
    extern CUEMU_INLINE __attribute__((gnu_inline)) T name(T x, T y) noexcept {                    \
        return cuemu::choose(x, y);                                                                \
    }                                                                                              \
    }
CUEMU_DEFINE_EXTREME(fminf, float, smaller)
CUEMU_DEFINE_EXTREME(fmaxf, float, larger)
CUEMU_DEFINE_EXTREME(fmin, double, smaller)
CUEMU_DEFINE_EXTREME(fmax, double, larger)

// ---- Functions with a second result ----

// The C library's own stores are hidden from the runtime, so device code calls these instead.
namespace cuemu {

template <class T> CUEMU_INLINE void sincos(double x, T *sine, T *cosine) {
    *sine = T(sin(x));
    *cosine = T(cos(x));
}
CUEMU_INLINE void sincosf(float x, float *sine, float *cosine) {
    *sine = sinf(x);
    *cosine = cosf(x);
}

#define CUEMU_DEFINE_TWO_RESULTS(name)                                                             \
    template <class Real, class Second> CUEMU_INLINE auto name(Real x, Second *second) {           \
        Second local;                                                                              \
        auto first = ::name(x, &local);                                                            \
        *second = local;                                                                           \
        return first;                                                                              \
    }
CUEMU_DEFINE_TWO_RESULTS(modf)
CUEMU_DEFINE_TWO_RESULTS(modff)
CUEMU_DEFINE_TWO_RESULTS(frexp)
CUEMU_DEFINE_TWO_RESULTS(frexpf)

template <class Left, class Right> CUEMU_INLINE auto remquo(Left x, Right y, int *quotient) {
    int local;
    auto remainder = ::remquo(x, y, &local);
    *quotient = local;
    return remainder;
}
CUEMU_INLINE float remquof(float x, float y, int *quotient) {
    return cuemu::remquo(x, y, quotient);
}

// Reducing x first keeps sin(pi * x) exact at every multiple of one half.
inline double sinOfPiTimes(double x) {
    double turn = remainder(x, 2.0);
    return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1.0, turn) - turn : turn));
}
inline double cosOfPiTimes(double x) {
    return sinOfPiTimes(0.5 - fabs(remainder(x, 2.0)));
}

} // namespace cuemu

// ---- CUDA's own functions, for double and, with an f, for float ----

#define CUEMU_DEFINE_MATH(T, f)                                                                    \
    CUEMU_BUILT_IN T rsqrt##f(T x) {                                                               \
        return T(1 / sqrt(double(x)));                                                             \
    }                                                                                              \
    CUEMU_BUILT_IN T rcbrt##f(T x) {                                                               \
        return T(1 / cbrt(double(x)));                                                             \
    }                                                                                              \
    CUEMU_BUILT_IN T rhypot##f(T x, T y) {                                                         \
        return T(1 / hypot(double(x), double(y)));                                                 \
    }                                                                                              \
    CUEMU_BUILT_IN T norm3d##f(T x, T y, T z) {                                                    \
        return T(hypot(hypot(double(x), double(y)), double(z)));                                   \
    }                                                                                              \
    CUEMU_BUILT_IN T norm4d##f(T x, T y, T z, T w) {                                               \
        return T(hypot(hypot(double(x), double(y)), hypot(double(z), double(w))));                 \
    }                                                                                              \
    CUEMU_BUILT_IN T rnorm3d##f(T x, T y, T z) {                                                   \
        return 1 / norm3d##f(x, y, z);                                                             \
    }                                                                                              \
    CUEMU_BUILT_IN T rnorm4d##f(T x, T y, T z, T w) {                                              \
        return 1 / norm4d##f(x, y, z, w);                                                          \
    }                                                                                              \
    CUEMU_BUILT_IN T normcdf##f(T x) {                                                             \
        return T(erfc(-M_SQRT1_2 * double(x)) / 2);                                                \
    }                                                                                              \
    CUEMU_BUILT_IN T sinpi##f(T x) {                                                               \
        return T(cuemu::sinOfPiTimes(x));                                                          \
    }                                                                                              \
    CUEMU_BUILT_IN T cospi##f(T x) {                                                               \
        return T(cuemu::cosOfPiTimes(x));                                                          \
    }                                                                                              \
    CUEMU_BUILT_IN void sincospi##f(T x, T *sine, T *cosine) {                                     \
        *sine = sinpi##f(x);                                                                       \
        *cosine = cospi##f(x);                                                                     \
    }
CUEMU_DEFINE_MATH(double, )
CUEMU_DEFINE_MATH(float, f)

// The plain names also take a float, and then return one. An int counts as a double.
#define CUEMU_DEFINE_FLOAT_OVERLOAD(name)                                                          \
    template <class T, std::enable_if_t<std::is_same_v<T, float>, int> = 0>                        \
    CUEMU_INLINE float name(T x) {                                                                 \
        return name##f(x);                                                                         \
    }
CUEMU_DEFINE_FLOAT_OVERLOAD(rsqrt)
CUEMU_DEFINE_FLOAT_OVERLOAD(rcbrt)
CUEMU_DEFINE_FLOAT_OVERLOAD(normcdf)
CUEMU_DEFINE_FLOAT_OVERLOAD(sinpi)
CUEMU_DEFINE_FLOAT_OVERLOAD(cospi)

// ---- Fast intrinsics. glibc declares most of these names, but does not define them. ----

#define CUEMU_DEFINE_FAST(name)                                                                    \
    extern "C" CUEMU_INLINE float __##name(float x) noexcept {                                     \
        return name(x);                                                                            \
    }
CUEMU_DEFINE_FAST(sinf)
CUEMU_DEFINE_FAST(cosf)
CUEMU_DEFINE_FAST(tanf)
CUEMU_DEFINE_FAST(tanhf)
CUEMU_DEFINE_FAST(expf)
CUEMU_DEFINE_FAST(exp10f)
CUEMU_DEFINE_FAST(logf)
CUEMU_DEFINE_FAST(log2f)
CUEMU_DEFINE_FAST(log10f)

// A GPU computes it this way, so a negative x gives NaN even for a whole y.
extern "C" CUEMU_INLINE float __powf(float x, float y) noexcept {
    return float(exp2(double(y) * log2(double(x))));
}
extern "C" CUEMU_INLINE void __sincosf(float x, float *sine, float *cosine) noexcept {
    cuemu::sincosf(x, sine, cosine);
}
// A GPU multiplies by the reciprocal, which is 0 beyond 2^126.
CUEMU_INLINE float __fdividef(float x, float y) {
    return fabsf(y) > 0x1p126f ? x * copysignf(0, y) : x / y;
}
CUEMU_BUILT_IN float fdividef(float x, float y) {
    return x / y;
}
CUEMU_INLINE float __frsqrt_rn(float x) {
    return rsqrtf(x);
}
CUEMU_INLINE float __saturatef(float x) {
    return x > 1 ? 1 : x > 0 ? x : 0;
}

#endif
