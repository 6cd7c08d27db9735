// A block that waits for another block is set aside, as long as a GPU would have room to keep both.
// That needs the whole grid on one worker, so a screened launch gives up instead, and an unchecked
// one is shared out only if its kernel cannot wait.
#include "workers/grid.h"

#include "checks/nan.h"
#include "checks/ordering.h"
#include "cuda_runtime_api.h"
#include "model/device.h"
#include "report/diagnostic.h"
#include "report/stop.h"
#include "workers/block.h"
#include "workers/cluster.h"
#include "workers/lanes.h"
#include "workers/turns.h"
#include "workers/watchdog.h"

// Long enough that handing out a chunk costs next to nothing.
static const double CHUNK_SECONDS = 200e-6;

static _Noreturn void abandon(void) {
    emuStopWorkers();
    emuLeaveLaunch();
}

static void getInOrder(void) {
    if (emuWorker.mode == MODE_SCREENED)
        abandon();
    emuTakeTurn();
}

// Ends the launch with an error that the host sees when it next waits.
static _Noreturn void fault(cudaError_t error, Diagnostic *failure) {
    Device *device = &emuDevices[emuWorker.running.launch->device];
    device->fault = error;
    device->faultDiagnostic = failure;
    failure->ignored = true;
    if (!strstr(textOf(&failure->detail), "the kernel stopped"))
        emuAppend(&failure->detail, "%sthe kernel stopped with %s (%d)",
                  failure->detail.length ? "\n" : "", cudaGetErrorName(error), error);
    tellDebugger();
    abandon();
}

static void sharedWiped(Buffer *buffer) {
    if (emuWorker.mode == MODE_SCREENED)
        emuScreenSharedWiped(&emuWorker.screen, buffer, &emuWorker.running);
}

static Block *takeBack(size_t position) {
    Block **blocks = emuWorker.setAside.items, *block = blocks[position];
    memmove(blocks + position, blocks + position + 1,
            (--emuWorker.setAside.count - position) * sizeof(Block *));
    if (block->savedShared) {
        emuRestoreShared(&emuWorker.shared, block->savedShared);
    } else {
        emuStartSharedBlock(&emuWorker.shared, block->serial, emuWorker.shared.dynamicBytes);
        emuEnterClusterBlock(block);
    }
    return block;
}

static void releaseGridBarrier(void) {
    const Running *by = &emuWorker.running;
    uint64_t ended = emuWorker.chunk->next - emuWorker.setAside.count;
    if (ended) {
        Pc pc = emuWorker.setAside.items[0]->threads[0].waitsAt;
        Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_DEADLOCK, pc, 0);
        emuAppend(&diagnostic->title, "deadlock in kernel %s", by->launch->kernel->source->name);
        emuAppend(&diagnostic->detail,
                  "%llu of the blocks ended without reaching this grid-wide barrier",
                  (unsigned long long)ended);
        emuAppend(&diagnostic->hint, "every block must reach grid.sync().");
        emuStopProgram();
    }
    emuOrder.gridBarrierAt = nextEpoch();
}

static bool hasRoomForBlock(const Launch *launch) {
    size_t waiting = emuWorker.setAside.count;
    return !waiting || (hasClusters(launch) ? emuWorker.chunk->next % volumeOf(launch->cluster) != 0
                                            : waiting < emuResidentBlocks(launch));
}

static Block *nextBlock(const Attempt *attempt) {
    Chunk *chunk = emuWorker.chunk;
    size_t waiting = emuWorker.setAside.count;
    bool inCluster = hasClusters(attempt->launch);
    if (chunk->next < chunk->end && hasRoomForBlock(attempt->launch)) {
        Block *block = emuWorker.spareBlocks.count
                           ? emuWorker.spareBlocks.items[--emuWorker.spareBlocks.count]
                           : emuAllocateAligned(sizeof *block);
        uint64_t index = inCluster ? emuNextInCluster(attempt->launch, chunk->next) : chunk->next;
        chunk->next++;
        emuStartBlock(block, index, attempt->firstSerial + index);
        if (inCluster)
            emuEnterClusterBlock(block);
        return block;
    }
    for (size_t i = 0; i < waiting; i++)
        if (!emuWorker.setAside.items[i]->atGridBarrier)
            return takeBack(i);
    if (inCluster)
        emuReleaseClusterBarrier();
    else
        releaseGridBarrier();
    for (size_t i = 0; i < waiting; i++) {
        Block *block = emuWorker.setAside.items[i];
        block->atGridBarrier = false;
        emuOrderBarrier(block, attempt->launch, block->barrierAt);
    }
    return takeBack(0);
}

static void runChunk(const Attempt *attempt) {
    while (emuWorker.chunk->next < emuWorker.chunk->end || emuWorker.setAside.count) {
        Block *block = nextBlock(attempt);
        bool finished = emuRunBlock(block) == BLOCK_FINISHED,
             inCluster = hasClusters(attempt->launch);
        if (inCluster)
            emuLeaveClusterBlock(block, finished);
        if (finished) {
            if (emuWorker.mode == MODE_SCREENED)
                emuScreenBlockEnds(&emuWorker.screen, &emuWorker.running);
            emuNoteProgress();
            emuLookUp();
            APPEND(emuWorker.spareBlocks, block);
        } else {
            getInOrder();
            block->savedShared = inCluster ? NULL : emuSaveShared(&emuWorker.shared);
            APPEND(emuWorker.setAside, block);
        }
        emuWorker.running.block = NULL;
    }
}

static void runChunks(const Attempt *attempt) {
    const Kernel *kernel = attempt->launch->kernel;
    double perBlock = kernel->secondsPerThread * (double)volumeOf(attempt->launch->block);
    for (;;) {
        // A worker that waits for its turn waits for the whole chunk before its own.
        bool single = perBlock <= 0 || kernel->takesTurns || emuTurnsWereAwaited();
        if (!emuNextChunk(single ? 1 : (uint64_t)(CHUNK_SECONDS / perBlock) + 1))
            break;
        double startedAt = emuSeconds(),
               blocks = (double)(emuWorker.chunk->end - emuWorker.chunk->next);
        runChunk(attempt);
        perBlock = MAX((emuSeconds() - startedAt) / blocks, perBlock / 4);
    }
    if (emuWorker.mode == MODE_SCREENED)
        emuScreenWorkEnds(&emuWorker.screen, &emuWorker.running);
}

static void dropBlocks(void) {
    Block *running = emuWorker.running.block;
    if (running && emuWorker.counting && emuWorker.mode != MODE_SCREENED)
        emuReplayTraces(&emuWorker.replay, &emuWorker.running);
    if (running)
        APPEND(emuWorker.spareBlocks, running);
    while (emuWorker.setAside.count) {
        Block *block = takeBack(0);
        APPEND(emuWorker.spareBlocks, block);
    }
    emuReturnAllStacks(&emuWorker.stacks);
}

void emuWorkOnGrid(void *argument, unsigned core) {
    static const Control control = {getInOrder, fault, abandon};
    Attempt *attempt = argument;
    const Launch *launch = attempt->launch;
    if (!emuWorker.running.control)
        emuPrepareWorker();
    attempt->workers[core] = &emuWorker;
    emuWorker.running = (Running){
        .blockDim = launch->block, .gridDim = launch->grid, .launch = launch, .control = &control};
    emuWorker.shared.onWipe = sharedWiped;
    emuWorker.replay.pause = emuPause;
    emuWorker.screen.attempt = attempt->number;
    emuWorker.screen.undefined.fill = attempt->fill;
    emuWorker.watchdog.deadline = attempt->deadline;
    emuWorker.leads = core == 0;
    emuWorker.counting = attempt->counting;
    emuWorker.mode = attempt->mode;

    emuForgetInvalidResults();
    if (_setjmp(emuWorker.leave) == 0)
        runChunks(attempt);
    else
        dropBlocks();

    emuWorker.hadInvalidResult = emuHadInvalidResult();
    emuWorker.mode = MODE_HOST;
    emuWorker.counting = emuWorker.hasLocalArrays = false;
    emuWorker.chunk = NULL;
    emuWorker.running.warp = NULL;
    emuWorker.openForAtomics = emuWorker.sharedForAtomics = (Range){0};
    closeWindows(&emuWorker.windows);
}
