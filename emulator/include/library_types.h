// What the libraries' headers share. Also valid C.
#ifndef CUEMU_LIBRARY_TYPES_H
#define CUEMU_LIBRARY_TYPES_H

#include "driver_types.h"

typedef enum cudaDataType_t {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_R_8I = 3,
    CUDA_C_32F = 4,
    CUDA_C_64F = 5,
    CUDA_C_16F = 6,
    CUDA_R_8U = 8,
    CUDA_R_32I = 10,
    CUDA_R_16BF = 14,
    CUDA_R_64I = 24
} cudaDataType,
    cudaDataType_t;

typedef enum libraryPropertyType_t {
    MAJOR_VERSION,
    MINOR_VERSION,
    PATCH_LEVEL
} libraryPropertyType;

// As cuemu/launch.h does for cudaError_t: an ignored status is handed to the runtime.
#ifdef __CUDACC__
#define CUEMU_NOTICE_DISCARDED(Status)                                                             \
    extern "C++" {                                                                                 \
    namespace cuemu {                                                                              \
    CUEMU_INLINE void operator,(Discard, Status status) {                                          \
        cuemuDiscardResult(status ? cudaErrorUnknown : cudaSuccess);                               \
    }                                                                                              \
    }                                                                                              \
    }
#else
#define CUEMU_NOTICE_DISCARDED(Status)
#endif

#endif
