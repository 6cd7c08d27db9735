// The emulated devices: compute capability 8.0, with few multiprocessors so that grids sized by
// their number stay small.
#ifndef CUEMU_MODEL_DEVICE_H
#define CUEMU_MODEL_DEVICE_H

#include "model/clock.h"

enum {
    SHARED_BYTES_PER_BLOCK = 48 << 10,
    SHARED_BYTES_OPT_IN = 163 << 10,
    SHARED_BYTES_PER_MULTIPROCESSOR = 164 << 10,
    SHARED_BYTES_RESERVED = 1 << 10,
    THREADS_PER_MULTIPROCESSOR = 2048,
    BLOCKS_PER_MULTIPROCESSOR = 32,
    REGISTERS_PER_THREAD = 32, // Assumed: nothing here allocates registers.
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_HEIGHT = 65535,
    LIMITS = 7, // Up to cudaLimitPersistingL2CacheSize.
};

typedef struct {
    Clock allWork, blockingWork;

    struct Diagnostic *faultDiagnostic;
    cudaError_t fault;
    bool faultSeen; // A fault is reported only once the host has waited.

    bool reaches[MAX_DEVICES]; // Peer access.
    unsigned flags;
    cudaFuncCache cachePreference;
    size_t limits[LIMITS]; // 0 means the default.
    bool hasUsed[LIMITS];  // The heap and printf's buffer cannot be resized after that.
    size_t heapBytesUsed;
} Device;

extern Device emuDevices[MAX_DEVICES];

// 80 for compute capability 8.0; but 90 in a program that was built for sm_90 or later.
int emuArchitecture(void);
int emuMultiprocessors(int device);
size_t emuDeviceLimit(int device, cudaLimit limit);

#endif
