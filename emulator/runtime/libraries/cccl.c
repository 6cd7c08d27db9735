// Thrust and CUB are headers, so their kernels and allocations lie many calls below any line of the
// user's. These find that line while the call is still in progress, for the messages that come
// later.
#include "api/call.h"
#include "cuemu/library_calls.h"
#include "memory/buffer.h"
#include "report/diagnostic.h"
#include "symbols/location.h"

typedef struct {
    const void *body;
    Pc calledAt;
    cuemuKernel *kernel;
} CallSite;

cuemuKernel *cuemuKernelForCaller(const char *name, const void *body) {
    static LIST(CallSite) sites;
    emuLock();
    CallSite site = {body, emuUserCaller(), NULL};
    for (size_t i = 0; !site.kernel && i < sites.count; i++)
        if (sites.items[i].body == body && sites.items[i].calledAt == site.calledAt)
            site.kernel = sites.items[i].kernel;
    if (!site.kernel) {
        Location where = emuLocate(site.calledAt);
        site.kernel = emuAllocate(sizeof *site.kernel);
        *site.kernel =
            (cuemuKernel){.name = name, .file = where.path ? where.path : name, .line = where.line};
        APPEND(sites, site);
    }
    emuAttributeLaunch(site.calledAt);
    emuUnlock();
    return site.kernel;
}

void cuemuAllocatedForCaller(const void *memory) {
    emuLock();
    Buffer *buffer = emuBufferAt((uintptr_t)memory);
    if (buffer)
        buffer->allocatedAt = emuUserCaller();
    emuUnlock();
}

// Only a note, since nothing shows whether the program goes on to check the call's result.
void cuemuScratchTooSmall(const char *name, size_t given, size_t needed) {
    emuLock();
    Diagnostic *diagnostic = emuDiagnose(NULL, KIND_FAILED_CALL, emuUserCaller(), 0, 0);
    if (diagnostic) {
        diagnostic->severity = SEVERITY_NOTE;
        emuAppend(&diagnostic->title, "%s did nothing, and returned cudaErrorInvalidValue", name);
        emuAppend(&diagnostic->detail, "it needs %zu bytes of temporary storage, and was given %zu",
                  needed, given);
        emuAppend(&diagnostic->hint,
                  "make the same call with a null pointer first, and allocate what it asks for. "
                  "Each call has its own need, and a GPU's is not the emulator's.");
    }
    emuUnlock();
}
