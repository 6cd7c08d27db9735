// The CUEMU_* environment variables, read once at start-up.
#ifndef CUEMU_SUPPORT_SETTINGS_H
#define CUEMU_SUPPORT_SETTINGS_H

#include "support/base.h"

typedef struct {
    bool checks;
    bool builtFast; // Some of the program was compiled with --fast, and reports no accesses.
    bool debug;     // Under a debugger: see report/debugger.h.
    bool showProgress;
    bool printCounters;
    bool skipKernels;
    bool tolerateRaces, tolerateUnwritten;
    int devices;
    unsigned workers;
    size_t deviceBytes;
    int64_t maxSteps;
    const char *reportPath, *tracePath;
    bool addressSpaceLimited; // By ulimit -v or -d: margins and stacks are then kept small.
} Settings;

extern Settings emuSettings;

// Exits with code 2 on a value that makes no sense.
void emuReadSettings(void);

#endif
