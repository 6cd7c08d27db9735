// None of these changes a result on the emulator, but each would on a GPU, or would waste its
// memory.
#include "host/habits.h"

#include "model/device.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "streams/queue.h"
#include "support/settings.h"

// Most programs wrap the clock in a function, whose line would tell nothing. The line to name is
// the call that follows the launch in its file.
static Location whereClockIsRead(Location launch) {
    Location chain[8];
    size_t count = emuCallChain(chain, COUNT_OF(chain));
    for (size_t i = 0; launch.file && i < count; i++)
        if (strcmp(chain[i].file, launch.file) == 0 && chain[i].line >= launch.line)
            return chain[i];
    return count ? chain[count - 1] : launch;
}

static void warnOfClock(const LaunchNote *launch) {
    Diagnostic *diagnostic = emuDiagnose(NULL, KIND_CLOCK_WITHOUT_WAIT, launch->pc, 0, 0);
    if (!diagnostic)
        return;
    // It is filed under the launch, so that each launch is warned of once.
    diagnostic->shownAt = whereClockIsRead(diagnostic->where);
    diagnostic->severity = SEVERITY_WARNING;
    emuAppend(&diagnostic->title, "the clock was read while kernel %s was still pending",
              launch->kernel);
    emuAppend(&diagnostic->detail,
              "the launch at %s returns at once, so this times the launch and not the kernel",
              emuPlace(diagnostic->where));
    emuAppend(&diagnostic->hint,
              "call cudaDeviceSynchronize() before reading the clock, or time with events.");
    emuFlushDiagnostics();
}

void emuCheckClockRead(void) {
    // Only a clock that was started before the launch can be timing it.
    static THREAD_LOCAL uint64_t issuedAtLastRead = UINT64_MAX;
    uint64_t startedAt = issuedAtLastRead;
    issuedAtLastRead = emuOperationsIssued;
    if (!emuWorkUnwaited || !emuSettings.checks)
        return;
    emuLock();
    const LaunchNote *launch = emuUnwaitedLaunch();
    if (launch && launch->serial > startedAt)
        warnOfClock(launch);
    emuUnlock();
}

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
                  : isPinned(buffer) ? "cudaFreeHost"
                                     : "cudaFree");
    }
}
