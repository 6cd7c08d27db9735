// cub::BlockReduce. The result is in thread 0.
#ifndef CUEMU_CUB_BLOCK_REDUCE_H
#define CUEMU_CUB_BLOCK_REDUCE_H

#include "../../cuemu/cub/lanes.h"

namespace cub {

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};

template <class T, int x, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1, int z = 1>
struct BlockReduce : cuemu::Collective<Slots<T, (x * y * z + 31) / 32>> {
    using BlockReduce::Collective::Collective;

    template <class Op> CUEMU_INLINE T Reduce(T value, Op op, int valid = x * y * z) {
        cuemu::Lanes lanes = cuemu::Lanes::inBlockOf(x * y * z);
        value = lanes.reduce(value, op, valid - (this->thread() - lanes.own));
        if (lanes.own == 0)
            this->storage[this->thread() / 32] = value;
        __syncthreads();
        if (this->thread() == 0)
            for (int warp = 1; 32 * warp < valid && 32 * warp < x * y * z; warp++)
                value = op(value, this->storage[warp]);
        return value;
    }
    template <int count, class Op> CUEMU_INLINE T Reduce(T (&items)[count], Op op) {
        T value = items[0];
        for (int i = 1; i < count; i++)
            value = op(value, items[i]);
        return Reduce(value, op);
    }
    CUEMU_INLINE T Sum(T value, int valid = x * y * z) {
        return Reduce(value, cub::Sum(), valid);
    }
    template <int count> CUEMU_INLINE T Sum(T (&items)[count]) {
        return Reduce(items, cub::Sum());
    }
};

} // namespace cub

#endif
