// None of these changes a result on the emulator, but each would on a GPU, or would waste its
// memory.
#include "host/habits.h"

#include "model/device.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "streams/queue.h"

void emuCheckEverythingWaitedFor(void) {
    const LaunchNote *launch = emuUnwaitedLaunch();
    if (!launch)
        return;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_LAUNCH_NEVER_WAITED, launch->pc, 0);
    emuAppend(&diagnostic->title, "the program ended without waiting for kernel %s",
              launch->kernel);
    emuAppend(&diagnostic->detail,
              "a launch returns at once, so the kernel's output and results are lost");
    emuAppend(&diagnostic->hint, "call cudaDeviceSynchronize() after the launch.");
}

static bool isLeaked(const Buffer *buffer) {
    // After a fault nothing can be freed.
    return !buffer->variable && !buffer->freeQueued && buffer->space != SPACE_REGISTERED &&
           !emuDevices[buffer->device].fault;
}

void emuCheckLeaks(void) {
    const Buffer *buffer = emuLiveBuffers;
    while (buffer && buffer->next)
        buffer = buffer->next;
    for (; buffer; buffer = buffer->previous) {
        Diagnostic *diagnostic =
            isLeaked(buffer) ? emuDiagnosticAt(NULL, KIND_LEAK, buffer->allocatedAt, 0) : NULL;
        if (!diagnostic)
            continue;
        diagnostic->severity = SEVERITY_WARNING;
        if (diagnostic->rank++ > 0) {
            diagnostic->detail.length = 0;
            emuAppend(&diagnostic->detail, "this line leaked %d buffers", diagnostic->rank);
            continue;
        }
        emuAppend(&diagnostic->title, "%s (%zu byte%s) was never freed", emuBufferName(buffer),
                  buffer->bytes, plural(buffer->bytes));
        emuAppend(&diagnostic->hint, "call %s when it is no longer needed.",
                  buffer->fromKernel ? "free in a kernel"
                  : buffer->isArray  ? "cudaFreeArray"
                  : isPinned(buffer) ? "cudaFreeHost"
                                     : "cudaFree");
    }
}
