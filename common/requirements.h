// What a program needs before it starts. Each function returns, or exits with the reason.
#pragma once

#include <limits.h>

#include "host_memory.h"
#include "use_device.h"

static inline size_t deviceBytesFree(void) {
    size_t freeBytes = 0, totalBytes = 0;
    CHECK(cudaMemGetInfo(&freeBytes, &totalBytes));
    return freeBytes;
}

static inline double gibibytes(size_t bytes) {
    return (double)bytes / (1 << 30);
}

static inline void requireBytes(const char *where, size_t needed, size_t available) {
    if (needed > available)
        exitWith(PRIMER_BAD_USAGE,
                 "not enough %s memory: this size needs %.2f GiB, and %.2f GiB is free. Use a "
                 "smaller size.",
                 where, gibibytes(needed), gibibytes(available));
}

// Pass the totals of all the arrays on each side.
static inline void requireMemory(size_t hostBytes, size_t deviceBytes) {
    requireBytes("device", deviceBytes, deviceBytesFree());
    // The emulator keeps device memory, and its records about it, in host memory.
    size_t emulatorBytes = onEmulator() ? 6 * deviceBytes : 0;
    requireBytes("host", hostBytes + emulatorBytes, hostBytesAvailable());
}

// Narrows a block count to what <<<>>> takes, where a plain cast could wrap around silently.
static inline unsigned requireGrid(size_t blocks) {
    if (blocks > INT_MAX)
        exitWith(PRIMER_BAD_USAGE,
                 "this size needs %zu blocks, and a grid holds at most %d. Use larger blocks.",
                 blocks, INT_MAX);
    return (unsigned)blocks;
}

// `why` finishes the sentence "this needs a real GPU, because ...".
static inline void requireRealGpu(const char *why) {
    if (onEmulator())
        exitWith(PRIMER_SKIPPED, "this needs a real GPU, because %s.", why);
}

static inline void requireComputeCapability(int major, int minor, const char *feature) {
    int hasMajor = deviceAttribute(cudaDevAttrComputeCapabilityMajor);
    int hasMinor = deviceAttribute(cudaDevAttrComputeCapabilityMinor);
    if (hasMajor < major || (hasMajor == major && hasMinor < minor))
        exitWith(PRIMER_SKIPPED, "%s: needs compute capability %d.%d, and this device has %d.%d.",
                 feature, major, minor, hasMajor, hasMinor);
}

// For a kernel whose code stands under `#if __CUDA_ARCH__ >= ...`. Built for less, it does nothing,
// even on a GPU that has the feature.
static inline void requireKernelFor(const void *kernel, int major, int minor, const char *feature) {
    requireComputeCapability(major, minor, feature);
    cudaFuncAttributes compiled;
    CHECK(cudaFuncGetAttributes(&compiled, kernel));
    if (compiled.ptxVersion < 10 * major + minor)
        exitWith(PRIMER_SKIPPED,
                 "%s: this program was built for compute_%d. Rebuild it with -arch=native.",
                 feature, compiled.ptxVersion);
}

// Managed memory that outgrows the card can stall it for everyone, so shared servers forbid it
// with PRIMER_NO_MANAGED=1, and we never ask for more than half of what is free.
static inline void requireManagedMemory(size_t bytes) {
    const char *forbidden = getenv("PRIMER_NO_MANAGED");
    if (forbidden && forbidden[0] != '\0' && strcmp(forbidden, "0") != 0)
        exitWith(PRIMER_SKIPPED, "this needs managed memory, which PRIMER_NO_MANAGED forbids.");
    if (!deviceAttribute(cudaDevAttrManagedMemory))
        exitWith(PRIMER_SKIPPED, "this needs managed memory, which this device lacks.");
    size_t allowed = deviceBytesFree() / 2;
    if (bytes > allowed)
        exitWith(PRIMER_BAD_USAGE,
                 "this size needs %.2f GiB of managed memory, more than half the free device "
                 "memory (%.2f GiB). Use a smaller size.",
                 gibibytes(bytes), gibibytes(allowed));
}
