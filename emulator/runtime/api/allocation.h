// What pools and arrays need of allocation.c.
#ifndef CUEMU_API_ALLOCATION_H
#define CUEMU_API_ALLOCATION_H

#include "api/call.h"
#include "memory/buffer.h"
#include "streams/stream.h"

cudaError_t emuAllocateOn(int device, void **pointer, size_t bytes);
cudaError_t emuFindAllocatingStream(cudaStream_t handle, Stream **stream);

#endif
