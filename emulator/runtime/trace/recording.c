// Chooses the launches to keep, and writes the file. Each record is flushed as it is made, so a
// program that is killed leaves all its finished launches behind.
#include "trace/recording.h"

#include "report/observer.h"
#include "support/json.h"
#include "trace/log.h"
#include "trace/records.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { TRACE_VERSION = 1 };
enum { ALWAYS_KEPT = 100, MOST_LAUNCHES = 200, MOST_DIAGNOSTICS = 50 };

static FILE *out;
static pid_t process;
static uint64_t launches, launchesKept, diagnostics;
static const Launch *running;
static bool foundMistake;

static Text startRecord(const char *kind) {
    Text record = {0};
    emuJsonOpen(&record, NULL, '{');
    emuJsonString(&record, "record", kind, SIZE_MAX);
    return record;
}

static void emit(Text *record) {
    emuJsonClose(record, '}');
    if (getpid() == process) { // A forked child shares the file.
        fprintf(out, "%s\n", textOf(record));
        fflush(out);
    }
    emuClearText(record);
}

// After the first launches: a kernel's 1st, 2nd, 4th, 8th and so on, and any with a new mistake.
static bool isWorthKeeping(const Launch *launch) {
    unsigned long long ofKernel = launch->kernel->counters.launches;
    return foundMistake || launches <= ALWAYS_KEPT ||
           (launchesKept < MOST_LAUNCHES && (ofKernel & (ofKernel - 1)) == 0);
}

static void launchBegins(const Launch *launch) {
    launches++;
    running = launch;
    foundMistake = false;
    emuOpenLog(launch);
}

static void endLaunch(const Launch *launch, bool finished) {
    if (isWorthKeeping(launch)) {
        launchesKept++;
        Text record = startRecord("launch");
        emuAppendLaunch(&record, launch, launches, finished);
        emit(&record);
    }
    emuCloseLog();
    running = NULL;
}

static void launchEnds(const Launch *launch, bool finished) {
    foundMistake |= !finished && launchesKept < MOST_LAUNCHES; // Its message comes later.
    endLaunch(launch, finished);
}

static void diagnosticPrinted(const Diagnostic *diagnostic) {
    if (++diagnostics > MOST_DIAGNOSTICS)
        return;
    foundMistake = true;
    Text record = startRecord("diagnostic");
    emuAppendDiagnostic(&record, diagnostic, running ? launches : 0);
    emit(&record);
}

static void programEnds(int exitCode) {
    if (running) {
        foundMistake = true;
        endLaunch(running, false);
    }
    Text record = startRecord("end");
    emuJsonNumber(&record, "exitCode", exitCode);
    emuJsonNumber(&record, "launches", (long long)launches);
    emuJsonNumber(&record, "diagnostics", (long long)diagnostics);
    emit(&record);
}

void emuStartRecording(const char *path) {
    static const Observer recorder = {.launchBegins = launchBegins,
                                      .launchEnds = launchEnds,
                                      .access = emuLogAccess,
                                      .request = emuLogRequest,
                                      .mistake = emuLogMistake,
                                      .programEnds = programEnds};
    out = fopen(path, "we");
    if (!out) {
        fprintf(stderr, "cuemu: error: cannot write CUEMU_TRACE to %s: %s\n", path,
                strerror(errno));
        _exit(2);
    }
    unsetenv("CUEMU_TRACE"); // Or a program that this one starts would replace the file.
    process = getpid();
    emuObserver = &recorder;
    emuOnDiagnostic = diagnosticPrinted;
    Text record = startRecord("cuemu-trace");
    emuJsonNumber(&record, "version", TRACE_VERSION);
    emit(&record);
}
