// Where Thrust's vectors and temporary arrays get their memory, and how CUDA's errors are thrown.
#ifndef CUEMU_THRUST_MEMORY_H
#define CUEMU_THRUST_MEMORY_H

#include "../library_calls.h"

#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/memory_resource.h>
#include <thrust/system/detail/bad_alloc.h>
#include <thrust/system_error.h>

THRUST_NAMESPACE_BEGIN
namespace system {

inline const error_category &cuda_category() {
    static const struct Category : error_category {
        const char *name() const override {
            return "cuda";
        }
        std::string message(int code) const override {
            cudaError_t error = cudaError_t(code);
            return std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error);
        }
    } category{};
    return category;
}

namespace cuda {

inline void throwOnError(cudaError_t error, const char *what) {
    if (error == cudaSuccess)
        return;
    (void)cudaGetLastError();
    throw system_error(error, cuda_category(), what);
}

enum class Place { device, managed, pinned };

inline void *allocateIn(Place place, const char *name, size_t bytes) {
    if (cuemuInKernel())
        return ::malloc(bytes);
    void *memory = nullptr;
    cuemuNameNextAllocation(name, nullptr, 0);
    cudaError_t error = place == Place::device    ? cudaMalloc(&memory, bytes)
                        : place == Place::managed ? cudaMallocManaged(&memory, bytes)
                                                  : cudaMallocHost(&memory, bytes);
    if (error != cudaSuccess) {
        (void)cudaGetLastError();
        throw system::detail::bad_alloc(cuda_category().message(error));
    }
    cuemuAllocatedForCaller(memory);
    return memory;
}

inline void release(Place place, void *memory) {
    if (cuemuInKernel())
        ::free(memory);
    else // A destructor cannot throw, and the error comes again from the next call.
        (void)(place == Place::pinned ? cudaFreeHost(memory) : cudaFree(memory));
}

template <class Derived> void *malloc(execution_policy<Derived> &, size_t bytes) {
    return allocateIn(Place::device, "Thrust's memory", bytes);
}

template <class Derived, class Pointer> void free(execution_policy<Derived> &, Pointer memory) {
    release(Place::device, thrust::raw_pointer_cast(memory));
}

template <class T> using pointer = thrust::pointer<T, tag, thrust::tagged_reference<T, tag>>;
template <class T>
using universal_pointer = thrust::pointer<T, tag, std::add_lvalue_reference_t<T>>;
template <class T> using universal_host_pinned_pointer = universal_pointer<T>;

template <class T> pointer<T> malloc(size_t count) {
    return pointer<T>(
        static_cast<T *>(allocateIn(Place::device, "Thrust's memory", count * sizeof(T))));
}

inline pointer<void> malloc(size_t bytes) {
    return malloc<char>(bytes);
}

inline void free(pointer<void> memory) {
    release(Place::device, memory.get());
}

template <Place place, class Pointer> struct Resource final : mr::memory_resource<Pointer> {
    Pointer do_allocate(size_t bytes, size_t = 0) override {
        return Pointer(allocateIn(place, "a Thrust vector", bytes));
    }
    void do_deallocate(Pointer memory, size_t, size_t = 0) override {
        release(place, memory.get());
    }
};

using memory_resource = Resource<Place::device, pointer<void>>;
using universal_memory_resource = Resource<Place::managed, universal_pointer<void>>;
using universal_host_pinned_memory_resource = Resource<Place::pinned, universal_pointer<void>>;

template <class T> using allocator = mr::stateless_resource_allocator<T, memory_resource>;
template <class T>
using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;
template <class T>
using universal_host_pinned_allocator =
    mr::stateless_resource_allocator<T, universal_host_pinned_memory_resource>;

} // namespace cuda
} // namespace system

namespace detail {
template <class T, class Allocator> class vector_base;
}

namespace system::cuda {
template <class T, class Allocator = allocator<T>>
using vector = thrust::detail::vector_base<T, Allocator>;
template <class T, class Allocator = universal_allocator<T>>
using universal_vector = vector<T, Allocator>;
template <class T>
using universal_host_pinned_vector = vector<T, universal_host_pinned_allocator<T>>;
} // namespace system::cuda

using system::cuda_category;
namespace cuda {
using system::cuda::allocator;
using system::cuda::free;
using system::cuda::malloc;
using system::cuda::memory_resource;
using system::cuda::pointer;
using system::cuda::universal_allocator;
using system::cuda::universal_host_pinned_memory_resource;
using system::cuda::universal_memory_resource;
using system::cuda::universal_vector;
using system::cuda::vector;
} // namespace cuda
THRUST_NAMESPACE_END

#endif
