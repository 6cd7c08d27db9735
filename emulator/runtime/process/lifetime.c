// This is the top of the layers that do the work, so the callbacks between them are joined here.
#include "process/lifetime.h"

#include "checks/shadow.h"
#include "checks/watch.h"
#include "counters/printing.h"
#include "host/accesses.h"
#include "host/habits.h"
#include "host/short_copies.h"
#include "host/timing.h"
#include "memory/migration.h"
#include "process/crash.h"
#include "process/report_file.h"
#include "report/failures.h"
#include "report/observer.h"
#include "report/progress.h"
#include "report/stop.h"
#include "streams/transfers.h"
#include "support/settings.h"
#include "trace/recording.h"
#include "workers/attempt.h"
#include "workers/worker.h"

#include <stdio.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

static pid_t process;

static void conclude(int exitCode) {
    static bool concluded;
    if (concluded)
        return;
    concluded = true;
    emuHideProgress();
    emuCutLaunchShort();
    emuFlushDiagnostics();
    emuJudgeFailures(exitCode != 0 && exitCode != EXIT_SKIPPED);
    if (exitCode == 0 && emuErrorCount)
        exitCode = 1;
    if (emuSettings.printCounters)
        emuPrintCounters();
    if (emuSettings.reportPath)
        emuWriteReport(emuSettings.reportPath, exitCode);
    if (emuObserver)
        emuObserver->programEnds(exitCode);
    fflush(NULL);
}

static void atExit(int status, void *unused) {
    (void)unused;
    if (getpid() != process) // A forked child has no device.
        return;
    emuLock();
    status &= 0xff;
    emuCheckShortCopies();
    emuCheckTimedStartUp();
    // A program that is giving up has no reason to wait or to tidy up.
    if (status == 0 && emuSettings.checks) {
        emuCheckEverythingWaitedFor();
        emuCheckLeaks();
    }
    conclude(status);
    if (status == 0 && emuErrorCount)
        _exit(1);
    emuUnlock();
}

static void forgetBuffer(Buffer *buffer) {
    emuForgetShadow(buffer);
    emuForgetWatch(buffer);
}

__attribute__((constructor(101))) void cuemuStartUp(void) {
    if (process)
        return;
    process = getpid();
    emuReadSettings();
    emuConclude = conclude;
    emuOnForget = forgetBuffer;
    emuOnBlankCopy = emuWatchBlankCopy;
    emuPagesMatter |= emuSettings.printCounters || emuSettings.reportPath || emuSettings.tracePath;
    if (emuSettings.tracePath)
        emuStartRecording(emuSettings.tracePath);
    emuCatchCrashes();
    on_exit(atExit, NULL); // Registered first, so it runs after the program's destructors.
}

void cuemuUnsupported(const char *feature) {
    emuUnsupported(runningThread(), feature);
}
