// It counts steps rather than seconds, so that the verdict is the same on every machine. Each pass
// of a loop costs a number of steps that the rewriter has estimated. CUEMU_MAX_STEPS limits the
// steps between two signs of progress: a thread that ends, a store to new memory, or a loop that
// draws nearer to its limit.
//
// Following loops is slow, so it is done only in the last eighth of the budget. An inner loop nears
// its limit again and again within an endless one, so a loop that was ever seen to start over does
// not count. If such a loop is long, the verdict waits until it has started over a dozen times: by
// then a finite loop around it has shown itself.
#include "workers/watchdog.h"

#include "checks/ordering.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/progress.h"
#include "report/stop.h"
#include "support/settings.h"
#include "workers/lanes.h"
#include "workers/turns.h"

enum { STEPS_PER_SLICE = 4096, SLICES_PER_LOOK_UP = 8, POLLS_PER_TURN = 8, STEPS_PER_POLL = 64 };
enum { LOOPS_FOLLOWED = 32, RESTARTS_AWAITED = 12 };

// Months of counting, as after a 64-bit counter has gone below 0.
static const double OUT_OF_REACH = 1e15;

struct LoopNotes {
    uint64_t block;
    unsigned count;
    struct Loop {
        Pc pc;
        double distance;
        bool startsOver;
        uint64_t stretch; // In which it was last seen. The rest is of that stretch.
        int64_t nearingSince;
        unsigned restarts;
    } loops[LOOPS_FOLLOWED];
};

static int64_t eighth(void) {
    return emuSettings.maxSteps / 8;
}

static int64_t sliceSteps(void) {
    return MIN(STEPS_PER_SLICE, emuSettings.maxSteps / 64);
}

static bool isFollowingLoops(void) {
    return emuWorker.watchdog.spent > 7 * eighth();
}

static void grantSteps(void) {
    emuWorker.stepsLeft = emuWorker.watchdog.granted = isFollowingLoops() ? 0 : sliceSteps();
}

void emuNoteProgress(void) {
    Watchdog *watchdog = &emuWorker.watchdog;
    watchdog->spent = watchdog->checkedAt = watchdog->barrierAt = watchdog->poll.at = 0;
    watchdog->limit = emuSettings.maxSteps;
    watchdog->stretch++;
    grantSteps();
}

void emuLookUp(void) {
    if (UNLIKELY(emuWorkersStopped()))
        emuLeaveLaunch();
    if (UNLIKELY(emuWorker.watchdog.deadline) && emuSeconds() > emuWorker.watchdog.deadline)
        abandonRun(&emuWorker.running);
    const Launch *launch = emuWorker.running.launch;
    if (emuSettings.showProgress && emuWorker.leads)
        emuShowProgress(launch->kernel->source->name, volumeOf(launch->grid), emuShareDone());
}

static _Noreturn void stopEndlessKernel(Pc pc) {
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_ENDLESS_KERNEL, pc, 0);
    emuAppend(&diagnostic->title, "this loop seems never to end %s", emuInThread(by));
    emuAppend(&diagnostic->detail,
              "the block was stopped after %lld steps with no sign of progress",
              (long long)emuSettings.maxSteps);
    emuAppend(&diagnostic->hint, "check that the loop's condition can become false. If it is just "
                                 "long, raise CUEMU_MAX_STEPS.");
    emuStopProgram();
}

static _Noreturn void stopDeadlock(uintptr_t address, Pc pc) {
    const Running *by = &emuWorker.running;
    uint64_t notStarted = volumeOf(by->gridDim) - emuWorker.chunk->next;
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_DEADLOCK, pc, 0);
    emuAppend(&diagnostic->title, "deadlock %s", emuInThread(by));
    const Buffer *buffer = emuBufferAt(address);
    emuAppend(
        &diagnostic->detail, "it waits for a change to %s, and no thread that can run makes one",
        buffer ? emuElementInFull(buffer, &(Access){.by = by, .address = address}) : "memory");
    if (notStarted)
        emuAppend(&diagnostic->hint,
                  "%llu blocks cannot start until others end, so blocks must not wait for each "
                  "other. Use two kernels.",
                  (unsigned long long)notStarted);
    else
        emuAppend(&diagnostic->hint, "check that some thread sets the flag or releases the lock.");
    emuStopProgram();
}

static bool someThreadHasEnded(Block *block) {
    unsigned live = 0, before = block->liveThen;
    for (unsigned i = 0; i < block->warpCount; i++)
        live += countLanes(block->warps[i].live);
    block->liveThen = live;
    return live != before;
}

// `polled` is the address that the thread is polling, or 0 if it is just going round a loop.
static void judge(Pc pc, uintptr_t polled) {
    const Watchdog *watchdog = &emuWorker.watchdog;
    // Memory is finite, so a kernel that keeps filling more of it is getting somewhere.
    if (emuWorker.mode == MODE_EXACT && emuOrder.filledNewMemory) {
        emuOrder.filledNewMemory = false;
        emuNoteProgress();
    } else if (polled) {
        stopDeadlock(polled, pc);
    } else if (!watchdog->poll.at || watchdog->spent - watchdog->poll.at > sliceSteps()) {
        stopEndlessKernel(pc);
    }
}

static void endSlice(Pc pc, uintptr_t polled) {
    Watchdog *watchdog = &emuWorker.watchdog;
    watchdog->spent += watchdog->granted - emuWorker.stepsLeft;
    grantSteps();
    if (watchdog->spent - watchdog->checkedAt >= sliceSteps() * SLICES_PER_LOOK_UP) {
        watchdog->checkedAt = watchdog->spent;
        emuLookUp();
        if (emuWorker.mode == MODE_EXACT && !isFollowingLoops())
            emuOrder.filledNewMemory = false;
        if (someThreadHasEnded(emuWorker.running.block))
            emuNoteProgress();
    }
    int64_t sinceBarrier = watchdog->spent - watchdog->barrierAt;
    if (watchdog->spent > watchdog->limit) {
        judge(pc, polled);
    } else if (sinceBarrier > eighth() && sinceBarrier < 2 * eighth()) {
        // It may be waiting for another thread of its block, on a plain variable.
        watchdog->signalled = true;
        emuYield(pc);
    }
}

int cuemuStepsSpent(void) {
    if (emuWorker.mode == MODE_HOST) {
        emuWorker.stepsLeft = INT64_MAX;
        return false;
    }
    endSlice(CALLER(), 0);
    return isFollowingLoops();
}

int cuemuSpend(int steps) {
    return (emuWorker.stepsLeft -= steps) < 0;
}

// Null if the running thread has too many.
static struct Loop *loopAt(Pc pc) {
    ThreadExtras *extras = extrasOf(&emuWorker.running);
    struct LoopNotes *notes = extras->loops =
        extras->loops ? extras->loops : emuAllocate(sizeof *notes);
    notes->count = notes->block == emuWorker.running.block->serial ? notes->count : 0;
    notes->block = emuWorker.running.block->serial;
    for (unsigned i = 0; i < notes->count; i++)
        if (notes->loops[i].pc == pc)
            return &notes->loops[i];
    if (notes->count == LOOPS_FOLLOWED)
        return NULL;
    notes->loops[notes->count] = (struct Loop){.pc = pc};
    return &notes->loops[notes->count++];
}

void cuemuNoteLoop(double distance) {
    Watchdog *watchdog = &emuWorker.watchdog;
    struct Loop *loop = loopAt(CALLER());
    if (!loop || distance > OUT_OF_REACH)
        return;
    bool known = loop->stretch != 0, justSeen = loop->stretch == watchdog->stretch;
    bool nearer = known && distance < loop->distance, further = known && distance > loop->distance;
    loop->startsOver |= further;
    loop->restarts = justSeen ? loop->restarts + further : 0;
    loop->nearingSince = justSeen && !further ? loop->nearingSince : watchdog->spent;
    loop->distance = distance;
    loop->stretch = watchdog->stretch;
    bool isLong = watchdog->spent - loop->nearingSince > eighth() / 3;
    if (nearer && !loop->startsOver && (isLong || !justSeen))
        emuNoteProgress();
    else if (nearer && isLong && loop->restarts < RESTARTS_AWAITED)
        watchdog->limit = MAX(watchdog->limit, watchdog->spent + eighth());
}

void emuNotePoll(uintptr_t address, Pc pc) {
    const Running *by = &emuWorker.running;
    Watchdog *watchdog = &emuWorker.watchdog;
    bool repeated = watchdog->poll.address == address &&
                    watchdog->poll.thread == threadNumber(by) &&
                    watchdog->poll.block == by->block->serial;
    watchdog->poll.address = address;
    watchdog->poll.thread = threadNumber(by);
    watchdog->poll.block = by->block->serial;
    watchdog->poll.repeats = repeated ? watchdog->poll.repeats + 1 : 0;
    if (!repeated)
        return;
    bool yields = watchdog->poll.repeats % POLLS_PER_TURN == 0;
    emuWorker.stepsLeft -= STEPS_PER_POLL;
    watchdog->poll.at = watchdog->spent + watchdog->granted - emuWorker.stepsLeft;
    if (emuWorker.stepsLeft < 0)
        endSlice(pc, address);
    if (!yields)
        return;
    if (emuWorker.mode == MODE_SCREENED) // The exact checks remember which reads were polls.
        abandonRun(by);
    if (emuWorker.mode == MODE_EXACT)
        *emuIsPeek(pc) = true;
    emuYield(pc);
}
