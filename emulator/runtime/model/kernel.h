// Kernels, and one launch of one. Higher layers hang what they learn of a kernel on it, behind
// pointers that only they look into.
#ifndef CUEMU_MODEL_KERNEL_H
#define CUEMU_MODEL_KERNEL_H

#include "cuemu.h"
#include "model/shape.h"
#include "symbols/location.h"

enum { PORTABLE_CLUSTER_BLOCKS = 8, MAX_CLUSTER_BLOCKS = 16 };

typedef struct {
    Location where;
    cuemuCounters counters;
} Line;

typedef struct {
    const cuemuKernel *source;
    int maxDynamicShared[MAX_DEVICES]; // One more than cudaFuncSetAttribute gave, or 0.
    int carveout;
    bool allowsLargeClusters;

    cuemuCounters counters;
    unsigned long long bytesRead, bytesWritten; // Of global memory.
    LIST(Line) lines;

    // What its launches have shown, so that the next begins in the way that worked.
    struct Plans *plans; // See checks/watch.h.
    unsigned failedScreens, exactRunsDue;
    bool takesTurns;
    bool countsOnLockstep; // And has been told so.
    bool dropsAbsentLanes; // See checks/undefined.h.
    bool storedNan;        // See checks/nan.h.
    double secondsPerThread;
} Kernel;

typedef LIST(Kernel *) Kernels;
extern Kernels emuKernels;

// A parameter that is a pointer or a reference.
typedef struct {
    const char *name;
    uintptr_t address;
    bool isReference;
} Argument;
enum { NAMED_ARGUMENTS = 12 };

typedef struct {
    Kernel *kernel;
    int device;
    cuemuDim grid, block;
    cuemuDim cluster; // In blocks; zeros if none was asked for.
    size_t sharedBytes;
    bool cooperative;
    bool isAlone; // Every other operation is certain to come before it or after it.
    void (*runThread)(void);
    void *closure;
    size_t closureBytes;
    Pc launchedAt;
    Argument arguments[NAMED_ARGUMENTS];
    unsigned argumentCount;
} Launch;

static inline bool hasClusters(const Launch *launch) {
    return volumeOf(launch->cluster) > 1;
}

Kernel *emuKernelOf(cuemuKernel *source);
int emuThreadLimit(const Kernel *kernel);
unsigned emuClusterLimit(const Kernel *kernel);
size_t emuDynamicSharedLimit(const Kernel *kernel, int device);
int emuBlocksPerMultiprocessor(const Kernel *kernel, uint64_t threads, size_t dynamicSharedBytes);

// How many of the launch's blocks its device could hold at once.
size_t emuResidentBlocks(const Launch *launch);

#endif
