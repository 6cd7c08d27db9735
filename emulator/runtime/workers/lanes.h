// Passes the processor from thread to thread within a block. A thread that waits switches straight
// to the next one, so a barrier costs one switch for each thread and no scheduler runs in between.
#ifndef CUEMU_WORKERS_LANES_H
#define CUEMU_WORKERS_LANES_H

#include "workers/worker.h"

// Runs each warp of the block until its lanes have ended, yielded, or wait for a thread that cannot
// come yet.
void emuRunWarps(Block *block);

// The rest of waitIn, for when no lane of the warp is ready.
uint64_t emuSwitchBeyondReady(Context *from);

ALWAYS_INLINE uint64_t switchToReady(Warp *warp, Context *from) {
    Thread *next = &warp->threads[firstLane(warp->ready)];
    warp->ready &= warp->ready - 1;
    emuWorker.running.thread = next;
    emuWorker.running.position = next->position;
    return emuSwitchContext(from, &next->context, next->answer);
}

// Adds the running thread to one of its warp's sets, and runs others until it is made ready.
// Returns its answer. A caller that returns that at once saves the processor a wrong guess.
ALWAYS_INLINE uint64_t waitIn(Warp *warp, Lanes *set, Pc pc) {
    Thread *thread = emuWorker.running.thread;
    thread->waitsAt = pc;
    *set |= laneBit(threadNumber(&emuWorker.running));
    if (UNLIKELY(!warp->ready))
        return emuSwitchBeyondReady(&thread->context);
    return switchToReady(warp, &thread->context);
}

// The thread goes on when the block's other threads have had a turn.
void emuYield(Pc pc);
void emuPause(Pc pc); // See counters/replay.h.

#endif
