// The emulator sees clocks being read, not which two readings are subtracted. It takes them in
// pairs.
#include "host/timing.h"

#include "report/diagnostic.h"
#include "streams/queue.h"

static struct {
    const char *call;
    Pc pc;
    bool clockWasRunning;
    uint64_t stoppedByRead; // The read that ended a stretch with it and a launch; 0 if none did.
    Location stoppedAt;
} startUp;
static THREAD_LOCAL uint64_t reads;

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
    Diagnostic *diagnostic = emuWarn(NULL, KIND_CLOCK_WITHOUT_WAIT, launch->pc);
    if (!diagnostic)
        return;
    // It is filed under the launch, so that each launch is warned of once.
    diagnostic->shownAt = whereClockIsRead(diagnostic->where);
    emuAppend(&diagnostic->title, "the clock was read while kernel %s was still pending",
              launch->kernel);
    emuAppend(&diagnostic->detail,
              "the launch at %s returns at once, so this times the launch and not the kernel",
              emuPlace(diagnostic->where));
    emuAppend(&diagnostic->hint,
              "call cudaDeviceSynchronize() before reading the clock, or time with events.");
    emuFlushDiagnostics();
}

// A read that is left over may have been a seed, and then the pairs are others.
void emuCheckTimedStartUp(void) {
    bool isSure = startUp.stoppedByRead && reads % 2 == 0;
    Diagnostic *diagnostic = isSure ? emuWarn(NULL, KIND_TIMED_START_UP, startUp.pc) : NULL;
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "the timed stretch holds the program's first CUDA call");
    emuAppend(
        &diagnostic->detail,
        "%s starts CUDA, which on a GPU takes far longer than most kernels; the clock is read "
        "again at %s",
        startUp.call, emuPlace(startUp.stoppedAt));
    emuAppend(&diagnostic->hint,
              "run the work once before you start the clock, and time a second run.");
    emuFlushDiagnostics();
}

// `pc` is the call that gives the time, or else the work that a clock was read after.
static void noteEmulatedTime(Pc pc, bool byClock) {
    static bool noted;
    if (noted)
        return;
    noted = true;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_EMULATED_TIME, pc, 0);
    diagnostic->severity = SEVERITY_NOTE;
    if (byClock)
        diagnostic->shownAt = whereClockIsRead(emuLocate(pc));
    emuAppend(&diagnostic->title, "this time is the emulator's, and not a GPU's");
    emuAppend(&diagnostic->detail, "the kernel that is faster on a GPU is often slower here");
    emuAppend(
        &diagnostic->hint,
        "compare kernels by their modelled cost: `primer run --counters`, or CUEMU_COUNTERS=1.");
    emuFlushDiagnostics();
}

void emuNoteEmulatedTime(Pc pc) {
    noteEmulatedTime(pc, false);
}

void emuNoteDeviceUsed(const char *call, Pc pc) {
    if (startUp.call)
        return;
    startUp.call = call;
    startUp.pc = pc;
    startUp.clockWasRunning = reads % 2 == 1;
}

void emuCheckClockRead(void) {
    // Only a clock that was started before the work can be timing it.
    static THREAD_LOCAL uint64_t issuedAtLastRead;
    uint64_t startedAt = issuedAtLastRead;
    issuedAtLastRead = emuOperationsIssued;
    bool isFirst = reads++ == 0, holdsStartUp = startUp.clockWasRunning;
    startUp.clockWasRunning = false;
    if (isFirst || startedAt == emuOperationsIssued)
        return;
    emuLock();
    const LaunchNote *pending = emuUnwaitedLaunch();
    bool holdsLaunch = emuLatestLaunch.serial > startedAt;
    if (holdsLaunch && reads == startUp.stoppedByRead + 1) // That read started a stretch instead.
        startUp.stoppedByRead = 0;
    if (emuSettings.checks && pending && pending->serial > startedAt) {
        warnOfClock(pending);
    } else if (holdsStartUp && holdsLaunch) {
        startUp.stoppedByRead = reads;
        startUp.stoppedAt = whereClockIsRead(emuLocate(startUp.pc));
    }
    if (emuLatestWork.serial > startedAt)
        noteEmulatedTime(emuLatestWork.pc, true);
    emuUnlock();
}
