// Stands before CCCL's header of this name, through which every cuda::atomic and cuda::atomic_ref
// reaches the compiler's built-in atomics. In a kernel they must be the runtime's, so that the
// checks see them, and so that a thread which polls lets the others run.
#ifndef CUEMU_CCCL_ATOMICS_H
#define CUEMU_CCCL_ATOMICS_H

#include <atomic> // It uses the built-ins too, and must not meet the macros below.
#include <cuemu/atomics.h>

namespace cuemu {

struct Atomics {
    template <class T> static CUEMU_INLINE bool isEmulated(T *) {
        return (sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8) && cuemuInKernel();
    }

    static CUEMU_INLINE void fence(int order) {
        if (!cuemuInKernel())
            __atomic_thread_fence(order);
        else if (order != __ATOMIC_RELAXED)
            cuemuFence(CUEMU_SCOPE_SYSTEM);
    }

    // The word `volatile` in a __device__ member tells the rewriter that kernels may be polling.
    template <class T>
    static __host__ __device__ CUEMU_INLINE uint64_t bitsAt(const volatile T *address) {
        return *reinterpret_cast<const volatile UnsignedLike<T> *>(address);
    }

    template <class T> static CUEMU_INLINE uint64_t bitsOf(T *value) {
        return *reinterpret_cast<UnsignedLike<T> *>((void *)value);
    }

    template <class T> static CUEMU_INLINE void setBits(T *value, uint64_t bits) {
        *reinterpret_cast<UnsignedLike<T> *>((void *)value) = UnsignedLike<T>(bits);
    }

    template <class T>
    static CUEMU_INLINE uint64_t update(T *address, uint64_t value, uint64_t compare,
                                        cuemuAtomicStep step, unsigned manner, int order) {
        fence(order == __ATOMIC_ACQUIRE ? __ATOMIC_RELAXED : order);
        uint64_t old = cuemuAtomic((void *)address, value, compare, step, sizeof(T) | manner);
        fence(order == __ATOMIC_RELEASE ? __ATOMIC_RELAXED : order);
        return old;
    }

    template <class T, class U> static CUEMU_INLINE void load(T *address, U *result, int order) {
        if (!isEmulated(address))
            return __atomic_load(address, result, order);
        setBits(result, bitsAt(address));
        fence(order);
    }

    template <class T, class U, class V>
    static CUEMU_INLINE void exchange(T *address, U *value, V *old, int order) {
        if (!isEmulated(address))
            return __atomic_exchange(address, value, old, order);
        setBits(old, update(address, bitsOf(value), 0, stepExch<UnsignedLike<T>>,
                            CUEMU_ATOMIC_CONDITIONAL, order));
    }

    template <class T, class U> static CUEMU_INLINE void store(T *address, U *value, int order) {
        if (!isEmulated(address))
            return __atomic_store(address, value, order);
        fence(order);
        *reinterpret_cast<volatile UnsignedLike<T> *>(address) = UnsignedLike<T>(bitsOf(value));
    }

    template <class T, class U, class V>
    static CUEMU_INLINE bool compareExchange(T *address, U *expected, V *value, bool weak,
                                             int order, int failureOrder) {
        if (!isEmulated(address))
            return __atomic_compare_exchange(address, expected, value, weak, order, failureOrder);
        uint64_t wanted = bitsOf(expected);
        uint64_t old = update(address, bitsOf(value), wanted, stepCAS<UnsignedLike<T>>,
                              CUEMU_ATOMIC_CONDITIONAL, order);
        setBits(expected, old);
        return old == wanted;
    }

#define CUEMU_DEFINE_FETCH(name, step)                                                             \
    template <class T, class U> static CUEMU_INLINE auto name(T *address, U value, int order) {    \
        using Plain = std::remove_cv_t<T>;                                                         \
        using Bits = UnsignedLike<T>;                                                              \
        if (!isEmulated(address))                                                                  \
            return Plain(__atomic_##name(address, value, order));                                  \
        return Plain(Bits(update(address, Bits(value), 0, step<Bits>, 0, order)));                 \
    }
    CUEMU_DEFINE_FETCH(fetch_add, stepAdd)
    CUEMU_DEFINE_FETCH(fetch_sub, stepMinus)
    CUEMU_DEFINE_FETCH(fetch_and, stepAnd)
    CUEMU_DEFINE_FETCH(fetch_or, stepOr)
    CUEMU_DEFINE_FETCH(fetch_xor, stepXor)

    template <class T> static uint64_t stepMinus(uint64_t old, uint64_t value, uint64_t) {
        return T(old - value);
    }
};

} // namespace cuemu

#define __atomic_thread_fence ::cuemu::Atomics::fence
#define __atomic_load ::cuemu::Atomics::load
#define __atomic_store ::cuemu::Atomics::store
#define __atomic_exchange ::cuemu::Atomics::exchange
#define __atomic_compare_exchange ::cuemu::Atomics::compareExchange
#define __atomic_fetch_add ::cuemu::Atomics::fetch_add
#define __atomic_fetch_sub ::cuemu::Atomics::fetch_sub
#define __atomic_fetch_and ::cuemu::Atomics::fetch_and
#define __atomic_fetch_or ::cuemu::Atomics::fetch_or
#define __atomic_fetch_xor ::cuemu::Atomics::fetch_xor
#include_next <cuda/std/__atomic/functions/host.h>
#undef __atomic_thread_fence
#undef __atomic_load
#undef __atomic_store
#undef __atomic_exchange
#undef __atomic_compare_exchange
#undef __atomic_fetch_add
#undef __atomic_fetch_sub
#undef __atomic_fetch_and
#undef __atomic_fetch_or
#undef __atomic_fetch_xor

#endif
