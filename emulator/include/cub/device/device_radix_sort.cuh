// cub::DeviceRadixSort: a stable sort, in the order that the chosen bits give.
#ifndef CUEMU_CUB_DEVICE_RADIX_SORT_H
#define CUEMU_CUB_DEVICE_RADIX_SORT_H

#include "../../cuemu/cub/calls.h"
#include "../../cuemu/cub/radix.h"

namespace cub {

class DeviceRadixSort {
    template <class Key, class Value>
    static cudaError_t sort(void *scratch, size_t &bytes, const Key *keys, Key *keysOut,
                            const Value *values, Value *valuesOut, size_t n,
                            cuemu::RadixOrder order, cudaStream_t stream) {
        return cuemu::callCub("cub::DeviceRadixSort", scratch, bytes, stream, [&](cuemu::Job &job) {
            size_t *origins =
                cuemu::sort<Key>(job, n, cuemu::reader(keys), order, cuemu::writer(keysOut));
            if constexpr (!std::is_same_v<Value, NullType>)
                cuemu::permute<Value>(job, n, origins, cuemu::reader(values),
                                      cuemu::writer(valuesOut));
        });
    }

    // A GPU leaves the result in either buffer. The other one shows who forgets to ask Current().
    template <class Key, class Value>
    static cudaError_t sort(void *scratch, size_t &bytes, DoubleBuffer<Key> &keys,
                            DoubleBuffer<Value> &values, size_t n, cuemu::RadixOrder order,
                            cudaStream_t stream) {
        cudaError_t error = sort(scratch, bytes, keys.Current(), keys.Alternate(), values.Current(),
                                 values.Alternate(), n, order, stream);
        if (scratch && error == cudaSuccess) {
            keys.selector ^= 1;
            values.selector ^= 1;
        }
        return error;
    }

  public:
#define CUEMU_SORT_OPTIONS                                                                         \
    size_t n, int firstBit = 0, int endBit = 8 * sizeof(Key), cudaStream_t stream = nullptr
#define CUEMU_DEFINE_RADIX_SORTS(suffix, isDescending)                                             \
    template <class Key>                                                                           \
    static cudaError_t SortKeys##suffix(void *scratch, size_t &bytes, const Key *keys,             \
                                        Key *keysOut, CUEMU_SORT_OPTIONS) {                        \
        return sort<Key, NullType>(scratch, bytes, keys, keysOut, nullptr, nullptr, n,             \
                                   {isDescending, firstBit, endBit}, stream);                      \
    }                                                                                              \
    template <class Key, class Value>                                                              \
    static cudaError_t SortPairs##suffix(void *scratch, size_t &bytes, const Key *keys,            \
                                         Key *keysOut, const Value *values, Value *valuesOut,      \
                                         CUEMU_SORT_OPTIONS) {                                     \
        return sort(scratch, bytes, keys, keysOut, values, valuesOut, n,                           \
                    {isDescending, firstBit, endBit}, stream);                                     \
    }                                                                                              \
    template <class Key>                                                                           \
    static cudaError_t SortKeys##suffix(void *scratch, size_t &bytes, DoubleBuffer<Key> &keys,     \
                                        CUEMU_SORT_OPTIONS) {                                      \
        DoubleBuffer<NullType> none;                                                               \
        return sort(scratch, bytes, keys, none, n, {isDescending, firstBit, endBit}, stream);      \
    }                                                                                              \
    template <class Key, class Value>                                                              \
    static cudaError_t SortPairs##suffix(void *scratch, size_t &bytes, DoubleBuffer<Key> &keys,    \
                                         DoubleBuffer<Value> &values, CUEMU_SORT_OPTIONS) {        \
        return sort(scratch, bytes, keys, values, n, {isDescending, firstBit, endBit}, stream);    \
    }
    CUEMU_DEFINE_RADIX_SORTS(, false)
    CUEMU_DEFINE_RADIX_SORTS(Descending, true)
};

} // namespace cub

#endif
