// The functions behind every form of cudaMemcpy and cudaMemset.
#ifndef CUEMU_API_COPIES_H
#define CUEMU_API_COPIES_H

#include "cuda_runtime_api.h"
#include "streams/queue.h"

typedef struct {
    Region to, from;
    cudaMemcpyKind kind;
    cudaStream_t stream;
    bool async, namesSymbol;
} Copy;

static inline Region flatRegion(const void *address, size_t bytes) {
    return (Region){(uintptr_t)address, bytes, bytes, 1};
}

cudaError_t emuCopy(Copy copy);
cudaError_t emuCopyVolume(const cudaMemcpy3DParms *copy, cudaStream_t stream, bool async);
cudaError_t emuFill(Region region, int value, cudaStream_t handle, bool async);

#endif
