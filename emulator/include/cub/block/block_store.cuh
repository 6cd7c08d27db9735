// cub::BlockStore, the reverse of BlockLoad.
#ifndef CUEMU_CUB_BLOCK_STORE_H
#define CUEMU_CUB_BLOCK_STORE_H

#include "../../cuemu/cub/lanes.h"

namespace cub {

enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <int threads, class Out, class T, int count>
CUEMU_INLINE void StoreDirectStriped(int thread, Out out, T (&items)[count],
                                     int valid = threads * count) {
    for (int i = 0; i < count && i * threads + thread < valid; i++)
        out[i * threads + thread] = items[i];
}

template <class Out, class T, int count>
CUEMU_INLINE void StoreDirectBlocked(int thread, Out out, T (&items)[count],
                                     int valid = INT32_MAX) {
    for (int i = 0; i < count && thread * count + i < valid; i++)
        out[thread * count + i] = items[i];
}

template <class T, int x, int count, BlockStoreAlgorithm algorithm = BLOCK_STORE_DIRECT, int y = 1,
          int z = 1>
    struct BlockStore
    : cuemu::Collective < Slots<T, algorithm<BLOCK_STORE_TRANSPOSE ? 1 : x * y * z>> {
    using BlockStore::Collective::Collective;

    template <class Out>
    CUEMU_INLINE void Store(Out out, T (&items)[count], int valid = x * y * z * count) {
        if constexpr (algorithm >= BLOCK_STORE_TRANSPOSE) // So that reusing the storage is a race.
            this->storage.bytes[this->thread()][0] = 0;
        if constexpr (algorithm == BLOCK_STORE_TRANSPOSE) // NVIDIA's has a barrier too.
            __syncthreads();
        if constexpr (algorithm == BLOCK_STORE_STRIPED)
            StoreDirectStriped<x * y * z>(this->thread(), out, items, valid);
        else
            StoreDirectBlocked(this->thread(), out, items, valid);
    }
};

} // namespace cub

#endif
