// cub::DeviceScan. The output may be the input.
#ifndef CUEMU_CUB_DEVICE_SCAN_H
#define CUEMU_CUB_DEVICE_SCAN_H

#include "../../cuemu/cub/calls.h"

namespace cub {

struct DeviceScan {
    template <class In, class Out, class Op, class = cuemu::ValueOf<Out>>
    static cudaError_t InclusiveScan(void *scratch, size_t &bytes, In in, Out out, Op op, size_t n,
                                     cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, cuemu::ValueOf<In>, cuemu::ValueOf<In>>;
        return cuemu::callCub("cub::DeviceScan", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::inclusiveScan<Total>(job, n, cuemu::valuesOf(in), op, cuemu::writer(out));
        });
    }

    template <class In, class Out, class Op, class T, class = cuemu::ValueOf<Out>>
    static cudaError_t ExclusiveScan(void *scratch, size_t &bytes, In in, Out out, Op op, T initial,
                                     size_t n, cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, T, cuemu::ValueOf<In>>;
        return cuemu::callCub("cub::DeviceScan", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::exclusiveScan<Total>(job, n, cuemu::valuesOf(in), initial, op,
                                        cuemu::writer(out));
        });
    }

    template <class In, class Out, class = cuemu::ValueOf<Out>>
    static cudaError_t InclusiveSum(void *scratch, size_t &bytes, In in, Out out, size_t n,
                                    cudaStream_t stream = nullptr) {
        return InclusiveScan(scratch, bytes, in, out, Sum(), n, stream);
    }

    template <class In, class Out, class = cuemu::ValueOf<Out>>
    static cudaError_t ExclusiveSum(void *scratch, size_t &bytes, In in, Out out, size_t n,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveScan(scratch, bytes, in, out, Sum(), cuemu::ValueOf<In>(), n, stream);
    }

    template <class Data>
    static cudaError_t InclusiveSum(void *scratch, size_t &bytes, Data data, size_t n,
                                    cudaStream_t stream = nullptr) {
        return InclusiveSum(scratch, bytes, data, data, n, stream);
    }

    template <class Data>
    static cudaError_t ExclusiveSum(void *scratch, size_t &bytes, Data data, size_t n,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveSum(scratch, bytes, data, data, n, stream);
    }
};

} // namespace cub

#endif
