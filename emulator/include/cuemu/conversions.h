// Arithmetic and conversions with a stated rounding, and reinterpretation of bits. The suffixes
// mean: _rn to the nearest, _rz toward zero, _ru up and _rd down.
#ifndef CUEMU_CONVERSIONS_H
#define CUEMU_CONVERSIONS_H

#include "abi.h"
#include "bits.h"

#include <fenv.h>
#include <limits>
#include <math.h>

namespace cuemu {

// The compiler assumes round-to-nearest, so the operands and the result pass through volatile
// variables, which hold the operation between the two changes of mode.
template <class Result, class Operation, class... Operands>
__attribute__((noinline, no_sanitize("thread"))) Result inMode(int mode, Operation operation,
                                                               Operands... operands) {
    int previous = fegetround();
    fesetround(mode);
    volatile Result result = Result(operation(*static_cast<volatile Operands *>(&operands)...));
    fesetround(previous);
    return result;
}

template <int mode, class Result, class Operation, class... Operands>
CUEMU_INLINE Result rounded(Operation operation, Operands... operands) {
    if constexpr (mode == FE_TONEAREST)
        return Result(operation(operands...));
    else
        return inMode<Result>(mode, operation, operands...);
}

// Where C++ leaves the result undefined, a GPU clamps it to the integer's range.
template <class Integer, class Real> CUEMU_INLINE Integer clampTo(Real x) {
    using Limits = std::numeric_limits<Integer>;
    if (x != x) // NaN gives 0 from float to 32 bits, and otherwise only the top bit.
        return sizeof(Real) == 4 && sizeof(Integer) == 4
                   ? 0
                   : Integer(1ULL << (8 * sizeof(Integer) - 1));
    return x <= Real(Limits::min())   ? Limits::min()
           : x >= Real(Limits::max()) ? Limits::max()
                                      : Integer(x);
}

// What the rewriter puts around a pow that becomes an integer.
template <class T> CUEMU_INLINE T cutPower(T power) {
    if constexpr (std::is_same_v<T, double>)
        cuemuCutPower(power);
    return power;
}

struct Same {
    template <class T> CUEMU_INLINE T operator()(T x) const {
        return x;
    }
};
struct Sum {
    template <class T> CUEMU_INLINE T operator()(T x, T y) const {
        return x + y;
    }
};
struct Difference {
    template <class T> CUEMU_INLINE T operator()(T x, T y) const {
        return x - y;
    }
};
struct Product {
    template <class T> CUEMU_INLINE T operator()(T x, T y) const {
        return x * y;
    }
};
struct Quotient {
    template <class T> CUEMU_INLINE T operator()(T x, T y) const {
        return x / y;
    }
};
struct SquareRoot {
    template <class T> CUEMU_INLINE T operator()(T x) const {
        return sqrt(x);
    }
};
struct FusedMultiplyAdd {
    template <class T> CUEMU_INLINE T operator()(T x, T y, T z) const {
        return fma(x, y, z);
    }
};

} // namespace cuemu

// Each function is a template whose default argument is its mode, so an unused one costs nothing.
#define CUEMU_DEFINE_ROUNDED(name, mode, Result, parameters, ...)                                  \
    template <int m = mode> CUEMU_INLINE Result name parameters {                                  \
        return cuemu::rounded<m, Result>(__VA_ARGS__);                                             \
    }

#define CUEMU_DEFINE_ARITHMETIC(prefix, fusedName, T, suffix, mode)                                \
    CUEMU_DEFINE_ROUNDED(prefix##add##suffix, mode, T, (T x, T y), cuemu::Sum(), x, y)             \
    CUEMU_DEFINE_ROUNDED(prefix##sub##suffix, mode, T, (T x, T y), cuemu::Difference(), x, y)      \
    CUEMU_DEFINE_ROUNDED(prefix##mul##suffix, mode, T, (T x, T y), cuemu::Product(), x, y)         \
    CUEMU_DEFINE_ROUNDED(prefix##div##suffix, mode, T, (T x, T y), cuemu::Quotient(), x, y)        \
    CUEMU_DEFINE_ROUNDED(prefix##rcp##suffix, mode, T, (T x), cuemu::Quotient(), T(1), x)          \
    CUEMU_DEFINE_ROUNDED(prefix##sqrt##suffix, mode, T, (T x), cuemu::SquareRoot(), x)             \
    CUEMU_DEFINE_ROUNDED(fusedName##suffix, mode, T, (T x, T y, T z), cuemu::FusedMultiplyAdd(),   \
                         x, y, z)

#define CUEMU_DEFINE_CONVERSIONS(Real, name, Integer, suffix, mode, toWhole)                       \
    CUEMU_DEFINE_ROUNDED(__##name##2##Real##suffix, mode, Real, (Integer x), cuemu::Same(), x)     \
    template <class T = Integer> CUEMU_INLINE Integer __##Real##2##name##suffix(Real x) {          \
        return cuemu::clampTo<T>(toWhole(x));                                                      \
    }

#define CUEMU_DEFINE_ALL_CONVERSIONS(Real, ...)                                                    \
    CUEMU_DEFINE_CONVERSIONS(Real, int, int, __VA_ARGS__)                                          \
    CUEMU_DEFINE_CONVERSIONS(Real, uint, unsigned, __VA_ARGS__)                                    \
    CUEMU_DEFINE_CONVERSIONS(Real, ll, long long, __VA_ARGS__)                                     \
    CUEMU_DEFINE_CONVERSIONS(Real, ull, unsigned long long, __VA_ARGS__)

#define CUEMU_DEFINE_MODE(suffix, mode, toWhole)                                                   \
    CUEMU_DEFINE_ARITHMETIC(__f, __fmaf, float, suffix, mode)                                      \
    CUEMU_DEFINE_ARITHMETIC(__d, __fma, double, suffix, mode)                                      \
    CUEMU_DEFINE_ALL_CONVERSIONS(float, suffix, mode, toWhole)                                     \
    CUEMU_DEFINE_ALL_CONVERSIONS(double, suffix, mode, toWhole)                                    \
    CUEMU_DEFINE_ROUNDED(__double2float##suffix, mode, float, (double x), cuemu::Same(), x)

CUEMU_DEFINE_MODE(_rn, FE_TONEAREST, rint)
CUEMU_DEFINE_MODE(_rz, FE_TOWARDZERO, trunc)
CUEMU_DEFINE_MODE(_ru, FE_UPWARD, ceil)
CUEMU_DEFINE_MODE(_rd, FE_DOWNWARD, floor)

#define CUEMU_DEFINE_REINTERPRETATION(name, To, From)                                              \
    CUEMU_INLINE To name(From x) {                                                                 \
        return __builtin_bit_cast(To, x);                                                          \
    }
CUEMU_DEFINE_REINTERPRETATION(__float_as_int, int, float)
CUEMU_DEFINE_REINTERPRETATION(__float_as_uint, unsigned, float)
CUEMU_DEFINE_REINTERPRETATION(__int_as_float, float, int)
CUEMU_DEFINE_REINTERPRETATION(__uint_as_float, float, unsigned)
CUEMU_DEFINE_REINTERPRETATION(__double_as_longlong, long long, double)
CUEMU_DEFINE_REINTERPRETATION(__longlong_as_double, double, long long)

CUEMU_INLINE int __double2hiint(double x) {
    return int(cuemu::toBits(x) >> 32);
}
CUEMU_INLINE int __double2loint(double x) {
    return int(cuemu::toBits(x));
}
CUEMU_INLINE double __hiloint2double(int high, int low) {
    return cuemu::fromBits<double>(cuemu::toBits(high) << 32 | cuemu::toBits(low));
}

#endif
