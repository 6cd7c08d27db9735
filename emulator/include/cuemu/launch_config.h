// cudaLaunchKernelEx and its attributes, and the streams and events of a kernel's own launches.
#ifndef CUEMU_LAUNCH_CONFIG_H
#define CUEMU_LAUNCH_CONFIG_H

#include "launch.h"

#include <stdlib.h>

#define cudaStreamTailLaunch ((cudaStream_t)CUEMU_TAIL_STREAM)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#define cudaFuncAttributeNonPortableClusterSizeAllowed                                             \
    ((cudaFuncAttribute)CUEMU_LARGE_CLUSTERS_ATTRIBUTE)

enum cudaLaunchAttributeID {
    cudaLaunchAttributeIgnore = 0,
    cudaLaunchAttributeCooperative = 2,
    cudaLaunchAttributeClusterDimension = 4,
    cudaLaunchAttributeClusterSchedulingPolicyPreference = 5,
    cudaLaunchAttributeProgrammaticStreamSerialization = 6,
    cudaLaunchAttributePriority = 8
};

enum cudaClusterSchedulingPolicy {
    cudaClusterSchedulingPolicyDefault = 0,
    cudaClusterSchedulingPolicySpread = 1,
    cudaClusterSchedulingPolicyLoadBalancing = 2
};

union cudaLaunchAttributeValue {
    char pad[64];
    int cooperative;
    cuemuDim clusterDim;
    cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
    int programmaticStreamSerializationAllowed;
    int priority;
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

namespace cuemu {

constexpr cuemuDim clusterShape(unsigned x, unsigned y = 1, unsigned z = 1) {
    return {x, y, z};
}

CUEMU_BUILT_IN const cudaLaunchAttributeValue *attributeOf(const cudaLaunchConfig_t *config,
                                                           cudaLaunchAttributeID id) {
    for (unsigned i = config->numAttrs; i-- > 0;)
        if (config->attrs[i].id == id)
            return &config->attrs[i].val;
    return nullptr;
}

// The other attributes only guide a GPU's scheduler.
CUEMU_INLINE void configure(const cudaLaunchConfig_t *config) {
    configure(config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream);
    if (auto *cluster = attributeOf(config, cudaLaunchAttributeClusterDimension))
        cuemuSetCluster(cluster->clusterDim);
    if (auto *value = attributeOf(config, cudaLaunchAttributeCooperative))
        if (value->cooperative)
            cuemuMakeCooperative();
}

template <class Kernel>
CUEMU_INLINE cudaError_t clusterOccupancy(int *largest, int *active, Kernel *kernel,
                                          const cudaLaunchConfig_t *config) {
    auto *cluster = attributeOf(config, cudaLaunchAttributeClusterDimension);
    return cuemuClusterOccupancy(largest, active, (const void *)kernel,
                                 {config->blockDim.x, config->blockDim.y, config->blockDim.z},
                                 config->dynamicSmemBytes,
                                 cluster ? cluster->clusterDim : cuemuDim{});
}

} // namespace cuemu

template <class... Parameters, class... Arguments>
CUEMU_INLINE cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                            void (*kernel)(Parameters...),
                                            Arguments &&...arguments) {
    cuemu::configure(config);
    kernel(static_cast<Arguments &&>(arguments)...);
    return cuemuLaunchResult();
}

CUEMU_INLINE cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                             void **arguments) {
    cuemu::configure(config);
    return cuemu::callWithArray(kernel, arguments);
}

template <class Kernel>
CUEMU_INLINE cudaError_t cudaOccupancyMaxPotentialClusterSize(int *blocks, Kernel *kernel,
                                                              const cudaLaunchConfig_t *config) {
    int active;
    return cuemu::clusterOccupancy(blocks, &active, kernel, config);
}

template <class Kernel>
CUEMU_INLINE cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, Kernel *kernel,
                                                        const cudaLaunchConfig_t *config) {
    int largest;
    return cuemu::clusterOccupancy(&largest, clusters, kernel, config);
}

template <class T> CUEMU_INLINE cudaError_t cuemuInKernelMalloc(T **pointer, size_t bytes) {
    *pointer = static_cast<T *>(malloc(bytes));
    return *pointer ? cudaSuccess : cudaErrorMemoryAllocation;
}
CUEMU_BUILT_IN cudaError_t cuemuInKernelFree(void *pointer) {
    free(pointer);
    return cudaSuccess;
}
CUEMU_BUILT_IN cudaError_t cuemuInKernelStreamDestroy(cudaStream_t stream) {
    return cuemuInKernelUseHandle(stream);
}
CUEMU_BUILT_IN cudaError_t cuemuInKernelEventDestroy(cudaEvent_t event) {
    return cuemuInKernelUseHandle(event);
}
CUEMU_BUILT_IN cudaError_t cuemuInKernelEventRecord(cudaEvent_t event, cudaStream_t = nullptr) {
    return cuemuInKernelUseHandle(event);
}
CUEMU_BUILT_IN cudaError_t cuemuInKernelStreamWaitEvent(cudaStream_t, cudaEvent_t event,
                                                        unsigned = 0) {
    return cuemuInKernelUseHandle(event);
}

// A kernel never starts here before the one ahead of it in its stream has ended.
CUEMU_BUILT_IN void cudaGridDependencySynchronize() {}
CUEMU_BUILT_IN void cudaTriggerProgrammaticLaunchCompletion() {}

#endif
