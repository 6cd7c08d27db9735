// cub::BlockLoad. The algorithms differ on a GPU in speed, and here only in whether a thread gets
// neighbouring items (blocked) or every so-manyth (striped).
#ifndef CUEMU_CUB_BLOCK_LOAD_H
#define CUEMU_CUB_BLOCK_LOAD_H

#include "../../cuemu/cub/lanes.h"

namespace cub {

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int x, int count, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int y = 1,
          int z = 1>
    struct BlockLoad
    : cuemu::Collective < Slots<T, algorithm<BLOCK_LOAD_TRANSPOSE ? 1 : x * y * z>> {
    using BlockLoad::Collective::Collective;

    template <class In>
    CUEMU_INLINE void Load(In in, T (&items)[count], int valid = x * y * z * count) {
        for (int i = 0; i < count; i++) {
            int at = algorithm == BLOCK_LOAD_STRIPED ? i * x * y * z + this->thread()
                                                     : this->thread() * count + i;
            if (at < valid)
                items[i] = in[at];
        }
        if constexpr (algorithm >= BLOCK_LOAD_TRANSPOSE) // So that reusing the storage is a race.
            this->storage.bytes[this->thread()][0] = 0;
        if constexpr (algorithm == BLOCK_LOAD_TRANSPOSE) // NVIDIA's has a barrier too.
            __syncthreads();
    }
    template <class In, class Default>
    CUEMU_INLINE void Load(In in, T (&items)[count], int valid, Default beyond) {
        for (T &item : items)
            item = beyond;
        Load(in, items, valid);
    }
};

} // namespace cub

#endif
