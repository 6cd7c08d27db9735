// cub::DeviceRunLengthEncode: each run of equal items becomes one item and a length.
#ifndef CUEMU_CUB_DEVICE_RUN_LENGTH_ENCODE_H
#define CUEMU_CUB_DEVICE_RUN_LENGTH_ENCODE_H

#include "../../cuemu/cub/calls.h"

namespace cub {

struct DeviceRunLengthEncode {
    template <class In, class Out, class Lengths, class Count>
    static cudaError_t Encode(void *scratch, size_t &bytes, In in, Out out, Lengths lengths,
                              Count runs, size_t n, cudaStream_t stream = nullptr) {
        return cuemu::callCub(
            "cub::DeviceRunLengthEncode", scratch, bytes, stream, [&](cuemu::Job &job) {
                cuemu::reduceRuns<size_t>(
                    job, n, in, out, [](size_t) { return size_t(1); }, lengths, runs, Sum());
            });
    }
};

} // namespace cub

#endif
