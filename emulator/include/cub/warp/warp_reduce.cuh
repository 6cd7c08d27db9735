// cub::WarpReduce. The result is in the first lane of each group.
#ifndef CUEMU_CUB_WARP_REDUCE_H
#define CUEMU_CUB_WARP_REDUCE_H

#include "../../cuemu/cub/lanes.h"

namespace cub {

template <class T, int width = 32> struct WarpReduce {
    struct TempStorage {
        char unused;
    };
    CUEMU_INLINE WarpReduce(TempStorage &) {}

    template <class Op> CUEMU_INLINE T Reduce(T value, Op op, int valid = width) {
        return cuemu::Lanes::inGroupsOf(width).reduce(value, op, valid);
    }
    CUEMU_INLINE T Sum(T value, int valid = width) {
        return Reduce(value, cub::Sum(), valid);
    }
    CUEMU_INLINE T Max(T value, int valid = width) {
        return Reduce(value, cub::Max(), valid);
    }
    CUEMU_INLINE T Min(T value, int valid = width) {
        return Reduce(value, cub::Min(), valid);
    }
};

} // namespace cub

#endif
