// Prefetches and advice. They change no value, only what the migration model counts.
#include "api/call.h"
#include "api/copies.h"
#include "api/work.h"
#include "memory/migration.h"
#include "model/device.h"
#include "report/phrases.h"

static cudaError_t checkManaged(const Buffer *buffer, const void *pointer, size_t bytes) {
    REQUIRE(buffer && buffer->space == SPACE_MANAGED && !buffer->freed,
            "the pointer is not to memory from cudaMallocManaged");
    REQUIRE(bytes && holds(buffer, (uintptr_t)pointer, bytes),
            "a range of %zu bytes does not fit in %s", bytes, emuBufferInFull(buffer));
    return cudaSuccess;
}

static cudaError_t checkLocation(cudaMemLocation location) {
    REQUIRE(location.type >= cudaMemLocationTypeDevice &&
                location.type <= cudaMemLocationTypeHostNumaCurrent,
            "the location's type is neither a device nor the host");
    return location.type == cudaMemLocationTypeDevice ? emuCheckDeviceNumber(location.id)
                                                      : cudaSuccess;
}

static int processorAt(cudaMemLocation location) {
    return location.type == cudaMemLocationTypeDevice ? location.id : ON_HOST;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t handle) {
    ENTER_DEVICE();
    REQUIRE(flags == 0, "the flags must be 0");
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    TRY(checkLocation(location));
    TRY(checkManaged(mappedBufferAt((uintptr_t)pointer), pointer, bytes));
    emuIssue(stream, &(Operation){.kind = OP_PREFETCH,
                                  .to = flatRegion(pointer, bytes),
                                  .value = processorAt(location)});
    return cudaSuccess;
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
    ENTER_DEVICE();
    REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            "%d is not a piece of advice", advice);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
        TRY(checkLocation(location));
    Buffer *buffer = mappedBufferAt((uintptr_t)pointer);
    TRY(checkManaged(buffer, pointer, bytes));
    emuAdvisePages(buffer, (uintptr_t)pointer - buffer->base, bytes, advice, processorAt(location));
    return cudaSuccess;
}

// Attaching matters only to devices that cannot share managed memory with a running host.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void *pointer, size_t bytes,
                                     unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                flags == cudaMemAttachSingle,
            "0x%x is not a way to attach memory", flags);
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    return checkManaged(mappedBufferAt((uintptr_t)pointer), pointer, MAX(bytes, 1));
}
