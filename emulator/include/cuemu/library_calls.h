// How Thrust and CUB get their work reported at the user's line, and not at one of their own.
#ifndef CUEMU_LIBRARY_CALLS_H
#define CUEMU_LIBRARY_CALLS_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

// A kernel whose file and line are the caller's. `body` is any address that tells kernels apart.
cuemuKernel *cuemuKernelForCaller(const char *name, const void *body);

void cuemuAllocatedForCaller(const void *memory);

#ifdef __cplusplus
}
#endif

#endif
