// Grids, blocks and warps as numbers. A set of lanes is one word, so that the scheduler and the
// counters handle a whole warp with a few instructions.
#ifndef CUEMU_MODEL_SHAPE_H
#define CUEMU_MODEL_SHAPE_H

#include "support/base.h"

enum { WARP_SIZE = 32, MAX_BLOCK_THREADS = 1024, MAX_WARPS = 32 };

typedef uint32_t Lanes; // A bit per lane.

static inline uint64_t volumeOf(cuemuDim size) {
    return (uint64_t)size.x * size.y * size.z;
}

static inline cuemuDim coordinatesOf(uint64_t index, cuemuDim size) {
    return (cuemuDim){(unsigned)(index % size.x), (unsigned)(index / size.x % size.y),
                      (unsigned)(index / size.x / size.y)};
}

static inline Lanes laneBit(unsigned thread) {
    return 1u << thread % WARP_SIZE;
}

static inline unsigned firstLane(Lanes lanes) {
    return (unsigned)__builtin_ctz(lanes);
}

static inline unsigned countLanes(Lanes lanes) {
    return (unsigned)__builtin_popcount(lanes);
}

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (unsigned lane##sLeft = (lanes), lane;                                                     \
         lane##sLeft && ((lane) = firstLane(lane##sLeft), true); lane##sLeft &= lane##sLeft - 1)

#endif
