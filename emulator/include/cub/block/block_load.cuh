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

template <int threads, class In, class T, int count>
CUEMU_INLINE void LoadDirectStriped(int thread, In in, T (&items)[count],
                                    int valid = threads * count) {
    for (int i = 0; i < count && i * threads + thread < valid; i++)
        items[i] = in[i * threads + thread];
}

template <int threads, class In, class T, int count, class Default>
CUEMU_INLINE void LoadDirectStriped(int thread, In in, T (&items)[count], int valid,
                                    Default beyond) {
    for (T &item : items)
        item = beyond;
    LoadDirectStriped<threads>(thread, in, items, valid);
}

template <class In, class T, int count>
CUEMU_INLINE void LoadDirectBlocked(int thread, In in, T (&items)[count], int valid = INT32_MAX) {
    for (int i = 0; i < count && thread * count + i < valid; i++)
        items[i] = in[thread * count + i];
}

template <class In, class T, int count, class Default>
CUEMU_INLINE void LoadDirectBlocked(int thread, In in, T (&items)[count], int valid,
                                    Default beyond) {
    for (T &item : items)
        item = beyond;
    LoadDirectBlocked(thread, in, items, valid);
}

template <class T, int x, int count, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int y = 1,
          int z = 1>
    struct BlockLoad
    : cuemu::Collective < Slots<T, algorithm<BLOCK_LOAD_TRANSPOSE ? 1 : x * y * z>> {
    using BlockLoad::Collective::Collective;

    template <class In>
    CUEMU_INLINE void Load(In in, T (&items)[count], int valid = x * y * z * count) {
        if constexpr (algorithm == BLOCK_LOAD_STRIPED)
            LoadDirectStriped<x * y * z>(this->thread(), in, items, valid);
        else
            LoadDirectBlocked(this->thread(), in, items, valid);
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
