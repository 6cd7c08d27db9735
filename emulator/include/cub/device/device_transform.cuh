// cub::DeviceTransform, for one input or a tuple of them.
#ifndef CUEMU_CUB_DEVICE_TRANSFORM_H
#define CUEMU_CUB_DEVICE_TRANSFORM_H

#include "../../cuemu/cub/calls.h"

#include <utility>

namespace cub {

class DeviceTransform {
    template <class Op, class Inputs, size_t... each>
    static auto apply(Op &op, Inputs &inputs, size_t i, std::index_sequence<each...>) {
        using std::get; // The tuple's own is found beside it.
        return op(cuemu::valuesOf(get<each>(inputs))(i)...);
    }

  public:
    template <class In, class Out, class Op, class = cuemu::ValueOf<In>>
    static cudaError_t Transform(In in, Out out, size_t n, Op op, cudaStream_t stream = nullptr) {
        return cuemu::visitEach("cub::DeviceTransform", n, stream, [=](size_t i) mutable {
            cuemu::writer(out)(i, op(cuemu::valuesOf(in)(i)));
        });
    }

    template <class In, class Out, class Op, size_t count = std::tuple_size<In>::value>
    static cudaError_t Transform(In inputs, Out out, size_t n, Op op,
                                 cudaStream_t stream = nullptr) {
        return cuemu::visitEach("cub::DeviceTransform", n, stream, [=](size_t i) mutable {
            cuemu::writer(out)(i, apply(op, inputs, i, std::make_index_sequence<count>()));
        });
    }
};

} // namespace cub

#endif
