// The one function behind every form of cudaMemcpy.
#ifndef CUEMU_API_COPIES_H
#define CUEMU_API_COPIES_H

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

#endif
