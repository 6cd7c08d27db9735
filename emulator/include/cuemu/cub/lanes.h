// Neighbouring lanes of a warp that reduce or scan values of any type, by shuffles.
#ifndef CUEMU_CUB_LANES_H
#define CUEMU_CUB_LANES_H

#include "../../cub/util_type.cuh"
#include "../warps.h"

namespace cuemu {

struct Lanes {
    int first, count, own; // `own` counts from `first`.

    // The caller's, when a warp is cut into groups. Only a power of two makes several.
    static CUEMU_INLINE Lanes inGroupsOf(int width) {
        int lane = int(cuemuLaneId()), own = width & (width - 1) ? lane : lane % width;
        return {lane - own, width, own};
    }

    // The caller's warp, which is short if it is the last of such a block.
    static CUEMU_INLINE Lanes inBlockOf(int threads) {
        int lane = int(cuemuLaneId()), left = threads - (int(cuemuThreadNumber) - lane);
        return {0, left < warpSize ? left : warpSize, lane};
    }

    template <class T> CUEMU_INLINE T from(int source, T value) const {
        unsigned mask = unsigned((uint64_t(1) << count) - 1) << first;
        uint64_t words[(sizeof(T) + 7) / 8] = {};
        __builtin_memcpy(words, static_cast<void *>(&value), sizeof value);
        for (uint64_t &word : words)
            word = shuffle("a CUB collective", mask, word, unsigned(first + source));
        __builtin_memcpy(static_cast<void *>(&value), words, sizeof value);
        return value;
    }

    // Only the first lane gets the whole result.
    template <class T, class Op> CUEMU_INLINE T reduce(T value, Op op, int valid) const {
        for (int distance = 1; distance < count; distance *= 2) {
            bool isThere = own + distance < count && own + distance < valid;
            T other = from(isThere ? own + distance : own, value);
            if (isThere)
                value = op(value, other);
        }
        return value;
    }

    template <class T, class Op> CUEMU_INLINE T scan(T value, Op op) const {
        for (int distance = 1; distance < count; distance *= 2) {
            T other = from(own >= distance ? own - distance : own, value);
            if (own >= distance)
                value = op(other, value);
        }
        return value;
    }

    // The first lane gets its own value.
    template <class T> CUEMU_INLINE T previous(T value) const {
        return from(own ? own - 1 : 0, value);
    }
};

// What each of CUB's block classes is: a view of shared memory, the caller's or its own.
template <class Storage> struct Collective {
    using TempStorage = Storage;
    Storage &storage;

    CUEMU_INLINE Collective(Storage &storage) : storage(storage) {}
    CUEMU_INLINE Collective() : storage(ownStorage()) {}

    static __device__ Storage &ownStorage() {
        __shared__ Storage cubStorage;
        return cubStorage;
    }
    static CUEMU_INLINE int thread() {
        return int(cuemuThreadNumber);
    }
};

} // namespace cuemu

#endif
