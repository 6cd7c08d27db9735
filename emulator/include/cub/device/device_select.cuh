// cub::DeviceSelect: copies some items, in their order, and stores how many.
#ifndef CUEMU_CUB_DEVICE_SELECT_H
#define CUEMU_CUB_DEVICE_SELECT_H

#include "../../cuemu/cub/calls.h"

namespace cub {

class DeviceSelect {
    template <class In, class Out, class Count, class Keep>
    static cudaError_t copy(void *scratch, size_t &bytes, In in, Out out, Count count, size_t n,
                            Keep keep, cudaStream_t stream) {
        auto place = [read = cuemu::valuesOf(in), write = cuemu::writer(out)](
                         size_t i, size_t to) mutable { write(to, read(i)); };
        return cuemu::callCub("cub::DeviceSelect", scratch, bytes, stream,
                              [&](cuemu::Job &job) { cuemu::select(job, n, keep, place, count); });
    }

  public:
    template <class In, class Flags, class Out, class Count, class = cuemu::ValueOf<Count>>
    static cudaError_t Flagged(void *scratch, size_t &bytes, In in, Flags flags, Out out,
                               Count count, size_t n, cudaStream_t stream = nullptr) {
        return copy(scratch, bytes, in, out, count, n, cuemu::valuesOf(flags), stream);
    }

    template <class In, class Out, class Count, class Test, class = cuemu::ValueOf<Count>>
    static cudaError_t If(void *scratch, size_t &bytes, In in, Out out, Count count, size_t n,
                          Test test, cudaStream_t stream = nullptr) {
        auto keep = [test, read = cuemu::valuesOf(in)](size_t i) mutable { return test(read(i)); };
        return copy(scratch, bytes, in, out, count, n, keep, stream);
    }

    template <class In, class Out, class Count>
    static cudaError_t Unique(void *scratch, size_t &bytes, In in, Out out, Count count, size_t n,
                              cudaStream_t stream = nullptr) {
        auto keep = [read = cuemu::valuesOf(in)](size_t i) mutable {
            return i == 0 || !(read(i - 1) == read(i));
        };
        return copy(scratch, bytes, in, out, count, n, keep, stream);
    }
};

} // namespace cub

#endif
