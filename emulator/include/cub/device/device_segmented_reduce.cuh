// cub::DeviceSegmentedReduce. A thread takes a segment.
#ifndef CUEMU_CUB_DEVICE_SEGMENTED_REDUCE_H
#define CUEMU_CUB_DEVICE_SEGMENTED_REDUCE_H

#include "../../cuemu/cub/calls.h"

namespace cub {

class DeviceSegmentedReduce {
    // The first extreme item of each segment, and its place within the segment.
    template <class In, class Out, class Begins, class Ends, class Op>
    static cudaError_t find(void *scratch, size_t &bytes, In in, Out out, size_t segments,
                            Begins begins, Ends ends, Op op, cuemu::ValueOf<In> ifEmpty,
                            cudaStream_t stream) {
        using Pair = KeyValuePair<int, cuemu::ValueOf<In>>;
        using Result = cuemu::ValueOf<Out>;
        auto search = [=, read = cuemu::valuesOf(in)](size_t segment) mutable {
            int64_t first = cuemu::valuesOf(begins)(segment), end = cuemu::valuesOf(ends)(segment);
            Pair best = first < end ? Pair(0, read(first)) : Pair(1, ifEmpty);
            for (int64_t i = first + 1; i < end; i++)
                best = op(best, Pair(int(i - first), read(i)));
            cuemu::writer(out)(segment, Result(best.key, best.value));
        };
        return cuemu::callCub("cub::DeviceSegmentedReduce", scratch, bytes, stream,
                              [&](cuemu::Job &job) { job.forEach(segments, search); });
    }

  public:
    template <class In, class Out, class Begins, class Ends, class Op, class T>
    static cudaError_t Reduce(void *scratch, size_t &bytes, In in, Out out, size_t segments,
                              Begins begins, Ends ends, Op op, T initial,
                              cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, T, cuemu::ValueOf<In>>;
        auto reduce = [=, read = cuemu::valuesOf(in)](size_t segment) mutable {
            int64_t first = cuemu::valuesOf(begins)(segment), end = cuemu::valuesOf(ends)(segment);
            Total total = initial;
            for (; first < end; first += cuemu::RUN) { // By runs, which rounds less.
                Total part = read(first);
                for (int64_t i = first + 1; i < end && i < first + int64_t(cuemu::RUN); i++)
                    part = op(part, Total(read(i)));
                total = op(total, part);
            }
            cuemu::writer(out)(segment, total);
        };
        return cuemu::callCub("cub::DeviceSegmentedReduce", scratch, bytes, stream,
                              [&](cuemu::Job &job) { job.forEach(segments, reduce); });
    }

#define CUEMU_DEFINE_SEGMENTED(name, by, ...)                                                      \
    template <class In, class Out, class Begins, class Ends>                                       \
    static cudaError_t name(void *scratch, size_t &bytes, In in, Out out, size_t segments,         \
                            Begins begins, Ends ends, cudaStream_t stream = nullptr) {             \
        return by(scratch, bytes, in, out, segments, begins, ends, cub::name(), __VA_ARGS__,       \
                  stream);                                                                         \
    }
    CUEMU_DEFINE_SEGMENTED(Sum, Reduce, cuemu::OutputOf<Out, In>())
    CUEMU_DEFINE_SEGMENTED(Min, Reduce, cuemu::Limits<cuemu::ValueOf<In>>::max())
    CUEMU_DEFINE_SEGMENTED(Max, Reduce, cuemu::Limits<cuemu::ValueOf<In>>::lowest())
    CUEMU_DEFINE_SEGMENTED(ArgMin, find, cuemu::Limits<cuemu::ValueOf<In>>::max())
    CUEMU_DEFINE_SEGMENTED(ArgMax, find, cuemu::Limits<cuemu::ValueOf<In>>::lowest())
};

} // namespace cub

#endif
