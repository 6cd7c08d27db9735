// cub::DeviceAdjacentDifference. The item that has no such neighbour stays as it is.
#ifndef CUEMU_CUB_DEVICE_ADJACENT_DIFFERENCE_H
#define CUEMU_CUB_DEVICE_ADJACENT_DIFFERENCE_H

#include "../../cuemu/cub/calls.h"

namespace cub {

class DeviceAdjacentDifference {
    template <class In, class Out, class Op>
    static cudaError_t subtract(void *scratch, size_t &bytes, In in, Out out, size_t n, Op op,
                                int side, cudaStream_t stream) {
        return cuemu::callCub(
            "cub::DeviceAdjacentDifference", scratch, bytes, stream, [&](cuemu::Job &job) {
                auto *items = cuemu::copyOf<cuemu::ValueOf<In>>(job, n, cuemu::valuesOf(in));
                job.forEach(n, [=](size_t i) mutable {
                    if (i + side < n)
                        cuemu::writer(out)(i, op(items[i], items[i + side]));
                    else
                        cuemu::writer(out)(i, items[i]);
                });
            });
    }

  public:
#define CUEMU_DEFINE_DIFFERENCES(name, side)                                                       \
    template <class In, class Out, class Op = Difference>                                          \
    static cudaError_t name##Copy(void *scratch, size_t &bytes, In in, Out out, size_t n,          \
                                  Op op = {}, cudaStream_t stream = nullptr) {                     \
        return subtract(scratch, bytes, in, out, n, op, side, stream);                             \
    }                                                                                              \
    template <class Data, class Op = Difference>                                                   \
    static cudaError_t name(void *scratch, size_t &bytes, Data data, size_t n, Op op = {},         \
                            cudaStream_t stream = nullptr) {                                       \
        return subtract(scratch, bytes, data, data, n, op, side, stream);                          \
    }
    CUEMU_DEFINE_DIFFERENCES(SubtractLeft, -1)
    CUEMU_DEFINE_DIFFERENCES(SubtractRight, 1)
};

} // namespace cub

#endif
