// cub::BlockHistogram. Both algorithms count with atomics here, and leave the items as they were.
#ifndef CUEMU_CUB_BLOCK_HISTOGRAM_H
#define CUEMU_CUB_BLOCK_HISTOGRAM_H

#include "../../cuemu/atomics.h"
#include "../../cuemu/cub/lanes.h"

namespace cub {

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int x, int count, int bins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT,
          int y = 1, int z = 1>
struct BlockHistogram : cuemu::Collective<Slots<T, 1>> {
    using BlockHistogram::Collective::Collective;

    template <class Counter> CUEMU_INLINE void InitHistogram(Counter *histogram) {
        for (int bin = this->thread(); bin < bins; bin += x * y * z)
            histogram[bin] = 0;
    }
    template <class Counter> CUEMU_INLINE void Composite(T (&items)[count], Counter *histogram) {
        for (T item : items)
            atomicAdd(histogram + item, Counter(1));
    }
    template <class Counter> CUEMU_INLINE void Histogram(T (&items)[count], Counter *histogram) {
        InitHistogram(histogram);
        __syncthreads();
        Composite(items, histogram);
    }
};

} // namespace cub

#endif
