// Work for the device waits in one queue, and runs in the order it was issued when something waits
// for it. That order is one that a GPU may choose too. What a GPU guarantees is kept apart, in
// vector clocks, and the checks go by those.
#ifndef CUEMU_STREAMS_QUEUE_H
#define CUEMU_STREAMS_QUEUE_H

#include "model/operation.h"

extern uint64_t emuOperationsIssued;
extern Clock emuHostClock;   // What the host has waited for.
extern bool emuWorkUnwaited; // Whether that is less than what was issued.

// Takes an operation with its serial and clock set, and owns its closure from now on.
void emuEnqueue(const Operation *operation);

// Runs everything queued. The host does not learn of it.
void emuRunQueue(void);

// Whether an operation is in progress, such as a host function.
bool emuQueueIsRunning(void);
extern THREAD_LOCAL bool emuInHostFunction;

// Runs what the clock covers, and orders the host after it.
void emuWaitFor(const Clock *clock);
void emuWaitForAllDevices(void);

// A copy from pageable memory has left the host when its call returns, but may not have arrived.
void emuStage(const Clock *clock);

// The host reads a flag or takes a lock, and so may learn that a host function in a stream has run.
extern bool emuHostFunctionRan;
void emuLearnOfHostFunctions(void);

static inline void noteHostLooksForSignal(void) {
    if (UNLIKELY(emuHostFunctionRan))
        emuLearnOfHostFunctions();
}

// cudaStreamQuery and cudaEventQuery: work is unfinished the first time that it is asked about.
bool emuPoll(const Clock *clock);

typedef struct {
    uint64_t serial;
    const char *kernel;
    Pc pc;
} LaunchNote;

extern LaunchNote emuLatestLaunch, emuLatestWork; // The second may be a copy or a library call.

// The latest launch that the host has not waited for, or null.
const LaunchNote *emuUnwaitedLaunch(void);

#endif
