// Allocating and freeing memory of every kind.
#include "api/allocation.h"

#include "api/copies.h"
#include "api/work.h"
#include "checks/written.h"
#include "host/accesses.h"
#include "model/device.h"
#include "report/diagnostic.h"
#include "report/phrases.h"

#include <unistd.h>

enum { PITCH_ALIGNMENT = 512 };

// Poisoning touches every page, so a larger managed buffer counts as written instead.
#define LARGEST_POISONED ((size_t)256 << 20)

typedef struct {
    const char *name, *elementName;
    size_t elementBytes;
} Label;

static THREAD_LOCAL Label nextLabel;

void cuemuNameNextAllocation(const char *name, const char *elementName, size_t elementBytes) {
    nextLabel.name = name ? name : nextLabel.name;
    nextLabel.elementName = elementName ? elementName : nextLabel.elementName;
    nextLabel.elementBytes = elementBytes ? elementBytes : nextLabel.elementBytes;
}

static void applyLabel(Buffer *buffer) {
    if (buffer) {
        buffer->name = nextLabel.name;
        buffer->elementName = nextLabel.elementName;
        buffer->elementBytes = nextLabel.elementBytes;
    }
    nextLabel = (Label){0};
}

static size_t freeDeviceBytes(void) {
    return emuSettings.deviceBytes -
           MIN(emuDeviceBytesUsed[emuCurrentDevice], emuSettings.deviceBytes);
}

static cudaError_t allocate(void **pointer, Space space, size_t bytes) {
    REQUIRE_POINTER(pointer);
    if (space == SPACE_DEVICE && bytes > freeDeviceBytes())
        emuRunQueue(); // It may hold a cudaFreeAsync.
    size_t available = space == SPACE_DEVICE
                           ? freeDeviceBytes()
                           : (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    Buffer *buffer = bytes && bytes <= available
                         ? emuCreateBuffer((Buffer){.space = space,
                                                    .bytes = bytes,
                                                    .device = emuCurrentDevice,
                                                    .allocatedAt = emuCall.pc})
                         : NULL;
    applyLabel(buffer);
    if (hostAccessMatters((uintptr_t)pointer)) // It may be a member of a managed struct.
        emuHostAccess(
            (Access){NULL, (uintptr_t)pointer, sizeof *pointer, emuCall.pc, true, STYLE_PLAIN});
    *pointer = buffer ? (void *)buffer->base : NULL;
    if (bytes > available)
        return FAIL(cudaErrorMemoryAllocation,
                    "check the size: a negative int becomes a huge size_t. CUEMU_MEMORY_MB sets "
                    "the device's memory.",
                    "it asked for %zu bytes, and %zu are free", bytes, available);
    if (bytes && !buffer)
        return FAIL(cudaErrorMemoryAllocation, "use a smaller size.",
                    "this machine has no room for %zu bytes", bytes);

    if (buffer && space == SPACE_MANAGED && emuSettings.checks) {
        if (bytes <= LARGEST_POISONED)
            emuPoison(buffer->base, bytes);
        else
            emuSetBits(buffer->written, 0, bytes, true);
    }
    return cudaSuccess;
}

cudaError_t emuAllocateOn(int device, void **pointer, size_t bytes) {
    int current = emuCurrentDevice;
    emuCurrentDevice = device;
    cudaError_t error = allocate(pointer, SPACE_DEVICE, bytes);
    emuCurrentDevice = current;
    return error;
}

static cudaError_t allocateNow(void **pointer, Space space, size_t bytes) {
    TRY(emuCheckUnsafeCall());
    return allocate(pointer, space, bytes);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    ENTER_DEVICE();
    return allocateNow(pointer, SPACE_DEVICE, bytes);
}

static cudaError_t allocateRows(void **pointer, size_t *pitch, size_t widthBytes, size_t height) {
    REQUIRE_POINTER(pitch);
    *pitch = roundUp(widthBytes, PITCH_ALIGNMENT);
    size_t bytes;
    bool overflows = *pitch < widthBytes || __builtin_mul_overflow(*pitch, height, &bytes);
    TRY(allocateNow(pointer, SPACE_DEVICE, overflows ? SIZE_MAX : bytes));
    if (height > 1 && widthBytes < *pitch)
        emuBufferAt((uintptr_t)*pointer)->pitched = (Pitched){.pitch = *pitch, .width = widthBytes};
    return cudaSuccess;
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t widthBytes, size_t height) {
    ENTER_DEVICE();
    return allocateRows(pointer, pitch, widthBytes, height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
    ENTER_DEVICE();
    REQUIRE_POINTER(pointer);
    size_t rows;
    if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
        rows = SIZE_MAX;
    *pointer = (cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return allocateRows(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
            "the flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    return allocateNow(pointer, SPACE_MANAGED, bytes);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    ENTER_DEVICE();
    return allocateNow(pointer, SPACE_PINNED, bytes);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags < 2 * cudaHostAllocWriteCombined, "0x%x is not a set of cudaHostAlloc flags",
            flags);
    return allocateNow(pointer, SPACE_PINNED, bytes);
}

cudaError_t emuAllocateInStream(Stream *stream, int device, void **pointer, size_t bytes) {
    TRY(emuAllocateOn(device, pointer, bytes));
    if (bytes)
        emuIssue(stream, &(Operation){.kind = OP_ALLOCATE, .to = flatRegion(*pointer, bytes)});
    return cudaSuccess;
}

static cudaError_t checkFreeable(const void *pointer, const Buffer *buffer, bool pinned) {
    if (!buffer || buffer->space == SPACE_REGISTERED)
        return FAIL(cudaErrorInvalidValue,
                    "memory from malloc goes to free, and from new to delete.",
                    "the pointer did not come from %s", pinned ? "cudaMallocHost" : "cudaMalloc");
    if (buffer->freed || buffer->freeQueued)
        return FAIL(cudaErrorInvalidValue,
                    "free it once. If a destructor frees it, so does that of every copy, such as a "
                    "kernel's argument.",
                    "%s was already freed at %s", emuBufferName(buffer),
                    emuPlace(emuLocate(buffer->freedAt)));
    REQUIRE(!buffer->variable && !buffer->fromKernel, "%s was not allocated by the host",
            emuBufferName(buffer));
    REQUIRE(buffer->base == (uintptr_t)pointer, "the pointer is not the start of %s",
            emuBufferInFull(buffer));
    if (isPinned(buffer) != pinned)
        return FAIL(cudaErrorInvalidValue, pinned ? "use cudaFree." : "use cudaFreeHost.",
                    "%s is %s memory", emuBufferName(buffer), pinned ? "device" : "pinned host");
    return cudaSuccess;
}

// Freeing waits for the device, which may still be using the memory.
static cudaError_t freeNow(void *pointer, bool pinned) {
    if (!pointer)
        return cudaSuccess;
    Buffer *buffer = emuBufferAt((uintptr_t)pointer);
    TRY(checkFreeable(pointer, buffer, pinned));
    TRY(emuWaitBeforeFreeing(buffer->device));
    emuRunQueue();                               // Another device may use it too.
    TRY(checkFreeable(pointer, buffer, pinned)); // A graph may have just freed it.
    emuFreeBuffer(buffer, emuCall.pc);
    return cudaSuccess;
}

cudaError_t cudaFree(void *pointer) {
    ENTER_DEVICE();
    return freeNow(pointer, false);
}

cudaError_t cudaFreeHost(void *pointer) {
    ENTER_DEVICE();
    return freeNow(pointer, true);
}

cudaError_t emuFreeInStream(Stream *stream, void *pointer) {
    Buffer *buffer = emuBufferAt((uintptr_t)pointer);
    TRY(checkFreeable(pointer, buffer, false));
    buffer->freeQueued = true;
    buffer->freedAt = emuCall.pc;
    emuIssue(stream, &(Operation){.kind = OP_FREE, .to.address = buffer->base});
    return cudaSuccess;
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags < 16, "0x%x is not a set of cudaHostRegister flags", flags);
    uintptr_t base = (uintptr_t)pointer;
    REQUIRE(pointer && bytes && !mappedBufferAt(base), "it needs a range of ordinary host memory");
    if (emuRegisteredOverlap(base, bytes))
        return FAIL(cudaErrorHostMemoryAlreadyRegistered, NULL,
                    "part of the range is already registered");
    Buffer *buffer = emuRegisterHostBuffer(base, bytes, emuCall.pc);
    applyLabel(buffer);
    if (!buffer)
        return FAIL(cudaErrorMemoryAllocation, NULL, "%zu bytes are too many to pin", bytes);
    emuWatchHostRange(base, bytes);
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer) {
    ENTER_DEVICE();
    Buffer *buffer = emuRegisteredOverlap((uintptr_t)pointer, 1);
    if (!buffer || buffer->base != (uintptr_t)pointer)
        return FAIL(cudaErrorHostMemoryNotRegistered, NULL,
                    "the pointer was not given to cudaHostRegister");
    TRY(emuWaitBeforeFreeing(emuCurrentDevice));
    emuFreeBuffer(buffer, emuCall.pc);
    return cudaSuccess;
}

static const Buffer *bufferHolding(const void *pointer) {
    const Buffer *buffer = emuBufferAt((uintptr_t)pointer);
    return buffer && holds(buffer, (uintptr_t)pointer, 1) ? buffer : NULL;
}

cudaError_t cudaHostGetDevicePointer(void **devicePointer, void *hostPointer, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE_POINTER(devicePointer);
    REQUIRE(flags == 0, "the flags must be 0");
    const Buffer *buffer = bufferHolding(hostPointer);
    REQUIRE(buffer && hostCanAccess(buffer),
            "the memory is not from cudaHostAlloc or cudaHostRegister");
    *devicePointer = hostPointer;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    ENTER_DEVICE();
    REQUIRE_POINTER(attributes);
    const Buffer *buffer = bufferHolding(pointer);
    *attributes = (cudaPointerAttributes){
        .type = !buffer                 ? cudaMemoryTypeUnregistered
                : isPinned(buffer)      ? cudaMemoryTypeHost
                : hostCanAccess(buffer) ? cudaMemoryTypeManaged
                                        : cudaMemoryTypeDevice,
        .device = buffer ? buffer->device : cudaInvalidDeviceId,
        .devicePointer = buffer ? (void *)pointer : NULL,
        .hostPointer = !buffer || hostCanAccess(buffer) ? (void *)pointer : NULL,
    };
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
    ENTER_DEVICE();
    if (freeBytes)
        *freeBytes = freeDeviceBytes();
    if (totalBytes)
        *totalBytes = emuSettings.deviceBytes;
    return cudaSuccess;
}
