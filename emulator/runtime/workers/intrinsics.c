// The small things that a kernel asks of the runtime, each of which only has to find its worker.
#include "checks/locals.h"
#include "model/device.h"
#include "report/failures.h"
#include "report/phrases.h"
#include "workers/worker.h"

static bool isChecking(void) {
    return emuWorker.mode == MODE_SCREENED || emuWorker.mode == MODE_EXACT;
}

int cuemuBranch(int taken, const char *work) {
    emuRecordBranch(&emuWorker.replay, &emuWorker.running, taken, work, CALLER());
    return taken;
}

void *cuemuEnterLocalArray(cuemuLocalArray *record, const cuemuVariable *variable, void *array) {
    if (!isChecking())
        return array;
    *record = (cuemuLocalArray){variable, array, NULL};
    emuAddLocalArray(&emuWorker.running, record);
    emuWorker.hasLocalArrays = true;
    return array;
}

void cuemuLeaveLocalArray(cuemuLocalArray *record) {
    if (isChecking())
        emuRemoveLocalArray(&emuWorker.running, record);
}

void cuemuReadUnset(const char *name) {
    if (isChecking())
        emuReportUnset(&emuWorker.running, name, CALLER());
    tellDebugger();
}

void cuemuTrap(void) {
    const Running *by = runningThread();
    if (!by)
        abort();
    Diagnostic *failure = emuHoldFailure(by, KIND_TRAP, CALLER());
    if (!failure->title.length)
        emuAppend(&failure->title, "__trap() %s", emuInThread(by));
    faultKernel(by, cudaErrorLaunchFailure, failure);
}

unsigned cuemuSmId(void) {
    const Running *by = &emuWorker.running;
    return (unsigned)(by->block->index % (unsigned)emuMultiprocessors(by->launch->device));
}

unsigned cuemuSmCount(void) {
    return (unsigned)emuMultiprocessors(emuWorker.running.launch->device);
}

// A thread that keeps reading the clock is waiting for time to pass, so time speeds up for it.
long long cuemuClock(void) {
    static long long cycles;
    static unsigned reader, reads;
    if (runningThread())
        emuWorker.running.control->getInOrder();
    reads = reader == threadNumber(&emuWorker.running) ? reads + 1 : 0;
    reader = threadNumber(&emuWorker.running);
    return cycles += 16LL << MIN(reads / 4, 20);
}

void cuemuSleep(unsigned nanoseconds) {
    (void)nanoseconds; // Sleeping from zero to twice as long is allowed.
}
