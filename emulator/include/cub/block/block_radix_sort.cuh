// cub::BlockRadixSort. Thread 0 sorts the places of the block's keys, and each thread then fetches
// its share.
#ifndef CUEMU_CUB_BLOCK_RADIX_SORT_H
#define CUEMU_CUB_BLOCK_RADIX_SORT_H

#include "../../cuemu/cub/lanes.h"
#include "../../cuemu/cub/radix.h"
#include "block_scan.cuh"

#include <algorithm>

namespace cub {

// Keys and values take turns in the first part.
template <class Key, class Value, int n> struct SortStorage {
    union {
        Slots<Key, n> keys;
        Slots<Value, n> values;
    };
    uint16_t origins[n];
};

template <class Key, int x, int count, class Value = NullType, int radixBits = 4,
          bool memoize = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int bankSize = 0,
          int y = 1, int z = 1>
class BlockRadixSort : public cuemu::Collective<SortStorage<Key, Value, x * y * z * count>> {
    static constexpr int threads = x * y * z, n = threads * count, bits = 8 * sizeof(Key);

    template <class T> CUEMU_INLINE void put(Slots<T, n> &slots, const T *items) {
        for (int i = 0; i < count; i++)
            slots[this->thread() * count + i] = items[i];
        __syncthreads();
    }

    template <class T> CUEMU_INLINE void fetch(Slots<T, n> &slots, T *items, bool isStriped) {
        for (int i = 0; i < count; i++)
            items[i] = slots[this->storage.origins[isStriped ? i * threads + this->thread()
                                                             : this->thread() * count + i]];
    }

    CUEMU_INLINE void sort(Key *keys, Value *values, cuemu::RadixOrder less, bool isStriped) {
        auto &shared = this->storage;
        put(shared.keys, keys);
        if (this->thread() == 0) {
            for (int i = 0; i < n; i++)
                shared.origins[i] = uint16_t(i);
            auto isBefore = [&](int a, int b) {
                return a < b ? !less(shared.keys[b], shared.keys[a])
                             : less(shared.keys[a], shared.keys[b]);
            };
            std::make_heap(shared.origins, shared.origins + n, isBefore);
            std::sort_heap(shared.origins, shared.origins + n, isBefore);
        }
        __syncthreads();
        fetch(shared.keys, keys, isStriped);
        if (values) {
            __syncthreads();
            put(shared.values, values);
            fetch(shared.values, values, isStriped);
        }
    }

  public:
    using BlockRadixSort::Collective::Collective;

#define CUEMU_DEFINE_BLOCK_SORT(name, isDescending, isStriped)                                     \
    CUEMU_INLINE void name(Key(&keys)[count], int firstBit = 0, int endBit = bits) {               \
        sort(keys, nullptr, {isDescending, firstBit, endBit}, isStriped);                          \
    }                                                                                              \
    CUEMU_INLINE void name(Key(&keys)[count], Value(&values)[count], int firstBit = 0,             \
                           int endBit = bits) {                                                    \
        sort(keys, values, {isDescending, firstBit, endBit}, isStriped);                           \
    }
    CUEMU_DEFINE_BLOCK_SORT(Sort, false, false)
    CUEMU_DEFINE_BLOCK_SORT(SortDescending, true, false)
    CUEMU_DEFINE_BLOCK_SORT(SortBlockedToStriped, false, true)
    CUEMU_DEFINE_BLOCK_SORT(SortDescendingBlockedToStriped, true, true)
};

} // namespace cub

#endif
