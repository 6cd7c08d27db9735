// What the libraries' headers share. Also valid C.
#ifndef CUEMU_LIBRARY_TYPES_H
#define CUEMU_LIBRARY_TYPES_H

#include "driver_types.h"

// Programs list these in their helpers, so they are here although no call takes most of them.
// clang-format off
typedef enum cudaDataType_t {
    CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_8I, CUDA_C_32F, CUDA_C_64F, CUDA_C_16F,
    CUDA_C_8I, CUDA_R_8U, CUDA_C_8U, CUDA_R_32I, CUDA_C_32I, CUDA_R_32U, CUDA_C_32U,
    CUDA_R_16BF, CUDA_C_16BF, CUDA_R_4I, CUDA_C_4I, CUDA_R_4U, CUDA_C_4U, CUDA_R_16I,
    CUDA_C_16I, CUDA_R_16U, CUDA_C_16U, CUDA_R_64I, CUDA_C_64I, CUDA_R_64U, CUDA_C_64U,
    CUDA_R_8F_E4M3, CUDA_R_8F_E5M2
} cudaDataType, cudaDataType_t;
// clang-format on

typedef enum cudaEmulationMantissaControl_t {
    CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC,
    CUDA_EMULATION_MANTISSA_CONTROL_FIXED
} cudaEmulationMantissaControl;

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
