// What pools, arrays and graphs need of allocation.c.
#ifndef CUEMU_API_ALLOCATION_H
#define CUEMU_API_ALLOCATION_H

#include "api/call.h"
#include "memory/buffer.h"
#include "streams/stream.h"

cudaError_t emuAllocateOn(int device, void **pointer, size_t bytes);

// The same, but only work that comes after this point in the stream may use the memory.
cudaError_t emuAllocateInStream(Stream *stream, int device, void **pointer, size_t bytes);
cudaError_t emuFreeInStream(Stream *stream, void *pointer);

#endif
