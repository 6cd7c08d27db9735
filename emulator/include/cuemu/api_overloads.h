// The C++ forms of runtime calls: typed pointers, symbols by name, and older signatures.
#ifndef CUEMU_API_OVERLOADS_H
#define CUEMU_API_OVERLOADS_H

#include "../cuda_runtime_api.h"
#include "keywords.h"
#include "nvcc_mark.h"

namespace cuemu {

template <class T> CUEMU_INLINE void **untyped(T **pointer) {
    return (void **)pointer;
}

template <class T> CUEMU_INLINE const void *symbolAddress(const T &symbol) {
    return (const void *)__builtin_addressof(symbol);
}

CUEMU_INLINE cudaMemLocation locationOf(int device) {
    if (device == cudaCpuDeviceId)
        return {cudaMemLocationTypeHost, 0};
    return {cudaMemLocationTypeDevice, device};
}

} // namespace cuemu

// ---- Allocation ----

template <class T> CUEMU_INLINE cudaError_t cudaMalloc(T **pointer, size_t bytes) {
    return cudaMalloc(cuemu::untyped(pointer), bytes);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    return cudaMallocPitch(cuemu::untyped(pointer), pitch, width, height);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMallocManaged(T **pointer, size_t bytes,
                                           unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged(cuemu::untyped(pointer), bytes, flags);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync(cuemu::untyped(pointer), bytes, stream);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                                 cudaStream_t stream) {
    return cudaMallocFromPoolAsync(cuemu::untyped(pointer), bytes, pool, stream);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool,
                                         cudaStream_t stream) {
    return cudaMallocFromPoolAsync(cuemu::untyped(pointer), bytes, pool, stream);
}

template <class T>
CUEMU_INLINE cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned flags) {
    return cudaHostAlloc(cuemu::untyped(pointer), bytes, flags);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0) {
    if (flags != 0)
        return cudaHostAlloc(cuemu::untyped(pointer), bytes, flags);
    cudaError_t (*plain)(void **, size_t) = cudaMallocHost;
    return plain(cuemu::untyped(pointer), bytes);
}

template <class T>
CUEMU_INLINE cudaError_t cudaHostGetDevicePointer(T **device, void *host, unsigned flags) {
    return cudaHostGetDevicePointer(cuemu::untyped(device), host, flags);
}

// ---- Symbols ----

template <class T>
CUEMU_INLINE cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes,
                                            size_t offset = 0,
                                            cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol(cuemu::symbolAddress(symbol), from, bytes, offset, kind);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes,
                                              size_t offset = 0,
                                              cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, cuemu::symbolAddress(symbol), bytes, offset, kind);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes,
                                                 size_t offset = 0,
                                                 cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                 cudaStream_t stream = nullptr) {
    return cudaMemcpyToSymbolAsync(cuemu::symbolAddress(symbol), from, bytes, offset, kind, stream);
}

template <class T>
CUEMU_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes,
                                                   size_t offset = 0,
                                                   cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                   cudaStream_t stream = nullptr) {
    return cudaMemcpyFromSymbolAsync(to, cuemu::symbolAddress(symbol), bytes, offset, kind, stream);
}

template <class T> CUEMU_INLINE cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
    return cudaGetSymbolAddress(pointer, cuemu::symbolAddress(symbol));
}

template <class T> CUEMU_INLINE cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) {
    return cudaGetSymbolSize(bytes, cuemu::symbolAddress(symbol));
}

// ---- The signatures of CUDA 12 and earlier ----

template <int unused = 0>
CUEMU_INLINE cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device,
                                              cudaStream_t stream = nullptr) {
    CUEMU_REJECTED_BY_NVCC(unused);
    return cudaMemPrefetchAsync(pointer, bytes, cuemu::locationOf(device), 0, stream);
}

template <int unused = 0>
CUEMU_INLINE cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                                       int device) {
    CUEMU_REJECTED_BY_NVCC(unused);
    return cudaMemAdvise(pointer, bytes, advice, cuemu::locationOf(device));
}

CUEMU_INLINE cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                              cudaGraphNode_t * /*errorNode*/, char * /*log*/,
                                              size_t /*logBytes*/) {
    return cudaGraphInstantiateWithFlags(executable, graph, 0);
}

template <int unused = 0>
CUEMU_INLINE cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                  const cudaGraphNode_t *to, size_t count) {
    CUEMU_REJECTED_BY_NVCC(unused);
    return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}

template <int unused = 0>
CUEMU_INLINE cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                           cudaGraphNode_t *to, size_t *count) {
    CUEMU_REJECTED_BY_NVCC(unused);
    return cudaGraphGetEdges(graph, from, to, nullptr, count);
}

CUEMU_INLINE cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                             cudaGraphNode_t *errorNode,
                                             cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, nullptr, nullptr};
    cudaError_t error = cudaGraphExecUpdate(executable, graph, &info);
    if (errorNode)
        *errorNode = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}

CUEMU_INLINE cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

// ---- Kernels ----

template <class Kernel>
CUEMU_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *kernel) {
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class Kernel>
CUEMU_INLINE cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute attribute,
                                              int value) {
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class Kernel>
CUEMU_INLINE cudaError_t cudaFuncSetCacheConfig(Kernel *kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}

template <class Kernel>
CUEMU_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel kernel,
                                                                       int blockSize,
                                                                       size_t sharedBytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                         sharedBytes);
}

// The largest block size that keeps the most threads resident, and the grid that fills the device.
template <class SharedBytesOfBlock, class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize,
                                                           Kernel kernel,
                                                           SharedBytesOfBlock sharedBytesOf,
                                                           int blockSizeLimit = 0) {
    int device = 0, multiprocessors = 0;
    cudaFuncAttributes attributes = {};
    cudaError_t error = cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    if (error == cudaSuccess)
        error = cudaFuncGetAttributes(&attributes, kernel);
    if (blockSizeLimit <= 0 || blockSizeLimit > attributes.maxThreadsPerBlock)
        blockSizeLimit = attributes.maxThreadsPerBlock;

    *minGridSize = *blockSize = 0;
    for (int size = blockSizeLimit; size > 0 && error == cudaSuccess; size = (size - 1) / 32 * 32) {
        int blocks = 0;
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size,
                                                              sharedBytesOf(size));
        if (blocks * multiprocessors * size > *minGridSize * *blockSize) {
            *minGridSize = blocks * multiprocessors;
            *blockSize = size;
        }
    }
    return error;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, Kernel kernel,
                                               size_t sharedBytes = 0, int blockSizeLimit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        minGridSize, blockSize, kernel, [=](int) { return sharedBytes; }, blockSizeLimit);
}

#endif
