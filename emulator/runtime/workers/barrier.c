// Threads are compared one by one only if they did not all arrive from the same instruction.
#include "workers/barrier.h"

#include "checks/ordering.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "support/settings.h"

static Diagnostic *diagnoseBarrier(Pc pc, Pc otherPc) {
    Diagnostic *diagnostic =
        emuDiagnosticAt(&emuWorker.running, KIND_DIVERGENT_BARRIER, pc, otherPc);
    if (diagnostic->title.length)
        return NULL;
    emuAppend(&diagnostic->title, "not all threads reach this barrier %s",
              emuInBlock(&emuWorker.running));
    emuAppend(&diagnostic->hint,
              "every thread of a block must reach the same __syncthreads(). Move it out of any "
              "`if` or loop whose condition differs between threads.");
    return diagnostic;
}

static void checkSameBarrier(const Block *block, unsigned first, unsigned other) {
    Pc pc = block->threads[first].waitsAt, otherPc = block->threads[other].waitsAt;
    // The compiler may have made several copies of one barrier.
    if (pc == otherPc || emuSameLine(emuLocate(pc), emuLocate(otherPc)))
        return;
    Diagnostic *diagnostic = diagnoseBarrier(pc, otherPc);
    if (diagnostic)
        emuAppend(&diagnostic->detail, "%s waits here, but %s waits at %s",
                  emuThreadName(&emuWorker.running, first),
                  emuThreadName(&emuWorker.running, other), emuPlace(emuLocate(otherPc)));
}

static void checkArrivals(const Block *block, unsigned first, unsigned arrived) {
    for (unsigned i = 0; i < block->warpCount; i++) {
        const Warp *warp = &block->warps[i];
        FOR_EACH_LANE(lane, warp->atBarrier)
        checkSameBarrier(block, first, i * WARP_SIZE + lane);
        Diagnostic *diagnostic =
            ranOffTheEnd(warp) ? diagnoseBarrier(block->threads[first].waitsAt, 0) : NULL;
        if (diagnostic)
            emuAppend(
                &diagnostic->detail,
                "%u of %llu threads wait here; %s went around it to the end of the kernel", arrived,
                (unsigned long long)volumeOf(block->shape),
                emuThreadName(&emuWorker.running, i * WARP_SIZE + firstLane(ranOffTheEnd(warp))));
    }
}

void emuReleaseBarrier(Block *block) {
    unsigned arrived = 0, first = 0;
    Lanes wentAround = 0;
    for (unsigned i = block->warpCount; i-- > 0;) {
        const Warp *warp = &block->warps[i];
        first = warp->atBarrier ? i * WARP_SIZE + firstLane(warp->atBarrier) : first;
        arrived += warp->atBarrier == UINT32_MAX ? WARP_SIZE : countLanes(warp->atBarrier);
        wentAround |= ranOffTheEnd(warp);
    }
    if (emuSettings.checks && (wentAround || block->barrierPcChanges > 1))
        checkArrivals(block, first, arrived);
    if (emuWorker.counting)
        emuCountersAt(&emuWorker.replay, block->threads[first].waitsAt)->barriers++;

    for (unsigned i = 0; i < block->warpCount; i++) {
        Warp *warp = &block->warps[i];
        warp->ready = warp->atBarrier;
        if (!block->passedBarrier)
            warp->returnedAtOnce = warp->returning & ~warp->live;
        warp->returning &= ~warp->atBarrier;
        warp->atBarrier = warp->wroteVolatile = 0;
    }
    block->barrierResult = (cuemuBarrierResult){arrived, block->votes};
    block->votes = block->barrierPcChanges = 0;
    block->barrierPc = 0;
    block->passedBarrier = true;
    emuWorker.watchdog.barrierAt = emuWorker.watchdog.spent;
    tickBarrier(&emuWorker.screen.ticks);
    if (emuWorker.mode == MODE_EXACT)
        emuOrderBarrier(block, emuWorker.running.launch, nextEpoch());
}
