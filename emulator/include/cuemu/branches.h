// What the rewriter puts into the conditions of device code. Unless something is being counted, a
// branch costs one test, and a pass of a loop one subtraction more.
#ifndef CUEMU_BRANCHES_H
#define CUEMU_BRANCHES_H

#include "abi.h"
#include "keywords.h"

#include <type_traits>

extern "C" const CUEMU_THREAD_LOCAL bool cuemuCounting;

namespace cuemu {

CUEMU_INLINE bool branch(bool taken, const char *work) {
    return __builtin_expect(cuemuCounting, false) ? cuemuBranch(taken, work) != 0 : taken;
}

// Returns whether the runtime wants to hear how far the loop has come.
CUEMU_INLINE bool spend(int steps) {
#ifdef __x86_64__
    bool spent; // In assembly, so that the compiler does not report the access to the hooks.
    __asm__ volatile("subq %1, %%fs:cuemuStepsLeft@tpoff" : "=@ccs"(spent) : "er"(long{steps}));
#else
    bool spent = cuemuSpend(steps) != 0;
#endif
    return __builtin_expect(spent, false) && cuemuStepsSpent() != 0;
}

// A loop up to such a limit is sure to end soon, and is unrolled better without the subtraction.
template <class T> CUEMU_INLINE bool isSmallConstant(const T &limit) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
        return __builtin_constant_p(limit) && long(limit) <= 64;
    else
        return false;
}

// Where one side of a loop's comparison stands.
template <class T> CUEMU_INLINE double position(const T &value) {
    if constexpr (std::is_arithmetic_v<T> && !std::is_volatile_v<T>)
        return double(value);
    else if constexpr (std::is_pointer_v<T> && !std::is_volatile_v<T>)
        return double(reinterpret_cast<uintptr_t>(value));
    else
        return 0;
}

// Whether a counter of this type can have the value, as an unsigned one cannot have -1.
template <class T> CUEMU_INLINE bool canBe(const T &, double value) {
    if constexpr (std::is_integral_v<T>) {
        double values = __builtin_ldexp(1, 8 * sizeof(T));
        return std::is_signed_v<T> ? value >= -values / 2 && value < values / 2
                                   : value >= 0 && value < values;
    }
    return true;
}

} // namespace cuemu

#endif
