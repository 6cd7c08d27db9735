// What a kernel calls to meet other threads. Each of these ends in a tail call to the switch, so a
// thread resumes directly in the program's code.
#include "report/stop.h"
#include "workers/collectives.h"
#include "workers/lanes.h"

ALWAYS_INLINE void waitAtBarrier(Pc pc) {
    Block *block = emuWorker.running.block;
    Warp *warp = emuWorker.running.warp;
    if (UNLIKELY(block->barrierPc != pc)) {
        block->barrierPc = pc;
        block->barrierPcChanges++;
    }
    waitIn(warp, &warp->atBarrier, pc);
}

void cuemuSyncThreads(void) {
    requireKernel("a barrier");
    waitAtBarrier(CALLER());
}

cuemuBarrierResult cuemuBarrier(int predicate) {
    requireKernel("a barrier");
    emuWorker.running.block->votes += predicate != 0;
    waitAtBarrier(CALLER());
    return emuWorker.running.block->barrierResult;
}

void cuemuGridBarrier(void) {
    if (emuWorker.mode == MODE_HOST || !emuWorker.running.launch->cooperative)
        emuUnsupported(runningThread(),
                       "grid.sync() without cudaLaunchCooperativeKernel; nor does a GPU");
    emuWorker.running.block->atGridBarrier = true;
    waitAtBarrier(CALLER());
}

void cuemuReturning(void) {
    if (emuWorker.mode != MODE_HOST)
        emuWorker.running.warp->returning |= laneBit(threadNumber(&emuWorker.running));
}

ALWAYS_INLINE uint64_t leaveOffer(Offer offer, Pc pc) {
    Warp *warp = emuWorker.running.warp;
    if (UNLIKELY(warp->latestOffer.name != offer.name || warp->latestOffer.mask != offer.mask)) {
        warp->latestOffer.name = offer.name;
        warp->latestOffer.mask = offer.mask;
        warp->offeredOtherwise = warp->atCollective;
    }
    warp->offers[threadNumber(&emuWorker.running) % WARP_SIZE] = offer;
    return waitIn(warp, &warp->atCollective, pc);
}

static NOINLINE uint64_t meetAlone(Meeting kind, const char *name, Lanes mask, uint64_t value,
                                   uintptr_t argument, Pc pc) {
    emuReportOwnLaneMissing(name, mask, pc);
    return leaveOffer(
        (Offer){name, value, argument, laneBit(threadNumber(&emuWorker.running)), kind}, pc);
}

ALWAYS_INLINE uint64_t meet(Meeting kind, const char *name, Lanes mask, uint64_t value,
                            uintptr_t argument, Pc pc) {
    requireKernel("warp functions");
    if (UNLIKELY(!(mask & laneBit(threadNumber(&emuWorker.running)))))
        return meetAlone(kind, name, mask, value, argument, pc);
    return leaveOffer((Offer){name, value, argument, mask, kind}, pc);
}

void cuemuSyncWarp(unsigned mask) {
    meet(MEET_SYNC, "__syncwarp", mask, 0, 0, CALLER());
}

uint64_t cuemuShuffle(const char *name, unsigned mask, uint64_t value, unsigned sourceLane) {
    return meet(MEET_SHUFFLE, name, mask, value, sourceLane % WARP_SIZE, CALLER());
}

uint64_t cuemuBallot(const char *name, unsigned mask, int predicate) {
    return meet(MEET_VOTE, name, mask, predicate != 0, 0, CALLER());
}

uint64_t cuemuMatch(const char *name, unsigned mask, uint64_t value) {
    return meet(MEET_MATCH, name, mask, value, 0, CALLER());
}

uint64_t cuemuReduce(const char *name, unsigned mask, uint64_t value, cuemuCombine combine) {
    return meet(MEET_REDUCE, name, mask, value, (uintptr_t)combine, CALLER());
}

uint64_t cuemuActiveMask(void) {
    return meet(MEET_ACTIVE, "__activemask", UINT32_MAX, 0, 0, CALLER());
}
