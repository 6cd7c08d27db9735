// cub::CachingDeviceAllocator. It caches nothing here, so that a use after DeviceFree is seen.
#ifndef CUEMU_CUB_UTIL_ALLOCATOR_H
#define CUEMU_CUB_UTIL_ALLOCATOR_H

#include "util_debug.cuh"

namespace cub {

struct CachingDeviceAllocator {
    template <class... Settings> explicit CachingDeviceAllocator(Settings...) {}

    cudaError_t DeviceAllocate(void **memory, size_t bytes, cudaStream_t = nullptr) {
        return cudaMalloc(memory, bytes);
    }
    cudaError_t DeviceFree(void *memory) {
        return cudaFree(memory);
    }
    cudaError_t FreeAllCached() {
        return cudaSuccess;
    }
};

} // namespace cub

#endif
