// malloc and new. In a kernel they give device memory; on the host their sizes are noted.
#include "host/sizes.h"
#include "model/device.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/stop.h"
#include "workers/worker.h"

static void *allocateInKernel(size_t bytes, Pc pc) {
    emuWorker.running.control->getInOrder();
    int number = emuWorker.running.launch->device;
    Device *device = &emuDevices[number];
    device->hasUsed[cudaLimitMallocHeapSize] = true;
    // The heap keeps its own records too, so it cannot give all that it has.
    if (bytes >= emuDeviceLimit(number, cudaLimitMallocHeapSize) - device->heapBytesUsed)
        return NULL;
    Buffer *buffer = emuCreateBuffer((Buffer){.space = SPACE_DEVICE,
                                              .bytes = bytes,
                                              .device = number,
                                              .allocatedAt = pc,
                                              .fromKernel = true});
    device->heapBytesUsed += buffer ? bytes : 0;
    return buffer ? (void *)buffer->base : NULL;
}

static void freeInKernel(void *pointer, Pc pc) {
    const Running *by = &emuWorker.running;
    by->control->getInOrder();
    Buffer *buffer = mappedBufferAt((uintptr_t)pointer);
    if (buffer && buffer->fromKernel && !buffer->freed && buffer->base == (uintptr_t)pointer) {
        emuDevices[buffer->device].heapBytesUsed -= buffer->bytes;
        emuFreeBuffer(buffer, pc);
        return;
    }
    Diagnostic *diagnostic = pointer ? emuDiagnose(by, KIND_USE_AFTER_FREE, pc, 0, 0) : NULL;
    if (diagnostic) {
        emuAppend(&diagnostic->title, "bad free %s", emuInThread(by));
        emuAppend(&diagnostic->hint,
                  "a kernel may free only what a kernel allocated, and only once.");
    }
}

// Returns whether the pointer is left for the C library to free.
static bool prepareFree(void *pointer, Pc pc) {
    if (emuWorker.mode != MODE_HOST) {
        freeInKernel(pointer, pc);
        return false;
    }
    const Buffer *buffer = mappedBufferAt((uintptr_t)pointer);
    if (buffer) {
        emuLock();
        Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_DEVICE_MEMORY_ON_HOST, pc, 0);
        emuAppend(&diagnostic->title, "free or delete of memory that CUDA allocated");
        emuAppend(&diagnostic->detail, "%s", emuBufferInFull(buffer));
        emuAppend(&diagnostic->hint, "use %s.", isPinned(buffer) ? "cudaFreeHost" : "cudaFree");
        emuStopProgram();
    }
    emuNoteHostFree(pointer);
    return true;
}

static void *noted(void *pointer, size_t bytes) {
    if (pointer)
        emuNoteHostAllocation(pointer, bytes);
    return pointer;
}

void *__wrap_calloc(size_t count, size_t size) {
    return noted(calloc(count, size), count * size);
}

void *__wrap_realloc(void *pointer, size_t bytes) {
    emuNoteHostFree(pointer);
    return noted(realloc(pointer, bytes), bytes);
}

#define ALLOCATOR(name)                                                                            \
    void *__real_##name(size_t bytes);                                                             \
    void *__wrap_##name(size_t bytes) {                                                            \
        return emuWorker.mode == MODE_HOST ? noted(__real_##name(bytes), bytes)                    \
                                           : allocateInKernel(bytes, CALLER());                    \
    }

// A sized delete passes its size as well, which the plain one does not need.
#define DEALLOCATOR(name, plain)                                                                   \
    void __real_##plain(void *pointer);                                                            \
    void __wrap_##name(void *pointer) {                                                            \
        if (prepareFree(pointer, CALLER()))                                                        \
            __real_##plain(pointer);                                                               \
    }

ALLOCATOR(malloc)
ALLOCATOR(_Znwm) // new
ALLOCATOR(_Znam) // new[]
DEALLOCATOR(free, free)
DEALLOCATOR(_ZdlPv, _ZdlPv)
DEALLOCATOR(_ZdlPvm, _ZdlPv)
DEALLOCATOR(_ZdaPv, _ZdaPv)
DEALLOCATOR(_ZdaPvm, _ZdaPv)
