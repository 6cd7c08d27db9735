// A Block is large, and used again and again. Starting one sets only a few words for each warp.
#include "workers/block.h"

#include "checks/nan.h"
#include "checks/races.h"
#include "workers/barrier.h"
#include "workers/collectives.h"
#include "workers/lanes.h"
#include "workers/watchdog.h"

// After this many rounds in which every running thread only polled, other blocks get a turn.
enum { IDLE_ROUNDS = 4 };

static void shape(Block *block, cuemuDim size) {
    unsigned threads = (unsigned)volumeOf(size);
    block->shape = size;
    block->warpCount = (threads + WARP_SIZE - 1) / WARP_SIZE;
    for (unsigned thread = 0; thread < threads; thread++)
        block->threads[thread].position = (Position){coordinatesOf(thread, size), thread};
    for (unsigned i = 0; i < block->warpCount; i++) {
        Warp *warp = &block->warps[i];
        warp->firstThread = i * WARP_SIZE;
        warp->threads = &block->threads[warp->firstThread];
        warp->exists = UINT32_MAX >> (WARP_SIZE - MIN(threads - warp->firstThread, WARP_SIZE));
    }
}

void emuStartBlock(Block *block, uint64_t index, uint64_t serial) {
    const Launch *launch = emuWorker.running.launch;
    emuWorker.running.block = block;
    if (memcmp(&block->shape, &launch->block, sizeof block->shape) != 0)
        shape(block, launch->block);
    for (unsigned i = 0; block->acquiredAt && i < MAX_WARPS; i++)
        memset(block->warps[i].acquiredAt, 0, sizeof block->warps[i].acquiredAt);
    block->index = index;
    block->serial = serial;
    block->liveThen = (unsigned)volumeOf(block->shape);
    block->votes = block->barrierPcChanges = block->fencedAt = block->acquiredAt = 0;
    block->barrierPc = 0;
    block->atGridBarrier = block->passedBarrier = false;
    for (Warp *warp = block->warps; warp < block->warps + block->warpCount; warp++) {
        warp->unstarted = warp->live = warp->exists;
        warp->ready = warp->yielded = warp->paused = warp->atBarrier = warp->atCollective = 0;
        warp->returning = warp->wroteVolatile = warp->returnedAtOnce = 0;
        warp->inStep = warp->wroteInStep = 0;
    }
    if (emuWorker.mode == MODE_EXACT)
        emuOrderBarrier(block, launch, emuOrder.epoch + 1);
    if (emuWorker.counting)
        emuStartReplayBlock(&emuWorker.replay, block, emuWorker.setAside.count == 0);
    tickBlock(&emuWorker.screen.ticks);
    emuStartSharedBlock(&emuWorker.shared, serial, launch->sharedBytes);
    emuNoteProgress();
}

BlockOutcome emuRunBlock(Block *block) {
    Running *running = &emuWorker.running;
    running->block = block;
    running->blockIdx = coordinatesOf(block->index, running->gridDim);
    if (emuWorker.mode == MODE_EXACT) {
        emuResumeBlockOrder(block);
        emuNanBlockResumes();
    }
    for (int idleRounds = 0; idleRounds < IDLE_ROUNDS;) {
        emuWorker.watchdog.signalled = false;
        emuRunWarps(block);
        if (emuWorker.mode == MODE_EXACT) {
            settleRacingWrite();
            emuLookAtLatestStore(running);
        }
        Lanes live = 0, yielded = 0, atCollective = 0;
        for (const Warp *warp = block->warps; warp < block->warps + block->warpCount; warp++) {
            live |= warp->live;
            yielded |= warp->yielded;
            atCollective |= warp->atCollective;
        }
        if (!live)
            return BLOCK_FINISHED;
        idleRounds = yielded && !emuWorker.watchdog.signalled ? idleRounds + 1 : 0;
        if (yielded || (atCollective && emuBreakCollectives(block)))
            continue;
        emuReleaseBarrier(block);
        if (block->atGridBarrier)
            return BLOCK_AT_GRID_BARRIER;
    }
    return BLOCK_STALLED;
}
