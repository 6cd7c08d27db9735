// A thread's coordinates, barriers, fences, clocks and cache hints.
#ifndef CUEMU_THREADS_H
#define CUEMU_THREADS_H

#include "../vector_types.h"
#include "abi.h"
#include "keywords.h"
#include "meetings.h"
#include "nvcc_mark.h"

namespace cuemu {
// Stands in for dim3, whose constructors would stop gcc from treating it as constant.
struct Extent {
    unsigned x, y, z;
    CUEMU_INLINE operator dim3() const {
        return dim3(x, y, z);
    }
};
} // namespace cuemu

// The runtime changes these whenever it switches threads. To any one thread they are constants,
// and declaring them so keeps their loads away from the runtime's hooks.
extern const CUEMU_THREAD_LOCAL uint3 threadIdx __asm__("cuemuThreadIdx");
extern const CUEMU_THREAD_LOCAL uint3 blockIdx __asm__("cuemuBlockIdx");
extern const CUEMU_THREAD_LOCAL cuemu::Extent blockDim __asm__("cuemuBlockDim");
extern const CUEMU_THREAD_LOCAL cuemu::Extent gridDim __asm__("cuemuGridDim");
extern "C" const CUEMU_THREAD_LOCAL unsigned cuemuThreadNumber;
constexpr int warpSize = 32;

CUEMU_INLINE unsigned cuemuLaneId() {
    return cuemuThreadNumber % warpSize;
}

CUEMU_INLINE void __syncthreads() {
    cuemu::syncThreads();
}
CUEMU_INLINE int __syncthreads_count(int predicate) {
    return int(cuemuBarrier(predicate).votes);
}
CUEMU_INLINE int __syncthreads_and(int predicate) {
    return cuemuBarrier(!predicate).votes == 0;
}
CUEMU_INLINE int __syncthreads_or(int predicate) {
    return cuemuBarrier(predicate).votes != 0;
}

CUEMU_INLINE void __threadfence_block() {
    cuemuFence(CUEMU_SCOPE_BLOCK);
}
CUEMU_INLINE void __threadfence() {
    cuemuFence(CUEMU_SCOPE_DEVICE);
}
CUEMU_INLINE void __threadfence_system() {
    cuemuFence(CUEMU_SCOPE_SYSTEM);
}

CUEMU_INLINE long long clock64() {
    return cuemuClock();
}
CUEMU_INLINE void __nanosleep(unsigned nanoseconds) {
    cuemuSleep(nanoseconds);
}
[[noreturn]] CUEMU_INLINE void __trap() {
    cuemuTrap();
}

#ifndef __clang__
#define __builtin_assume(condition) ((void)0)
#endif

// The emulator has no caches, so a load or store with a cache hint is a plain one.
#define CUEMU_DEFINE_LOAD(name)                                                                    \
    template <class T> CUEMU_INLINE T name(const T *address) {                                     \
        if constexpr (std::is_same_v<T, bool> || std::is_pointer_v<T> || alignof(T) < sizeof(T))   \
            cuemu::rejectedByNvcc<T>();                                                            \
        return *address;                                                                           \
    }
#define CUEMU_DEFINE_STORE(name)                                                                   \
    template <class T, class Value> CUEMU_INLINE void name(T *address, Value value) {              \
        *address = value;                                                                          \
    }
CUEMU_DEFINE_LOAD(__ldg)
CUEMU_DEFINE_LOAD(__ldca)
CUEMU_DEFINE_LOAD(__ldcg)
CUEMU_DEFINE_LOAD(__ldcs)
CUEMU_DEFINE_LOAD(__ldlu)
CUEMU_DEFINE_LOAD(__ldcv)
CUEMU_DEFINE_STORE(__stwb)
CUEMU_DEFINE_STORE(__stcg)
CUEMU_DEFINE_STORE(__stcs)
CUEMU_DEFINE_STORE(__stwt)

#endif
