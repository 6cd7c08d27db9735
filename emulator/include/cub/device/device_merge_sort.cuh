// cub::DeviceMergeSort, in place. All its forms are stable here.
#ifndef CUEMU_CUB_DEVICE_MERGE_SORT_H
#define CUEMU_CUB_DEVICE_MERGE_SORT_H

#include "../../cuemu/cub/calls.h"

namespace cub {

struct DeviceMergeSort {
    template <class Keys, class Less>
    static cudaError_t SortKeys(void *scratch, size_t &bytes, Keys keys, size_t n, Less less,
                                cudaStream_t stream = nullptr) {
        return cuemu::callCub("cub::DeviceMergeSort", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::sort<cuemu::ValueOf<Keys>>(job, n, cuemu::valuesOf(keys), less,
                                              cuemu::writer(keys));
        });
    }

    template <class Keys, class Values, class Less>
    static cudaError_t SortPairs(void *scratch, size_t &bytes, Keys keys, Values values, size_t n,
                                 Less less, cudaStream_t stream = nullptr) {
        return cuemu::callCub("cub::DeviceMergeSort", scratch, bytes, stream, [&](cuemu::Job &job) {
            size_t *origins = cuemu::sort<cuemu::ValueOf<Keys>>(job, n, cuemu::valuesOf(keys), less,
                                                                cuemu::writer(keys));
            cuemu::permute<cuemu::ValueOf<Values>>(job, n, origins, cuemu::valuesOf(values),
                                                   cuemu::writer(values));
        });
    }

    template <class Keys, class Less>
    static cudaError_t StableSortKeys(void *scratch, size_t &bytes, Keys keys, size_t n, Less less,
                                      cudaStream_t stream = nullptr) {
        return SortKeys(scratch, bytes, keys, n, less, stream);
    }

    template <class Keys, class Values, class Less>
    static cudaError_t StableSortPairs(void *scratch, size_t &bytes, Keys keys, Values values,
                                       size_t n, Less less, cudaStream_t stream = nullptr) {
        return SortPairs(scratch, bytes, keys, values, n, less, stream);
    }
};

} // namespace cub

#endif
