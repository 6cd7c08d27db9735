// thrust::device and thrust::cuda::par, and the streams that they can name.
#ifndef CUEMU_THRUST_POLICIES_H
#define CUEMU_THRUST_POLICIES_H

#include "../../cuda_runtime.h"

#include <thrust/detail/execution_policy.h>
#include <type_traits>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {

struct tag;
template <class Derived> struct execution_policy;

template <> struct execution_policy<tag> : thrust::execution_policy<tag> { using tag_type = tag; };

// What a device iterator carries.
struct tag : execution_policy<tag> {};

template <class Derived> struct execution_policy : thrust::execution_policy<Derived> {
    using tag_type = tag;
    operator tag() const {
        return {};
    }
};

namespace detail {
struct par_t : execution_policy<par_t> {
    cudaStream_t stream = nullptr;
    bool waits = true;

    constexpr par_t(cudaStream_t stream = nullptr, bool waits = true)
        : stream(stream), waits(waits) {}
    par_t on(cudaStream_t other) const {
        return {other, waits};
    }
    // Scratch memory always comes from cudaMalloc.
    template <class Allocator> par_t operator()(Allocator &&) const {
        return *this;
    }
};
} // namespace detail

inline constexpr detail::par_t par, par_nosync(nullptr, false);

template <class Derived> detail::par_t settingsOf(execution_policy<Derived> &policy) {
    if constexpr (std::is_same_v<Derived, detail::par_t>)
        return static_cast<Derived &>(policy);
    else
        return par;
}

} // namespace system::cuda

namespace cuda {
using system::cuda::execution_policy;
using system::cuda::par;
using system::cuda::par_nosync;
using system::cuda::tag;
} // namespace cuda
THRUST_NAMESPACE_END

#endif
