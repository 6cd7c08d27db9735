// Shuffles, votes, matches and reductions among the lanes of a warp.
#ifndef CUEMU_WARPS_H
#define CUEMU_WARPS_H

#include "abi.h"
#include "bits.h"
#include "threads.h"

namespace cuemu {

// CUDA has these functions for int and wider, so a char or a bool is promoted.
template <class T>
using Promoted = std::enable_if_t<std::is_arithmetic_v<decltype(+T())>, decltype(+T())>;

template <class T> CUEMU_INLINE T shuffle(const char *name, unsigned mask, T value, unsigned lane) {
    return fromBits<T>(meet<CUEMU_MEET_SHUFFLE>(name, mask, toBits(value), lane % 32));
}

CUEMU_INLINE unsigned vote(const char *name, unsigned mask, bool yes) {
    return unsigned(meet<CUEMU_MEET_VOTE>(name, mask, yes));
}

// A shuffle of width 8 treats the warp as four separate segments. This is the caller's first lane.
CUEMU_INLINE unsigned segmentStart(unsigned lane, int width) {
    return lane & unsigned(32 - width);
}

// The lanes whose bits equal the caller's. `present` receives all the lanes that took part.
CUEMU_INLINE unsigned matchLanes(const char *name, unsigned mask, uint64_t bits,
                                 unsigned &present) {
    uint64_t answer = meet<CUEMU_MEET_MATCH>(name, mask, bits);
    present = unsigned(answer >> 32);
    return unsigned(answer);
}

} // namespace cuemu

CUEMU_INLINE void __syncwarp(unsigned mask = 0xffffffff) {
    cuemu::meet<CUEMU_MEET_SYNC>("__syncwarp", mask);
}
CUEMU_INLINE unsigned __activemask() {
    return unsigned(cuemu::meet<CUEMU_MEET_ACTIVE>("__activemask", 0xffffffff));
}

// ---- Shuffles. A lane whose source lies outside its segment gets its own value back. ----

template <class T>
CUEMU_INLINE cuemu::Promoted<T> __shfl_sync(unsigned mask, T value, int source, int width = 32) {
    unsigned start = cuemu::segmentStart(cuemuLaneId(), width);
    return cuemu::shuffle("__shfl_sync", mask, +value,
                          (start | unsigned(source & (width - 1))) % 32);
}

template <class T>
CUEMU_INLINE cuemu::Promoted<T> __shfl_up_sync(unsigned mask, T value, unsigned delta,
                                               int width = 32) {
    unsigned lane = cuemuLaneId();
    delta %= 32; // The instruction reads five bits.
    bool isInside = lane >= cuemu::segmentStart(lane, width) + delta;
    return cuemu::shuffle("__shfl_up_sync", mask, +value, isInside ? lane - delta : lane);
}

template <class T>
CUEMU_INLINE cuemu::Promoted<T> __shfl_down_sync(unsigned mask, T value, unsigned delta,
                                                 int width = 32) {
    unsigned lane = cuemuLaneId(), source = lane + delta % 32;
    bool isInside = source < 32 && source < cuemu::segmentStart(lane, width) + unsigned(width);
    return cuemu::shuffle("__shfl_down_sync", mask, +value, isInside ? source : lane);
}

// This one may also read from an earlier segment.
template <class T>
CUEMU_INLINE cuemu::Promoted<T> __shfl_xor_sync(unsigned mask, T value, int laneMask,
                                                int width = 32) {
    unsigned lane = cuemuLaneId(), source = (lane ^ unsigned(laneMask)) % 32;
    bool isInside = source < cuemu::segmentStart(lane, width) + unsigned(width);
    return cuemu::shuffle("__shfl_xor_sync", mask, +value, isInside ? source : lane);
}

// ---- Votes and matches ----

CUEMU_INLINE unsigned __ballot_sync(unsigned mask, int predicate) {
    return cuemu::vote("__ballot_sync", mask, predicate);
}
CUEMU_INLINE int __any_sync(unsigned mask, int predicate) {
    return cuemu::vote("__any_sync", mask, predicate) != 0;
}
CUEMU_INLINE int __all_sync(unsigned mask, int predicate) {
    return cuemu::vote("__all_sync", mask, !predicate) == 0;
}
CUEMU_INLINE int __uni_sync(unsigned mask, int predicate) {
    unsigned present, same = cuemu::matchLanes("__uni_sync", mask, predicate != 0, present);
    return same == present;
}

template <class T> CUEMU_INLINE unsigned __match_any_sync(unsigned mask, T value) {
    unsigned present;
    return cuemu::matchLanes("__match_any_sync", mask, cuemu::toBits(+value), present);
}

template <class T> CUEMU_INLINE unsigned __match_all_sync(unsigned mask, T value, int *allEqual) {
    unsigned present;
    unsigned same = cuemu::matchLanes("__match_all_sync", mask, cuemu::toBits(+value), present);
    *allEqual = same == present;
    return same == present ? mask : 0;
}

// ---- Reductions ----

#define CUEMU_DEFINE_REDUCTION(name, T, result)                                                    \
    CUEMU_BUILT_IN T name(unsigned mask, T value) {                                                \
        cuemuCombine combine = [](uint64_t left, uint64_t right) {                                 \
            T a = T(left), b = T(right);                                                           \
            return cuemu::toBits<T>(result);                                                       \
        };                                                                                         \
        return T(cuemu::meet<CUEMU_MEET_REDUCE>(#name, mask, cuemu::toBits(value),                 \
                                                uintptr_t(combine)));                              \
    }
CUEMU_DEFINE_REDUCTION(__reduce_add_sync, int, cuemu::wrappingSum(a, b))
CUEMU_DEFINE_REDUCTION(__reduce_add_sync, unsigned, a + b)
CUEMU_DEFINE_REDUCTION(__reduce_min_sync, int, a < b ? a : b)
CUEMU_DEFINE_REDUCTION(__reduce_min_sync, unsigned, a < b ? a : b)
CUEMU_DEFINE_REDUCTION(__reduce_max_sync, int, a > b ? a : b)
CUEMU_DEFINE_REDUCTION(__reduce_max_sync, unsigned, a > b ? a : b)
CUEMU_DEFINE_REDUCTION(__reduce_and_sync, unsigned, (a & b))
CUEMU_DEFINE_REDUCTION(__reduce_or_sync, unsigned, a | b)
CUEMU_DEFINE_REDUCTION(__reduce_xor_sync, unsigned, a ^ b)

#endif
