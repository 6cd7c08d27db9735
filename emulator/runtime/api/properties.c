// What the emulated devices say about themselves.
#include "api/arrays.h"
#include "api/work.h"
#include "model/device.h"

#include <limits.h>
#include <stdio.h>

// The clock rates and bus width are placeholders, there so that code which divides by them works.
static cudaDeviceProp propertiesOf(int device) {
    cudaDeviceProp properties = {
        .name = "cuemu emulated GPU",
        .uuid = {{'c', 'u', 'e', 'm', 'u', (char)device}},
        .major = emuArchitecture() / 10,
        .minor = 0,
        .multiProcessorCount = emuMultiprocessors(device),
        .warpSize = WARP_SIZE,
        .totalGlobalMem = emuSettings.deviceBytes,
        .totalConstMem = 64 << 10,
        .memPitch = INT_MAX,
        .textureAlignment = 512,
        .texturePitchAlignment = 32,
        .maxTexture1D = 1 << 17,
        .maxTexture2D = {1 << 17, 1 << 16},
        .maxTexture3D = {1 << 14, 1 << 14, 1 << 14},
        .maxTexture1DLayered = {MAX_LAYER_SIDE, MAX_LAYERS},
        .maxTexture2DLayered = {MAX_LAYER_SIDE, MAX_LAYER_SIDE, MAX_LAYERS},
        .surfaceAlignment = 512,
        .sharedMemPerBlock = SHARED_BYTES_PER_BLOCK,
        .sharedMemPerBlockOptin = SHARED_BYTES_OPT_IN,
        .sharedMemPerMultiprocessor = SHARED_BYTES_PER_MULTIPROCESSOR,
        .reservedSharedMemPerBlock = SHARED_BYTES_RESERVED,
        .regsPerBlock = 64 << 10,
        .regsPerMultiprocessor = 64 << 10,
        .maxThreadsPerBlock = MAX_BLOCK_THREADS,
        .maxThreadsDim = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH},
        .maxGridSize = {INT_MAX, MAX_GRID_HEIGHT, MAX_GRID_HEIGHT},
        .maxThreadsPerMultiProcessor = THREADS_PER_MULTIPROCESSOR,
        .maxBlocksPerMultiProcessor = BLOCKS_PER_MULTIPROCESSOR,
        .clockRate = 1000000,
        .memoryClockRate = 1000000,
        .memoryBusWidth = 256,
        .l2CacheSize = 1 << 20,
        .pciBusID = device + 1,
        .concurrentKernels = 1,
        .asyncEngineCount = 2,
        .deviceOverlap = 1,
        .streamPrioritiesSupported = 1,
        .globalL1CacheSupported = 1,
        .localL1CacheSupported = 1,
        .canMapHostMemory = 1,
        .unifiedAddressing = 1,
        .hostRegisterSupported = 1,
        .canUseHostPointerForRegisteredMem = 1,
        .memoryPoolsSupported = 1,
        .managedMemory = 1,
        .concurrentManagedAccess = 1,
        .cooperativeLaunch = 1,
        .clusterLaunch = emuArchitecture() >= 90,
        .singleToDoublePrecisionPerfRatio = 2,
    };
    return properties;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    ENTER();
    REQUIRE_POINTER(properties);
    TRY(emuCheckDeviceNumber(device));
    *properties = propertiesOf(device);
    return cudaSuccess;
}

#define ATTRIBUTES(X)                                                                              \
    X(MaxThreadsPerBlock, maxThreadsPerBlock)                                                      \
    X(MaxBlockDimX, maxThreadsDim[0])                                                              \
    X(MaxBlockDimY, maxThreadsDim[1])                                                              \
    X(MaxBlockDimZ, maxThreadsDim[2])                                                              \
    X(MaxGridDimX, maxGridSize[0])                                                                 \
    X(MaxGridDimY, maxGridSize[1])                                                                 \
    X(MaxGridDimZ, maxGridSize[2])                                                                 \
    X(MaxSharedMemoryPerBlock, sharedMemPerBlock)                                                  \
    X(TotalConstantMemory, totalConstMem)                                                          \
    X(WarpSize, warpSize)                                                                          \
    X(MaxPitch, memPitch)                                                                          \
    X(MaxRegistersPerBlock, regsPerBlock)                                                          \
    X(ClockRate, clockRate)                                                                        \
    X(MaxTexture1DWidth, maxTexture1D)                                                             \
    X(MaxTexture2DWidth, maxTexture2D[0])                                                          \
    X(MaxTexture2DHeight, maxTexture2D[1])                                                         \
    X(MaxTexture3DWidth, maxTexture3D[0])                                                          \
    X(MaxTexture3DHeight, maxTexture3D[1])                                                         \
    X(MaxTexture3DDepth, maxTexture3D[2])                                                          \
    X(TexturePitchAlignment, texturePitchAlignment)                                                \
    X(TextureAlignment, textureAlignment)                                                          \
    X(GpuOverlap, deviceOverlap)                                                                   \
    X(MultiProcessorCount, multiProcessorCount)                                                    \
    X(KernelExecTimeout, kernelExecTimeoutEnabled)                                                 \
    X(Integrated, integrated)                                                                      \
    X(CanMapHostMemory, canMapHostMemory)                                                          \
    X(ComputeMode, computeMode)                                                                    \
    X(ConcurrentKernels, concurrentKernels)                                                        \
    X(EccEnabled, ECCEnabled)                                                                      \
    X(PciBusId, pciBusID)                                                                          \
    X(PciDeviceId, pciDeviceID)                                                                    \
    X(PciDomainId, pciDomainID)                                                                    \
    X(TccDriver, tccDriver)                                                                        \
    X(MemoryClockRate, memoryClockRate)                                                            \
    X(GlobalMemoryBusWidth, memoryBusWidth)                                                        \
    X(L2CacheSize, l2CacheSize)                                                                    \
    X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)                                    \
    X(AsyncEngineCount, asyncEngineCount)                                                          \
    X(UnifiedAddressing, unifiedAddressing)                                                        \
    X(ComputeCapabilityMajor, major)                                                               \
    X(ComputeCapabilityMinor, minor)                                                               \
    X(StreamPrioritiesSupported, streamPrioritiesSupported)                                        \
    X(GlobalL1CacheSupported, globalL1CacheSupported)                                              \
    X(LocalL1CacheSupported, localL1CacheSupported)                                                \
    X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor)                                \
    X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor)                                        \
    X(ManagedMemory, managedMemory)                                                                \
    X(IsMultiGpuBoard, isMultiGpuBoard)                                                            \
    X(HostNativeAtomicSupported, hostNativeAtomicSupported)                                        \
    X(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio)                          \
    X(PageableMemoryAccess, pageableMemoryAccess)                                                  \
    X(ConcurrentManagedAccess, concurrentManagedAccess)                                            \
    X(ComputePreemptionSupported, computePreemptionSupported)                                      \
    X(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem)                        \
    X(CooperativeLaunch, cooperativeLaunch)                                                        \
    X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin)                                        \
    X(HostRegisterSupported, hostRegisterSupported)                                                \
    X(PageableMemoryAccessUsesHostPageTables, pageableMemoryAccessUsesHostPageTables)              \
    X(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost)                              \
    X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor)                                      \
    X(MaxPersistingL2CacheSize, persistingL2CacheMaxSize)                                          \
    X(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock)                                     \
    X(MemoryPoolsSupported, memoryPoolsSupported)                                                  \
    X(ClusterLaunch, clusterLaunch)

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    ENTER();
    REQUIRE_POINTER(value);
    TRY(emuCheckDeviceNumber(device));
    cudaDeviceProp properties = propertiesOf(device);
    switch (attribute) {
#define ANSWER(name, field)                                                                        \
    case cudaDevAttr##name:                                                                        \
        *value = (int)properties.field;                                                            \
        return cudaSuccess;
        ATTRIBUTES(ANSWER)
#undef ANSWER
    }
    return FAIL(cudaErrorInvalidValue, NULL, "the emulator knows no attribute %d", attribute);
}
