// cub::DeviceFor. Each call also has a form that takes scratch memory, and uses none.
#ifndef CUEMU_CUB_DEVICE_FOR_H
#define CUEMU_CUB_DEVICE_FOR_H

#include "../../cuemu/cub/calls.h"

namespace cub {

struct DeviceFor {
    template <class Size, class Op>
    static cudaError_t Bulk(Size n, Op op, cudaStream_t stream = nullptr) {
        return cuemu::visitEach("cub::DeviceFor", n, stream,
                                [op](size_t i) mutable { op(Size(i)); });
    }

    template <class In, class Op>
    static cudaError_t ForEachN(In in, size_t n, Op op, cudaStream_t stream = nullptr) {
        return Bulk(
            n, [op, read = cuemu::reader(in)](size_t i) mutable { op(read(i)); }, stream);
    }

    template <class In, class Op>
    static cudaError_t ForEach(In first, In last, Op op, cudaStream_t stream = nullptr) {
        return ForEachN(first, size_t(last - first), op, stream);
    }

    template <class Size, class Op>
    static cudaError_t Bulk(void *scratch, size_t &bytes, Size n, Op op,
                            cudaStream_t stream = nullptr) {
        return scratch ? Bulk(n, op, stream) : askForAByte(bytes);
    }

    template <class In, class Op>
    static cudaError_t ForEachN(void *scratch, size_t &bytes, In in, size_t n, Op op,
                                cudaStream_t stream = nullptr) {
        return scratch ? ForEachN(in, n, op, stream) : askForAByte(bytes);
    }

    template <class In, class Op>
    static cudaError_t ForEach(void *scratch, size_t &bytes, In first, In last, Op op,
                               cudaStream_t stream = nullptr) {
        return scratch ? ForEach(first, last, op, stream) : askForAByte(bytes);
    }

  private:
    static cudaError_t askForAByte(size_t &bytes) {
        bytes = 1;
        return cudaSuccess;
    }
};

} // namespace cub

#endif
