// A kernel's limits and occupancy. The API reports them, and the scheduler keeps to them: blocks
// that wait for each other deadlock here just when they would on a GPU.
#include "model/kernel.h"

#include "model/device.h"

enum { SHARED_ALLOCATION_UNIT = 128 };

Kernels emuKernels;

Kernel *emuKernelOf(cuemuKernel *source) {
    if (!source->state) {
        Kernel *kernel = emuAllocate(sizeof *kernel);
        kernel->source = source;
        kernel->carveout = cudaSharedmemCarveoutDefault;
        APPEND(emuKernels, kernel);
        source->state = kernel;
    }
    return source->state;
}

int emuThreadLimit(const Kernel *kernel) {
    int bound = kernel->source->maxThreadsPerBlock;
    return bound > 0 && bound < MAX_BLOCK_THREADS ? bound : MAX_BLOCK_THREADS;
}

unsigned emuClusterLimit(const Kernel *kernel) {
    return kernel->allowsLargeClusters ? MAX_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
}

size_t emuDynamicSharedLimit(const Kernel *kernel, int device) {
    if (kernel->maxDynamicShared[device])
        return (size_t)kernel->maxDynamicShared[device] - 1;
    return SHARED_BYTES_PER_BLOCK - MIN(kernel->source->staticSharedBytes, SHARED_BYTES_PER_BLOCK);
}

// As on a GPU, __launch_bounds__ plays no part here, although it may forbid the launch.
int emuBlocksPerMultiprocessor(const Kernel *kernel, uint64_t threads, size_t dynamicSharedBytes) {
    if (threads > MAX_BLOCK_THREADS || dynamicSharedBytes > SHARED_BYTES_OPT_IN)
        return 0;
    size_t shared =
        roundUp(kernel->source->staticSharedBytes + dynamicSharedBytes + SHARED_BYTES_RESERVED,
                SHARED_ALLOCATION_UNIT);
    size_t byThreads = THREADS_PER_MULTIPROCESSOR / roundUp(threads, WARP_SIZE);
    size_t byShared = SHARED_BYTES_PER_MULTIPROCESSOR / shared;
    return (int)MIN(MIN(byThreads, byShared), BLOCKS_PER_MULTIPROCESSOR);
}

size_t emuResidentBlocks(const Launch *launch) {
    return (size_t)emuMultiprocessors(launch->device) *
           (size_t)emuBlocksPerMultiprocessor(launch->kernel, volumeOf(launch->block),
                                              launch->sharedBytes);
}
