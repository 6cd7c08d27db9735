// A thread starts on the stack of the one before it, unless that one is waiting. So a kernel with
// no barrier is a plain loop over its threads.
#include "workers/lanes.h"

#include "workers/collectives.h"

static void resumeLanes(const Warp *warp) {
    if (UNLIKELY(!tickLanes(&emuWorker.screen.ticks, warp->firstThread)) &&
        emuWorker.mode == MODE_SCREENED)
        abandonRun(&emuWorker.running);
}

ALWAYS_INLINE Warp *enterWarp(Warp *warp) {
    emuWorker.running.warp = warp;
    warp->ready |= warp->yielded;
    warp->yielded = 0;
    tickWarpEntered(&emuWorker.screen.ticks);
    resumeLanes(warp);
    return warp;
}

// The running warp or the next that has a lane to run; null if there is none.
static Warp *findWork(void) {
    const Running *by = &emuWorker.running;
    Warp *warp = by->warp;
    while (!(warp->ready | warp->unstarted)) {
        if (UNLIKELY(warp->paused)) {
            warp->ready = emuMakeRoomInTraces(&emuWorker.replay, by, warp->paused);
            warp->paused &= ~warp->ready;
            resumeLanes(warp);
        } else if (UNLIKELY(warp->inStep)) {
            warp->ready = warp->inStep;
            warp->inStep = 0;
        } else if (warp->atCollective && emuCompleteCollectives(warp)) {
            resumeLanes(warp);
        } else {
            if (emuWorker.counting)
                emuReplayTraces(&emuWorker.replay, by);
            if (warp + 1 == by->block->warps + by->block->warpCount)
                return NULL;
            warp = enterWarp(warp + 1);
        }
    }
    return warp;
}

// The running warp has no lane left to start. Returns only if a later warp has.
static NOINLINE void leaveStack(void) {
    Stack *stack = emuWorker.running.thread->stack;
    Warp *warp = emuWorker.running.warp;
    emuWorker.watchdog.signalled = true;
    warp = warp->ready ? warp : findWork();
    if (warp && !warp->ready)
        return;
    returnStack(&emuWorker.stacks, stack);
    if (warp)
        switchToReady(warp, &emuWorker.discarded);
    else
        emuSwitchContext(&emuWorker.discarded, &emuWorker.scheduler, 0);
}

// Leaving the stack resumes another thread, which often ends at once. The processor then expects it
// to return to the latest call, so one call serves both to start a thread and to leave.
static void startLanes(void) {
    Running *running = &emuWorker.running;
    void (*runThread)(void) = running->launch->runThread;
    Stack *stack = emuWorker.freshStack;
    Warp *warp = running->warp;
    Thread *thread = NULL;
    for (Lanes lane = 0;;) {
        // Nearly always the next lane, which the processor can guess without waiting for a load.
        if (LIKELY(warp->unstarted & (lane <<= 1))) {
            thread++;
        } else {
            warp = running->warp;
            lane = warp->unstarted & -warp->unstarted;
            thread = lane ? &warp->threads[firstLane(lane)] : NULL;
        }
        void (*next)(void) = leaveStack;
        if (LIKELY(thread)) {
            warp->unstarted ^= lane;
            running->thread = thread;
            running->position = thread->position;
            thread->stack = stack;
            next = runThread;
        }
        __asm__("" : "+r"(next)); // Or the compiler would make two calls of it.
        next();
        warp->live ^= lane;
    }
}

uint64_t emuSwitchBeyondReady(Context *from) {
    Warp *warp = emuWorker.running.warp;
    warp = warp->unstarted ? warp : findWork();
    if (!warp)
        return emuSwitchContext(from, &emuWorker.scheduler, 0);
    if (warp->ready)
        return switchToReady(warp, from);
    Stack *stack = emuWorker.freshStack = takeStack(&emuWorker.stacks);
    return emuStartContext(from, (char *)stack->base, stack->bytes, startLanes);
}

void emuRunWarps(Block *block) {
    enterWarp(block->warps);
    emuSwitchBeyondReady(&emuWorker.scheduler);
}

void emuYield(Pc pc) {
    Warp *warp = emuWorker.running.warp;
    waitIn(warp, &warp->yielded, pc);
}

void emuPause(Pc pc) {
    Warp *warp = emuWorker.running.warp;
    waitIn(warp, &warp->paused, pc);
}
