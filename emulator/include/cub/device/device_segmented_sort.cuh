// cub::DeviceSegmentedSort and DeviceSegmentedRadixSort. One stable sort takes all the segments,
// with the start of each as the first part of its keys.
#ifndef CUEMU_CUB_DEVICE_SEGMENTED_SORT_H
#define CUEMU_CUB_DEVICE_SEGMENTED_SORT_H

#include "../../cuemu/cub/calls.h"
#include "../../cuemu/cub/radix.h"

#define CUEMU_REFUSE_DOUBLE_BUFFER(name)                                                           \
    template <class In, class... Rest>                                                             \
    static cudaError_t name(void *, size_t &, DoubleBuffer<In> &, Rest...) {                       \
        CUEMU_REFUSE_PART(In, "a segmented sort of a DoubleBuffer");                               \
    }

namespace cub {

class DeviceSegmentedRadixSort {
    template <class Key, class Value, class Begins, class Ends>
    static cudaError_t sort(void *scratch, size_t &bytes, const Key *keys, Key *keysOut,
                            const Value *values, Value *valuesOut, size_t n, size_t segments,
                            Begins begins, Ends ends, cuemu::RadixOrder order,
                            cudaStream_t stream) {
        struct Item {
            size_t start;
            uint64_t digits;
        };
        auto less = [](const Item &a, const Item &b) {
            return a.start != b.start ? a.start < b.start : a.digits < b.digits;
        };
        auto inSegments = [=](auto visit) {
            return [=](size_t segment) mutable {
                int64_t start = cuemu::valuesOf(begins)(segment),
                        end = cuemu::valuesOf(ends)(segment);
                for (int64_t i = start; i < end; i++)
                    visit(size_t(start), size_t(i));
            };
        };
        return cuemu::callCub(
            "cub::DeviceSegmentedSort", scratch, bytes, stream, [&](cuemu::Job &job) {
                Item *items = job.take<Item>(n);
                job.forEach(n, [=](size_t i) {
                    items[i] = {i, 0};
                }); // For the gaps between segments.
                job.forEach(segments, inSegments([=](size_t start, size_t i) {
                                uint64_t digits = order.digitsOf(keys[i]);
                                items[i] = {start, order.isDescending ? ~digits : digits};
                            }));
                size_t *origins =
                    cuemu::sort<Item>(job, n, cuemu::reader(items), less, [](size_t, Item &) {});
                job.forEach(segments, inSegments([=](size_t, size_t i) {
                                keysOut[i] = keys[origins[i]];
                                if constexpr (!std::is_same_v<Value, NullType>)
                                    valuesOut[i] = values[origins[i]];
                            }));
            });
    }

  public:
#define CUEMU_SEGMENTS size_t n, size_t segments, Begins begins, Ends ends
#define CUEMU_DEFINE_SEGMENTED_RADIX_SORTS(suffix, isDescending)                                   \
    template <class Key, class Value, class Begins, class Ends>                                    \
    static cudaError_t SortPairs##suffix(                                                          \
        void *scratch, size_t &bytes, const Key *keys, Key *keysOut, const Value *values,          \
        Value *valuesOut, CUEMU_SEGMENTS, int firstBit = 0, int endBit = 8 * sizeof(Key),          \
        cudaStream_t stream = nullptr) {                                                           \
        return sort(scratch, bytes, keys, keysOut, values, valuesOut, n, segments, begins, ends,   \
                    {isDescending, firstBit, endBit}, stream);                                     \
    }                                                                                              \
    template <class Key, class Begins, class Ends>                                                 \
    static cudaError_t SortKeys##suffix(                                                           \
        void *scratch, size_t &bytes, const Key *keys, Key *keysOut, CUEMU_SEGMENTS,               \
        int firstBit = 0, int endBit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {           \
        return sort<Key, NullType>(scratch, bytes, keys, keysOut, nullptr, nullptr, n, segments,   \
                                   begins, ends, {isDescending, firstBit, endBit}, stream);        \
    }                                                                                              \
    CUEMU_REFUSE_DOUBLE_BUFFER(SortPairs##suffix)                                                  \
    CUEMU_REFUSE_DOUBLE_BUFFER(SortKeys##suffix)
    CUEMU_DEFINE_SEGMENTED_RADIX_SORTS(, false)
    CUEMU_DEFINE_SEGMENTED_RADIX_SORTS(Descending, true)
};

struct DeviceSegmentedSort {
#define CUEMU_DEFINE_SEGMENTED_SORTS(prefix, suffix)                                               \
    template <class Key, class Value, class Begins, class Ends>                                    \
    static cudaError_t prefix##SortPairs##suffix(                                                  \
        void *scratch, size_t &bytes, const Key *keys, Key *keysOut, const Value *values,          \
        Value *valuesOut, CUEMU_SEGMENTS, cudaStream_t stream = nullptr) {                         \
        return DeviceSegmentedRadixSort::SortPairs##suffix(scratch, bytes, keys, keysOut, values,  \
                                                           valuesOut, n, segments, begins, ends,   \
                                                           0, 8 * sizeof(Key), stream);            \
    }                                                                                              \
    template <class Key, class Begins, class Ends>                                                 \
    static cudaError_t prefix##SortKeys##suffix(void *scratch, size_t &bytes, const Key *keys,     \
                                                Key *keysOut, CUEMU_SEGMENTS,                      \
                                                cudaStream_t stream = nullptr) {                   \
        return DeviceSegmentedRadixSort::SortKeys##suffix(                                         \
            scratch, bytes, keys, keysOut, n, segments, begins, ends, 0, 8 * sizeof(Key), stream); \
    }                                                                                              \
    CUEMU_REFUSE_DOUBLE_BUFFER(prefix##SortPairs##suffix)                                          \
    CUEMU_REFUSE_DOUBLE_BUFFER(prefix##SortKeys##suffix)
    CUEMU_DEFINE_SEGMENTED_SORTS(, )
    CUEMU_DEFINE_SEGMENTED_SORTS(, Descending)
    CUEMU_DEFINE_SEGMENTED_SORTS(Stable, )
    CUEMU_DEFINE_SEGMENTED_SORTS(Stable, Descending)
};

} // namespace cub

#endif
