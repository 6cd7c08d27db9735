// A kernel's attributes and occupancy.
#include "api/call.h"
#include "model/device.h"
#include "model/kernel.h"
#include "symbols/image.h"

static THREAD_LOCAL bool describing;
static THREAD_LOCAL cuemuKernel *described;

int cuemuDescribeKernel(cuemuKernel *kernel) {
    described = kernel;
    return describing;
}

// Calls the kernel's host function, which returns before it looks at its arguments. Those passed on
// the stack may still be copied, so there must be stack above the call for them to be read from.
static NOINLINE void askKernel(void (*function)(void)) {
    volatile char arguments[CUEMU_MAX_PARAMETER_BYTES];
    arguments[0] = 0;
    function();
    (void)arguments[0];
}

static cudaError_t findKernel(const void *function, Kernel **kernel) {
    described = NULL;
    describing = true;
    if (emuIsReadOnly((uintptr_t)function))
        askKernel((void (*)(void))(uintptr_t)function);
    describing = false;
    if (!described)
        return FAIL(cudaErrorInvalidDeviceFunction, NULL, "the function is not a kernel");
    *kernel = emuKernelOf(described);
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *function) {
    ENTER_DEVICE();
    REQUIRE_POINTER(attributes);
    Kernel *kernel;
    TRY(findKernel(function, &kernel));
    *attributes = (cudaFuncAttributes){
        .sharedSizeBytes = kernel->source->staticSharedBytes,
        .maxThreadsPerBlock = emuThreadLimit(kernel),
        .numRegs = REGISTERS_PER_THREAD,
        .ptxVersion = emuArchitecture(),
        .binaryVersion = emuArchitecture(),
        .maxDynamicSharedSizeBytes = (int)emuDynamicSharedLimit(kernel, emuCurrentDevice),
        .preferredShmemCarveout = kernel->carveout,
    };
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *function, cudaFuncAttribute attribute, int value) {
    ENTER_DEVICE();
    Kernel *kernel;
    TRY(findKernel(function, &kernel));
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        REQUIRE(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                "the carveout is a percentage, not %d", value);
        kernel->carveout = value;
        return cudaSuccess;
    }
    if ((int)attribute == CUEMU_LARGE_CLUSTERS_ATTRIBUTE) {
        kernel->allowsLargeClusters = value != 0;
        return cudaSuccess;
    }
    REQUIRE(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize,
            "the emulator knows no attribute %d", attribute);
    REQUIRE(value >= 0 && (size_t)value + kernel->source->staticSharedBytes <= SHARED_BYTES_OPT_IN,
            "a block can have %d bytes of shared memory in all", SHARED_BYTES_OPT_IN);
    kernel->maxDynamicShared[emuCurrentDevice] = value + 1;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *function, cudaFuncCache preference) {
    ENTER_DEVICE();
    REQUIRE((unsigned)preference <= cudaFuncCachePreferEqual, "%d is not a cache preference",
            preference);
    Kernel *kernel;
    return findKernel(function, &kernel);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                          int blockSize,
                                                          size_t dynamicSharedBytes) {
    ENTER_DEVICE();
    REQUIRE_POINTER(blocks);
    REQUIRE(blockSize > 0, "a block needs at least one thread");
    Kernel *kernel;
    TRY(findKernel(function, &kernel));
    bool allowed = dynamicSharedBytes <= emuDynamicSharedLimit(kernel, emuCurrentDevice);
    *blocks =
        allowed ? emuBlocksPerMultiprocessor(kernel, (uint64_t)blockSize, dynamicSharedBytes) : 0;
    return cudaSuccess;
}

cudaError_t cuemuClusterOccupancy(int *largest, int *active, const void *function, cuemuDim block,
                                  size_t dynamicSharedBytes, cuemuDim cluster) {
    __attribute__((cleanup(emuLeave), unused)) int entered =
        emuEnter((Call){"the query of a cluster's occupancy", CALLER(), false});
    TRY(emuDeviceState());
    REQUIRE(largest && active, "its first argument is null");
    REQUIRE(volumeOf(block) > 0, "a block needs at least one thread");
    Launch launch = {.device = emuCurrentDevice, .block = block, .sharedBytes = dynamicSharedBytes};
    TRY(findKernel(function, &launch.kernel));
    uint64_t blocks = volumeOf(volumeOf(cluster) ? cluster : launch.kernel->source->cluster);
    size_t resident = emuResidentBlocks(&launch);
    *largest = resident ? (int)emuClusterLimit(launch.kernel) : 0;
    *active = resident ? (int)MAX(resident / MAX(blocks, 1), 1) : 0;
    return cudaSuccess;
}
