// cub::DevicePartition: the chosen items in their order, and then the others in reverse.
#ifndef CUEMU_CUB_DEVICE_PARTITION_H
#define CUEMU_CUB_DEVICE_PARTITION_H

#include "../../cuemu/cub/calls.h"

namespace cub {

class DevicePartition {
    template <class In, class Out, class Count, class Keep>
    static cudaError_t split(void *scratch, size_t &bytes, In in, Out out, Count count, size_t n,
                             Keep keep, cudaStream_t stream) {
        auto place = [read = cuemu::valuesOf(in), write = cuemu::writer(out)](
                         size_t i, size_t to) mutable { write(to, read(i)); };
        auto placeOther = [n, place](size_t i, size_t kept) mutable {
            place(i, n - 1 - (i - kept));
        };
        return cuemu::callCub("cub::DevicePartition", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::partition(job, n, keep, place, placeOther, count);
        });
    }

  public:
    template <class In, class Flags, class Out, class Count>
    static cudaError_t Flagged(void *scratch, size_t &bytes, In in, Flags flags, Out out,
                               Count count, size_t n, cudaStream_t stream = nullptr) {
        return split(scratch, bytes, in, out, count, n, cuemu::valuesOf(flags), stream);
    }

    template <class In, class Out, class Count, class Test>
    static cudaError_t If(void *scratch, size_t &bytes, In in, Out out, Count count, size_t n,
                          Test test, cudaStream_t stream = nullptr) {
        auto keep = [test, read = cuemu::valuesOf(in)](size_t i) mutable { return test(read(i)); };
        return split(scratch, bytes, in, out, count, n, keep, stream);
    }

    template <class In, class A, class B, class C, class Count, class First, class Second>
    static cudaError_t If(void *, size_t &, In, A, B, C, Count, size_t, First, Second,
                          cudaStream_t = nullptr) {
        CUEMU_REFUSE_PART(In, "DevicePartition::If in three parts");
    }
};

} // namespace cub

#endif
