// Some of what a kernel reads lies in host memory here, where a GPU would have it in constant or
// parameter memory. This file tells that from a host pointer that was passed by mistake.
#include "workers/access.h"

#include "checks/bad_address.h"
#include "memory/migration.h"
#include "model/device.h"
#include "report/observer.h"
#include "support/settings.h"
#include "symbols/image.h"
#include "workers/cluster.h"

_Alignas(CACHE_LINE) unsigned char cuemuParameters[CUEMU_MAX_PARAMETER_BYTES];

// The linker provides these if any variable lies in the section.
extern const char __start_cuemu_refs[] __attribute__((weak)),
    __stop_cuemu_refs[] __attribute__((weak));

static Range rangeOf(const void *begin, const void *end) {
    return (Range){(uintptr_t)begin, (uintptr_t)end - (uintptr_t)begin};
}

static bool within(Range range, uintptr_t address) {
    return address - range.begin < range.bytes;
}

// Device variables are C++ references here, and using one loads a pointer from host memory.
static bool isVariableReference(const Access *access) {
    if (access->bytes != sizeof(void *) || !emuIsHostVariable(access->address))
        return false;
    uintptr_t target = *(const uintptr_t *)access->address;
    const Buffer *buffer = mappedBufferAt(target);
    return buffer && buffer->variable && buffer->base == target;
}

static Range withoutArguments(Range range, const Access *access) {
    const Launch *launch = access->by->launch;
    const uintptr_t *words = launch->closure;
    for (size_t i = 0; i < launch->closureBytes / sizeof *words; i++) {
        if (words[i] == access->address)
            return (Range){0};
        emuExcludeRange(&range, access->address, (Range){words[i], 1});
    }
    return range;
}

// The host memory around the address that the kernel may use in this way; empty if there is none.
static Range kernelsOwn(const Access *access) {
    uintptr_t address = access->address;
    Range threadLocals = rangeOf(emuThreadLocals().at, emuThreadLocals().end);
    if (within(threadLocals, address)) // Its coordinates, and its references to shared memory.
        return withoutArguments(threadLocals, access);
    if (access->writes)
        return (Range){0};
    const Launch *launch = access->by->launch;
    const Range ranges[] = {{(uintptr_t)cuemuParameters, sizeof cuemuParameters},
                            {(uintptr_t)launch->closure, launch->closureBytes},
                            rangeOf(__start_cuemu_refs, __stop_cuemu_refs)};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (within(ranges[i], address))
            return ranges[i];
    if (isVariableReference(access))
        return (Range){address, access->bytes};
    if (emuIsReadOnly(address))
        return withoutArguments((Range){address / PAGE_BYTES * PAGE_BYTES, PAGE_BYTES}, access);
    return (Range){0};
}

static void examineHostMemory(const Access *access, Window *window) {
    Range range = kernelsOwn(access);
    if (range.bytes == 0)
        emuFaultOnAddress(access);
    if (window)
        emuScreenOpenWindow(&emuWorker.screen, window, access, range);
}

static bool isOnUnreachableDevice(const Buffer *buffer, int device) {
    return buffer->space == SPACE_DEVICE && !buffer->variable && buffer->device != device &&
           !emuDevices[device].reaches[buffer->device];
}

static void migrate(Buffer *buffer, const Access *access) {
    size_t moved = emuTouchPages(buffer, access->address - buffer->base, access->bytes,
                                 access->by->launch->device, access->writes);
    if (moved && emuWorker.counting)
        emuCountersAt(&emuWorker.replay, access->pc)->pagesOnDemand += moved;
    else
        emuWorker.pagesOnDemand += moved;
}

Buffer *emuExamineAccess(const Access *access, Window *window) {
    Buffer *buffer = emuBufferAt(access->address);
    if (!buffer) {
        examineHostMemory(access, window);
        return NULL;
    }
    if (buffer->owner && buffer->owner != &emuWorker.shared) { // Another block's shared memory.
        access->by->control->getInOrder();
        emuNoteRemoteAccess(buffer, access);
    } else if (emuWorker.counting) {
        emuRecordAccess(&emuWorker.replay, access, buffer->space);
    }
    if (emuObserver)
        emuObserver->access(buffer, access);

    if (!holds(buffer, access->address, access->bytes)) {
        if (emuSettings.checks)
            emuReportOutside(buffer, access);
        return NULL;
    }
    if (isOnUnreachableDevice(buffer, access->by->launch->device) ||
        (access->writes && buffer->space == SPACE_CONSTANT))
        emuFaultOnBuffer(buffer, access);
    if (buffer->space == SPACE_MANAGED && emuPagesMatter && emuWorker.mode != MODE_SCREENED)
        migrate(buffer, access);
    return buffer;
}

void emuDeviceAccess(const Access *access) {
    deviceAccess(*access, NULL);
}
