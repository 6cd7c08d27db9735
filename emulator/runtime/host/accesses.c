// Only what lies outside every window gets here: see host/windows.c.
#include "host/accesses.h"

#include "checks/bad_address.h"
#include "checks/history.h"
#include "checks/ordering.h"
#include "checks/pitch.h"
#include "checks/shadow.h"
#include "checks/written.h"
#include "counters/totals.h"
#include "memory/migration.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/stop.h"
#include "streams/queue.h"
#include "support/settings.h"
#include "workers/worker.h"

// Copying unwritten device memory to the host is fine. Using it there is not.
typedef struct {
    uintptr_t begin;
    size_t bytes, offset;
    Buffer source; // A copy, since the buffer may be freed first.
    Pc copiedAt;
} BlankCopy;

Range emuHostWatch;
static BlankCopy blankCopies[8];
static THREAD_LOCAL AccessTrail previousRead;
static THREAD_LOCAL Access latestPeek;

void emuWatchHostRange(uintptr_t begin, size_t bytes) {
    uintptr_t end = begin + bytes;
    if (emuHostWatch.bytes) {
        end = MAX(end, emuHostWatch.begin + emuHostWatch.bytes);
        begin = MIN(begin, emuHostWatch.begin);
    }
    emuHostWatch = (Range){begin, end - begin};
}

void emuWatchBlankCopy(uintptr_t to, size_t bytes, const Buffer *from, size_t offset, Pc copiedAt) {
    memmove(blankCopies + 1, blankCopies, sizeof blankCopies - sizeof blankCopies[0]);
    blankCopies[0] = (BlankCopy){to, bytes, offset, *from, copiedAt};
    emuWatchHostRange(to, bytes);
}

static BlankCopy *blankCopyAt(uintptr_t address) {
    for (size_t i = 0; i < COUNT_OF(blankCopies) && blankCopies[i].begin; i++)
        if (address - blankCopies[i].begin < blankCopies[i].bytes)
            return &blankCopies[i];
    return NULL;
}

bool emuExcludeBlankCopies(Range *range, uintptr_t address) {
    if (blankCopyAt(address))
        return false;
    for (size_t i = 0; i < COUNT_OF(blankCopies); i++)
        if (blankCopies[i].bytes)
            emuExcludeRange(range, address, (Range){blankCopies[i].begin, blankCopies[i].bytes});
    return true;
}

static void explainBlankCopy(Diagnostic *diagnostic, uintptr_t address) {
    const BlankCopy *copy = blankCopyAt(address);
    if (copy) {
        size_t offset = copy->offset + (address - copy->begin);
        Access source = {.address = copy->source.base + offset, .bytes = 1};
        emuAppend(&diagnostic->detail, "the copy at %s brought it from %s",
                  emuPlace(emuLocate(copy->copiedAt)), emuElementInFull(&copy->source, &source));
        if (emuBlamePitchForBlank(diagnostic, &copy->source, offset))
            return;
    }
    emuAppend(&diagnostic->hint,
              "check that the kernel ran, and that its grid covers every element.");
}

static void checkBlankRead(const Buffer *buffer, const Access *access) {
    // Anything larger than a number is being copied, not used.
    if (access->writes || access->bytes > sizeof(double) ||
        !emuIsPoisoned(access->address, access->bytes))
        return;
    emuLock();
    Diagnostic *diagnostic = emuCheckBlankRead(buffer, access, previousRead);
    if (diagnostic && !buffer)
        explainBlankCopy(diagnostic, access->address);
    emuFlushDiagnostics();
    emuUnlock();
}

static void checkOwnMemory(const Access *access) {
    BlankCopy *copy = blankCopyAt(access->address);
    if (copy && access->writes && access->bytes < sizeof(uint32_t))
        copy->bytes = 0; // A byte that the host stores may happen to equal the poison.
    else if (copy)
        checkBlankRead(NULL, access);
}

static void reportDeviceMemory(const Buffer *buffer, const Access *access) {
    Diagnostic *diagnostic = emuDiagnose(NULL, KIND_DEVICE_MEMORY_ON_HOST, access->pc, 0, 0);
    if (diagnostic) {
        emuAppend(&diagnostic->title, "%s of device memory on the host", emuAccessNoun(access));
        emuAppend(&diagnostic->detail, "%s", emuElementInFull(buffer, access));
        emuAppend(&diagnostic->hint, "only kernels can use this memory. Copy it with %s.",
                  !buffer->variable ? "cudaMemcpy"
                  : access->writes  ? "cudaMemcpyToSymbol"
                                    : "cudaMemcpyFromSymbol");
    }
    if (!buffer->variable) // With a GPU this is a segmentation fault.
        emuStopProgram();
}

// Queued work is run first, so that its stamps show whether it uses this very element.
static void checkAgainstUnfinishedWork(Buffer *buffer, const Access *access) {
    bool polls = access->style != STYLE_PLAIN && !access->writes;
    bool signals = access->style != STYLE_PLAIN && access->writes;
    if (signals || (!polls && !emuSettings.checks))
        return;
    emuLock();
    closeWindows(&emuWorker.windows); // The work may run on this thread.
    emuRunQueue();
    if (polls) {
        emuNoteHostPoll();
    } else {
        emuTakeHostView(&emuHostClock);
        emuCheckRange(buffer, access);
        if (access->writes || !buffer->shadow ||
            !buffer->shadow->hasAtomics) // Else a peek, perhaps.
            emuFlushDiagnostics();
        else
            latestPeek = *access;
    }
    emuUnlock();
}

void emuExcuseHostPeek(uintptr_t address) {
    if (address && address == latestPeek.address)
        *emuIsPeek(latestPeek.pc) = true;
}

static void checkSharedWithDevice(Buffer *buffer, const Access *access) {
    size_t offset = access->address - buffer->base;
    if (emuWorkUnwaited)
        checkAgainstUnfinishedWork(buffer, access);
    if (buffer->space == SPACE_MANAGED && emuPagesMatter)
        emuTotals.pagesOnDemand +=
            emuTouchPages(buffer, offset, access->bytes, ON_HOST, access->writes);
    if (access->writes) {
        markWritten(buffer->written, offset, access->bytes);
        if (buffer->byKernel)
            emuSetBits(buffer->byKernel, offset, access->bytes, false);
    } else if (emuSettings.checks && !anyWritten(buffer, offset, access->bytes)) {
        checkBlankRead(buffer, access);
    }
}

void emuHostAccess(Access access) {
    Buffer *buffer = emuBufferAt(access.address);
    if (!buffer) {
        checkOwnMemory(&access);
    } else if (hostCanAccess(buffer) && holds(buffer, access.address, access.bytes)) {
        checkSharedWithDevice(buffer, &access);
    } else if (buffer->space != SPACE_REGISTERED) {
        emuLock();
        if (!hostCanAccess(buffer))
            reportDeviceMemory(buffer, &access);
        else if (emuSettings.checks)
            emuReportOutside(buffer, &access);
        emuFlushDiagnostics();
        emuUnlock();
    }
    if (!access.writes)
        previousRead = (AccessTrail){access.pc, access.address + access.bytes};
}
