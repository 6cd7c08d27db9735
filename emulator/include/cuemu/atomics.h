// Atomic functions, for exactly the types that CUDA has them for.
#ifndef CUEMU_ATOMICS_H
#define CUEMU_ATOMICS_H

#include "abi.h"
#include "bits.h"

namespace cuemu {

// One for each operation and type. The runtime calls it, perhaps later and on another core.
#define CUEMU_DEFINE_STEP(name, result)                                                            \
    template <class T> uint64_t name(uint64_t oldBits, uint64_t valueBits, uint64_t compareBits) { \
        [[maybe_unused]] T old = fromBits<T>(oldBits), value = fromBits<T>(valueBits),             \
                           compare = fromBits<T>(compareBits);                                     \
        return toBits<T>(result);                                                                  \
    }
CUEMU_DEFINE_STEP(stepAdd, wrappingSum(old, value))
CUEMU_DEFINE_STEP(stepSub, T(unsigned(old) - unsigned(value)))
CUEMU_DEFINE_STEP(stepExch, value)
CUEMU_DEFINE_STEP(stepCAS, old == compare ? value : old)
CUEMU_DEFINE_STEP(stepMin, value < old ? value : old)
CUEMU_DEFINE_STEP(stepMax, value > old ? value : old)
CUEMU_DEFINE_STEP(stepAnd, (old & value))
CUEMU_DEFINE_STEP(stepOr, old | value)
CUEMU_DEFINE_STEP(stepXor, old ^ value)
CUEMU_DEFINE_STEP(stepInc, old >= value ? 0 : old + 1)
CUEMU_DEFINE_STEP(stepDec, old == 0 || old > value ? value : old - 1)

} // namespace cuemu

// The rewriter sets `use` where a call is a statement of its own. Being a template also makes each
// lose to a program's own function of that name, as CUEMU_BUILT_IN does.
#define CUEMU_DEFINE_ATOMIC(name, step, T, manner, compareBits, ...)                               \
    template <int use = 0> CUEMU_INLINE T name(T *address, __VA_ARGS__) {                          \
        return cuemu::fromBits<T>(cuemuAtomic(address, cuemu::toBits(value), compareBits,          \
                                              cuemu::step<T>, sizeof(T) | (manner) | use));        \
    }

#define CUEMU_DEFINE_SCOPES(name, T, manner, ...)                                                  \
    CUEMU_DEFINE_ATOMIC(atomic##name, step##name, T, manner, __VA_ARGS__)                          \
    CUEMU_DEFINE_ATOMIC(atomic##name##_block, step##name, T, (manner) | CUEMU_ATOMIC_IN_BLOCK,     \
                        __VA_ARGS__)                                                               \
    CUEMU_DEFINE_ATOMIC(atomic##name##_system, step##name, T, manner, __VA_ARGS__)
#define CUEMU_DEFINE_UPDATE(name, T, manner) CUEMU_DEFINE_SCOPES(name, T, manner, 0, T value)

#define CUEMU_DEFINE_COMPARE_AND_SWAP(T)                                                           \
    CUEMU_DEFINE_SCOPES(CAS, T, CUEMU_ATOMIC_CONDITIONAL, cuemu::toBits(compare), T compare,       \
                        T value)
#define CUEMU_DEFINE_ORDER_AND_LOGIC(T)                                                            \
    CUEMU_DEFINE_UPDATE(Min, T, CUEMU_ATOMIC_CONDITIONAL | CUEMU_ATOMIC_JOINS)                     \
    CUEMU_DEFINE_UPDATE(Max, T, CUEMU_ATOMIC_CONDITIONAL | CUEMU_ATOMIC_JOINS)                     \
    CUEMU_DEFINE_UPDATE(And, T, CUEMU_ATOMIC_CONDITIONAL | CUEMU_ATOMIC_JOINS)                     \
    CUEMU_DEFINE_UPDATE(Or, T, CUEMU_ATOMIC_CONDITIONAL | CUEMU_ATOMIC_JOINS)                      \
    CUEMU_DEFINE_UPDATE(Xor, T, CUEMU_ATOMIC_JOINS)
#define CUEMU_DEFINE_ALL_ATOMICS(T)                                                                \
    CUEMU_DEFINE_UPDATE(Add, T, CUEMU_ATOMIC_JOINS)                                                \
    CUEMU_DEFINE_UPDATE(Exch, T, CUEMU_ATOMIC_CONDITIONAL)                                         \
    CUEMU_DEFINE_COMPARE_AND_SWAP(T)                                                               \
    CUEMU_DEFINE_ORDER_AND_LOGIC(T)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
CUEMU_DEFINE_ALL_ATOMICS(int)
CUEMU_DEFINE_ALL_ATOMICS(unsigned)
CUEMU_DEFINE_ALL_ATOMICS(unsigned long long)
CUEMU_DEFINE_ORDER_AND_LOGIC(long long)
CUEMU_DEFINE_UPDATE(Add, float, 0)
CUEMU_DEFINE_UPDATE(Add, double, 0)
CUEMU_DEFINE_UPDATE(Exch, float, CUEMU_ATOMIC_CONDITIONAL)
CUEMU_DEFINE_COMPARE_AND_SWAP(unsigned short)
CUEMU_DEFINE_UPDATE(Sub, int, 0)
CUEMU_DEFINE_UPDATE(Sub, unsigned, 0)
CUEMU_DEFINE_UPDATE(Inc, unsigned, 0)
CUEMU_DEFINE_UPDATE(Dec, unsigned, 0)
// NOLINTEND(bugprone-macro-parentheses)

#endif
