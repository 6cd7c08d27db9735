// Each allocation from a pool is a buffer of its own, so that the checks work as they do for
// cudaMalloc. A pool only keeps the accounts that its attributes report.
#include "api/allocation.h"
#include "api/graph_memory.h"
#include "api/work.h"
#include "streams/handles.h"

enum { GRANULE = 32 << 20 }; // What a pool reserves at a time.

typedef struct {
    uintptr_t address;
    uint64_t serial;
} Allocation;

typedef struct {
    int device;
    size_t limit; // Or 0.
    uint64_t attributes[cudaMemPoolAttrUsedMemHigh + 1];
    LIST(Allocation) allocations;
} Pool;

static cudaMemPool_t defaultPools[MAX_DEVICES], chosenPools[MAX_DEVICES];

static cudaMemPool_t newPool(int device, size_t limit) {
    Pool pool = {.device = device, .limit = limit};
    for (int reuse = 1; reuse < cudaMemPoolAttrReleaseThreshold; reuse++)
        pool.attributes[reuse] = 1;
    return emuNewHandle(HANDLE_POOL, emuCopyOf(&pool, sizeof pool), device);
}

static cudaMemPool_t defaultPool(int device) {
    if (!emuObjectOf(HANDLE_POOL, defaultPools[device]))
        defaultPools[device] = newPool(device, 0);
    return defaultPools[device];
}

static cudaMemPool_t currentPool(int device) {
    return emuObjectOf(HANDLE_POOL, chosenPools[device]) ? chosenPools[device]
                                                         : defaultPool(device);
}

static void trim(Pool *pool, uint64_t keep) {
    uint64_t *reserved = &pool->attributes[cudaMemPoolAttrReservedMemCurrent];
    if (keep < *reserved)
        *reserved = roundUp(MAX(keep, pool->attributes[cudaMemPoolAttrUsedMemCurrent]), GRANULE);
}

// Forgets what has been freed. Once the host has waited, the surplus goes back to the device.
static void updateAccounts(Pool *pool) {
    size_t used = 0, live = 0;
    for (size_t i = 0; i < pool->allocations.count; i++) {
        Allocation allocation = pool->allocations.items[i];
        const Buffer *buffer = mappedBufferAt(allocation.address);
        if (buffer && buffer->serial == allocation.serial && !buffer->freed &&
            !buffer->freeQueued) {
            pool->allocations.items[live++] = allocation;
            used += buffer->bytes;
        }
    }
    pool->allocations.count = live;
    pool->attributes[cudaMemPoolAttrUsedMemCurrent] = used;
    if (!emuWorkUnwaited)
        trim(pool, pool->attributes[cudaMemPoolAttrReleaseThreshold]);
}

static cudaError_t findPool(cudaMemPool_t handle, Pool **pool) {
    *pool = emuObjectOf(HANDLE_POOL, handle);
    REQUIRE(*pool, "the pool was never created, or has been destroyed");
    updateAccounts(*pool);
    return cudaSuccess;
}

static void raiseTo(uint64_t *value, uint64_t least) {
    *value = MAX(*value, least);
}

static cudaError_t allocateFrom(cudaMemPool_t handle, void **pointer, size_t bytes,
                                Stream *stream) {
    Pool *pool;
    TRY(findPool(handle, &pool));
    if (stream->capture) // A graph's memory is in no pool's accounts.
        return emuCaptureAllocation(stream, pool->device, pointer, bytes);
    uint64_t *attributes = pool->attributes, used = attributes[cudaMemPoolAttrUsedMemCurrent];
    if (pool->limit && bytes > roundUp(pool->limit, GRANULE) - used)
        return FAIL(cudaErrorMemoryAllocation, NULL, "the pool's maxSize is %zu", pool->limit);
    TRY(emuAllocateInStream(stream, pool->device, pointer, bytes));
    const Buffer *buffer = mappedBufferAt((uintptr_t)*pointer);
    if (buffer)
        APPEND(pool->allocations, (Allocation){buffer->base, buffer->serial});
    raiseTo(&attributes[cudaMemPoolAttrUsedMemHigh], used + bytes);
    raiseTo(&attributes[cudaMemPoolAttrReservedMemCurrent], roundUp(used + bytes, GRANULE));
    raiseTo(&attributes[cudaMemPoolAttrReservedMemHigh], roundUp(used + bytes, GRANULE));
    return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t handle) {
    ENTER_DEVICE();
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    return allocateFrom(currentPool(stream->device), pointer, bytes, stream);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t handle) {
    ENTER_DEVICE();
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    return allocateFrom(pool, pointer, bytes, stream);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t handle) {
    ENTER_DEVICE();
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    if (!pointer)
        return cudaSuccess;
    return stream->capture ? emuCaptureFree(stream, pointer) : emuFreeInStream(stream, pointer);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    ENTER_DEVICE();
    REQUIRE_POINTER(pool);
    TRY(emuCheckDeviceNumber(device));
    *pool = defaultPool(device);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    ENTER_DEVICE();
    REQUIRE_POINTER(pool);
    TRY(emuCheckDeviceNumber(device));
    *pool = currentPool(device);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle) {
    ENTER_DEVICE();
    Pool *pool;
    TRY(emuCheckDeviceNumber(device));
    TRY(findPool(handle, &pool));
    REQUIRE(pool->device == device, "the pool belongs to device %d", pool->device);
    chosenPools[device] = handle;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
    ENTER_DEVICE();
    REQUIRE_POINTER(pool);
    REQUIRE_POINTER(properties);
    REQUIRE(properties->allocType == cudaMemAllocationTypePinned && properties->location.type,
            "set allocType to cudaMemAllocationTypePinned, and the location");
    if (properties->location.type != cudaMemLocationTypeDevice)
        cuemuUnsupported("pools of host memory");
    TRY(emuCheckDeviceNumber(properties->location.id));
    *pool = newPool(properties->location.id, properties->maxSize);
    return cudaSuccess;
}

// What was allocated from it stays valid.
cudaError_t cudaMemPoolDestroy(cudaMemPool_t handle) {
    ENTER_DEVICE();
    Pool *pool;
    TRY(findPool(handle, &pool));
    REQUIRE(handle != defaultPools[pool->device], "a device's default pool cannot be destroyed");
    emuCloseHandle(handle);
    free(pool->allocations.items);
    free(pool);
    return cudaSuccess;
}

static cudaError_t checkAttribute(cudaMemPoolAttr attribute, const void *value) {
    REQUIRE_POINTER(value);
    REQUIRE(attribute >= 1 && attribute <= cudaMemPoolAttrUsedMemHigh,
            "%d is not an attribute of a pool", attribute);
    return cudaSuccess;
}

static size_t bytesOf(cudaMemPoolAttr attribute) {
    return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void *value) {
    ENTER_DEVICE();
    Pool *pool;
    TRY(findPool(handle, &pool));
    TRY(checkAttribute(attribute, value));
    uint64_t given = 0;
    memcpy(&given, value, bytesOf(attribute));
    if (attribute > cudaMemPoolAttrReleaseThreshold) {
        REQUIRE(!given && (attribute == cudaMemPoolAttrReservedMemHigh ||
                           attribute == cudaMemPoolAttrUsedMemHigh),
                "a pool's counts cannot be set, but for resetting a high mark with 0");
        given = pool->attributes[attribute - 1]; // The current value.
    }
    pool->attributes[attribute] = given;
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void *value) {
    ENTER_DEVICE();
    Pool *pool;
    TRY(findPool(handle, &pool));
    TRY(checkAttribute(attribute, value));
    memcpy(value, &pool->attributes[attribute], bytesOf(attribute));
    return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t handle, size_t bytesToKeep) {
    ENTER_DEVICE();
    Pool *pool;
    TRY(findPool(handle, &pool));
    trim(pool, bytesToKeep);
    return cudaSuccess;
}
