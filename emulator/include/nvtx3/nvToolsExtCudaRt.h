// Names for a profiler to show. With none attached, these do nothing.
#ifndef CUEMU_NVTOOLSEXTCUDART_H
#define CUEMU_NVTOOLSEXTCUDART_H

#include "../cuda_runtime_api.h"
#include "nvToolsExt.h"

#define CUEMU_DEFINE_NVTX_NAMER(name, Thing)                                                       \
    static inline void name(Thing thing, const char *label) {                                      \
        (void)thing;                                                                               \
        (void)label;                                                                               \
    }
CUEMU_DEFINE_NVTX_NAMER(nvtxNameCudaDeviceA, int)
CUEMU_DEFINE_NVTX_NAMER(nvtxNameCudaStreamA, cudaStream_t)
CUEMU_DEFINE_NVTX_NAMER(nvtxNameCudaEventA, cudaEvent_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
