// How Thrust and CUB get their work reported at the user's line, and not at one of their own.
#ifndef CUEMU_LIBRARY_CALLS_H
#define CUEMU_LIBRARY_CALLS_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

// A kernel for the launch that was just configured. The file and line of both are the caller's.
// `body` is any address that tells kernels apart.
cuemuKernel *cuemuKernelForCaller(const char *name, const void *body);

void cuemuAllocatedForCaller(const void *memory);

typedef struct {
    uint64_t digits;
    size_t origin;
} cuemuSortItem;

// A stable sort, in place, for a kernel to call. The checks do not see its accesses.
void cuemuSortByDigits(cuemuSortItem *items, size_t count);

void cuemuScratchTooSmall(const char *name, size_t given, size_t needed);

#ifdef __cplusplus
}
#endif

#endif
