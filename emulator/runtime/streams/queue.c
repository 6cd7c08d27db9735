// Work runs as late as it can. By then the queue holds all that the program issued in the meantime,
// which tells whether a launch could overlap any other operation.
#include "streams/queue.h"

#include "checks/history.h"
#include "counters/totals.h"
#include "memory/migration.h"
#include "memory/variables.h"
#include "model/device.h"
#include "report/diagnostic.h"
#include "report/output.h"
#include "report/progress.h"
#include "report/stop.h"
#include "streams/events.h"
#include "streams/handles.h"
#include "streams/tasks.h"
#include "streams/transfers.h"
#include "workers/launch.h"

// A GPU's queue is finite too: a launch waits when it is full.
enum { QUEUE_LENGTH = 1024 };

uint64_t emuOperationsIssued;
Clock emuHostClock;
THREAD_LOCAL bool emuInHostFunction;
LaunchNote emuLatestLaunch, emuLatestWork;
bool emuWorkUnwaited, emuHostFunctionRan;

static Operation *queue[QUEUE_LENGTH];
static size_t first, length;
static bool running; // A host function may call back into the runtime.
static Clock issued, polled;
static Clock outOfReach;    // What the host can no longer disturb: emuHostClock, and staged copies.
static Clock hostFunctions; // Of those that have run.
static LaunchNote latestLaunch[CLOCK_SLOTS];

// When the latest operation would have ended, had each begun as early as it could.
static double timeline;

static void prefetch(const Operation *operation) {
    Buffer *buffer = emuBufferAt(operation->to.address);
    if (buffer && holds(buffer, operation->to.address, operation->to.width))
        emuTotals.pagesPrefetched += emuPrefetchPages(buffer, operation->to.address - buffer->base,
                                                      operation->to.width, operation->value);
}

static void stampEvent(const Operation *operation) {
    timeline = MAX(timeline, operation->issuedAt);
    Event *event = emuObjectOf(HANDLE_EVENT, operation->event);
    if (event)
        event->seconds = timeline;
}

static void perform(const Operation *operation) {
    switch (operation->kind) {
    case OP_LAUNCH:
        emuRunLaunch(&operation->launch);
        break;
    case OP_COPY:
    case OP_SET:
    case OP_ALLOCATE:
    case OP_FREE:
        emuRunTransfer(operation);
        break;
    case OP_TASK:
        emuRunTask(operation);
        break;
    case OP_PREFETCH:
        prefetch(operation);
        break;
    case OP_RECORD:
        stampEvent(operation);
        break;
    case OP_WAIT:
        break;
    case OP_HOST_FUNCTION:
        emuFlushDeviceOutput();
        emuInHostFunction = true;
        if (operation->callback)
            operation->callback(operation->callbackStream, cudaSuccess, operation->userData);
        else
            operation->function(operation->userData);
        emuInHostFunction = false;
        break;
    }
}

// Whether all that comes later, issued or not, is certain to wait for the operation that has left
// the queue. `awaited` is what the host will have waited for before it goes on.
static bool precedesAllOthers(const Operation *operation, const Clock *awaited) {
    size_t remembered = 0;
    for (size_t i = 0; i < length && remembered < REMEMBERED_OPERATIONS; i++) {
        const Operation *later = queue[(first + i) % QUEUE_LENGTH];
        if (later->kind != OP_RECORD && later->clock.serials[operation->slot] < operation->serial)
            return false;
        remembered += isRemembered(later);
    }
    return remembered == REMEMBERED_OPERATIONS ||
           awaited->serials[operation->slot] >= operation->serial;
}

static void runFirst(const Clock *awaited) {
    Operation *operation = queue[first];
    first = (first + 1) % QUEUE_LENGTH;
    length--;
    if (!emuDevices[operation->device].fault) {
        double startedAt = emuSeconds();
        running = true;
        emuSelectVariables(operation->device);
        emuBeginOperation(operation);
        operation->launch.isAlone = operation->kind == OP_LAUNCH && emuFollowsAllOthers() &&
                                    precedesAllOthers(operation, awaited);
        perform(operation);
        emuEndOperation();
        emuFlushDiagnostics();
        running = false;
        timeline += emuSeconds() - startedAt;
    }
    free(operation->launch.closure);
    free(operation);
}

static void runUpTo(uint64_t serial, const Clock *awaited) {
    if (running || !length || queue[first]->serial > serial)
        return;
    size_t launches = 0;
    for (size_t i = 0; i < length && queue[(first + i) % QUEUE_LENGTH]->serial <= serial; i++)
        launches += queue[(first + i) % QUEUE_LENGTH]->kind == OP_LAUNCH;
    emuBeginWaiting(launches);
    while (length && queue[first]->serial <= serial)
        runFirst(awaited);
    emuEndWaiting();
}

bool emuQueueIsRunning(void) {
    return running;
}

void emuRunQueue(void) {
    runUpTo(UINT64_MAX, &emuHostClock);
}

void emuEnqueue(const Operation *operation) {
    if (running)
        emuUnsupported(NULL, "CUDA calls from a host function in a stream; nor does a GPU");
    if (length == QUEUE_LENGTH)
        runUpTo(queue[first]->serial, &emuHostClock);
    Operation *copy = emuAllocate(sizeof *copy);
    *copy = *operation;
    copy->launch.device = copy->device;
    queue[(first + length++) % QUEUE_LENGTH] = copy;
    issued.serials[copy->slot] = copy->serial;
    emuWorkUnwaited = true;
    if (copy->kind == OP_LAUNCH)
        emuLatestLaunch = latestLaunch[copy->slot] =
            (LaunchNote){copy->serial, copy->launch.kernel->source->name, copy->pc};
    if (isRemembered(copy) && copy->kind != OP_ALLOCATE)
        emuLatestWork = (LaunchNote){copy->serial, copy->call, copy->pc};
    // The host may wait for it by means that the emulator cannot see, such as a condition variable.
    if (copy->kind == OP_HOST_FUNCTION) {
        emuRunQueue();
        joinClocks(&hostFunctions, &operation->clock);
        emuHostFunctionRan = true;
    }
}

static void putOutOfReach(const Clock *clock) {
    joinClocks(&outOfReach, clock);
    emuWorkUnwaited = !clockCovers(&outOfReach, &issued);
}

void emuWaitFor(const Clock *clock) {
    if (running)
        return;
    uint64_t latest = 0;
    for (int slot = 0; slot < CLOCK_SLOTS; slot++)
        latest = MAX(latest, clock->serials[slot]);
    runUpTo(latest, clock);
    joinClocks(&emuHostClock, clock);
    putOutOfReach(clock);
    emuForgetHostView();
    emuFlushDeviceOutput();
    for (Device *device = emuDevices; device < emuDevices + MAX_DEVICES; device++)
        device->faultSeen = device->fault != cudaSuccess;
}

void emuStage(const Clock *clock) {
    emuRunQueue();
    emuForgetHostView();
    putOutOfReach(clock);
}

void emuLearnOfHostFunctions(void) {
    if (!emuTryLock()) // Whoever holds it may be running a host function that waits for this
                       // thread.
        return;
    if (!running) {
        emuHostFunctionRan = false;
        emuWaitFor(&hostFunctions);
    }
    emuUnlock();
}

void emuWaitForAllDevices(void) {
    emuWaitFor(&issued);
}

bool emuPoll(const Clock *clock) {
    joinClocks(&polled, &emuHostClock);
    bool finished = clockCovers(&polled, clock);
    joinClocks(&polled, clock);
    if (finished)
        emuWaitFor(clock);
    return finished;
}

const LaunchNote *emuUnwaitedLaunch(void) {
    const LaunchNote *latest = NULL;
    for (int slot = 0; slot < CLOCK_SLOTS; slot++) {
        const LaunchNote *launch = &latestLaunch[slot];
        if (launch->serial > emuHostClock.serials[slot] &&
            (!latest || launch->serial > latest->serial))
            latest = launch;
    }
    return latest;
}
