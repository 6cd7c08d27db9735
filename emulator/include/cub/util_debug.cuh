// The macros with which CUB's examples check their calls.
#ifndef CUEMU_CUB_UTIL_DEBUG_H
#define CUEMU_CUB_UTIL_DEBUG_H

#include "../cuda_runtime.h"

#include <stdio.h>
#include <stdlib.h>

namespace cub {

inline cudaError_t Debug(cudaError_t error, [[maybe_unused]] const char *file,
                         [[maybe_unused]] int line) {
    cudaError_t last = cudaGetLastError();
    error = error == cudaSuccess ? last : error;
#ifdef CUB_STDERR
    if (error != cudaSuccess)
        fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", error, file, line,
                cudaGetErrorString(error));
#endif
    return error;
}

} // namespace cub

#define CubDebug(call) ::cub::Debug((cudaError_t)(call), __FILE__, __LINE__)
#define CubDebugExit(call)                                                                         \
    if (CubDebug(call)) {                                                                          \
        exit(1);                                                                                   \
    }

#endif
