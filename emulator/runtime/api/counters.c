// cuemuCountersStart and cuemuCountersStop. This file is linked only into programs that call them,
// which tells the runtime at start-up that it must follow managed pages.
#include "counters/totals.h"
#include "host/windows.h"
#include "memory/migration.h"
#include "streams/queue.h"

static cuemuCounters atStart;

__attribute__((constructor(101))) static void followPages(void) {
    emuPagesMatter = true;
}

void cuemuCountersStart(void) {
    emuLock();
    emuCloseHostWindows();
    emuWaitForAllDevices();
    emuProgramIsCounting = true;
    atStart = emuTotals;
    emuUnlock();
}

cuemuCounters cuemuCountersStop(void) {
    emuLock();
    emuCloseHostWindows();
    emuWaitForAllDevices();
    emuProgramIsCounting = false;
    cuemuCounters counted;
#define SUBTRACT(name, noun) counted.name = emuTotals.name - atStart.name;
    CUEMU_COUNTERS(SUBTRACT)
#undef SUBTRACT
    emuUnlock();
    return counted;
}
