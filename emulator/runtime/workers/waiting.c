// A thread notes what it waits for in its warp, and switches to the next. Whichever finds that no
// lane can run completes the meeting.
#include "workers/waiting.h"

#include "report/diagnostic.h"
#include "report/stop.h"
#include "workers/collectives.h"
#include "workers/lanes.h"

// A mistake at a meeting is found by whichever thread comes last. The first to come is resumed
// first.
static NOINLINE uint64_t waitUnderDebugger(Warp *warp, Lanes *set, Pc pc) {
    emuShowNewErrors();
    warp->latestOffer.name = NULL; // So that switch.c sends every lane here.
    uint64_t answer = waitIn(warp, set, pc);
    emuShowNewErrors();
    return answer;
}

ALWAYS_INLINE uint64_t waitAt(Warp *warp, Lanes *set, Pc pc) {
    return UNLIKELY(emuSettings.debug) ? waitUnderDebugger(warp, set, pc) : waitIn(warp, set, pc);
}

void emuWaitAtBarrier(Pc pc) {
    requireKernel("a barrier");
    Block *block = emuWorker.running.block;
    Warp *warp = emuWorker.running.warp;
    if (UNLIKELY(block->barrierPc != pc)) {
        block->barrierPc = pc;
        block->barrierPcChanges++;
    }
    waitAt(warp, &warp->atBarrier, pc);
}

void cuemuSyncThreads(void) {
    emuWaitAtBarrier(CALLER());
}

cuemuBarrierResult cuemuBarrier(int predicate) {
    requireKernel("a barrier");
    emuWorker.running.block->votes += predicate != 0;
    emuWaitAtBarrier(CALLER());
    return emuWorker.running.block->barrierResult;
}

void cuemuGridBarrier(void) {
    if (emuWorker.mode == MODE_HOST || !emuWorker.running.launch->cooperative)
        emuUnsupported(runningThread(),
                       "grid.sync() without cudaLaunchCooperativeKernel; nor does a GPU");
    if (hasClusters(emuWorker.running.launch))
        emuUnsupported(runningThread(), "grid.sync() in a launch with clusters");
    emuWorker.running.block->atGridBarrier = true;
    emuWaitAtBarrier(CALLER());
}

void cuemuClusterBarrier(void) {
    requireKernel("a barrier");
    emuWorker.running.block->atGridBarrier |= hasClusters(emuWorker.running.launch);
    emuWaitAtBarrier(CALLER());
}

void cuemuReturning(void) {
    if (emuWorker.mode == MODE_HOST)
        return;
    emuWorker.running.warp->returning |= laneBit(threadNumber(&emuWorker.running));
    if (!emuWorker.running.block->passedBarrier)
        emuWorker.running.block->returnedAt = CALLER();
}

uint64_t emuMeet(const char *name, unsigned mask, uint64_t value, uintptr_t argument,
                 cuemuMeeting kind, Pc pc) {
    requireKernel("warp functions");
    Warp *warp = emuWorker.running.warp;
    unsigned lane = threadNumber(&emuWorker.running) % WARP_SIZE;
    if (UNLIKELY(!(mask & laneBit(lane)))) {
        emuReportOwnLaneMissing(name, mask, pc);
        mask = laneBit(lane);
        argument = kind == CUEMU_MEET_SHUFFLE ? lane : argument;
    }
    if (warp->latestOffer.name != name || warp->latestOffer.mask != mask) {
        warp->latestOffer.name = name;
        warp->latestOffer.mask = mask;
        warp->offeredOtherwise = warp->atCollective;
    }
    warp->offers[lane] = (Offer){name, value, argument, mask, kind};
    return waitAt(warp, &warp->atCollective, pc);
}

uint64_t cuemuMeet(const char *name, unsigned mask, uint64_t value, uintptr_t argument,
                   cuemuMeeting kind) {
    return emuMeet(name, mask, value, argument, kind, CALLER());
}
