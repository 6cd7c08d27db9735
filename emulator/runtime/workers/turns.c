// The lock is taken once for each chunk. A worker that finishes early does not wait for its turn:
// it leaves its chunk in a ring, and whoever finishes the chunk before commits both.
#include "workers/turns.h"

#include "report/output.h"
#include "support/cores.h"

enum { CHUNKS_PER_WORKER = 8 };

// A screened launch must be able to take its output back, so it cannot print before it ends.
enum { MOST_OUTPUT_HELD = 16 * OUTPUT_BUFFER_BYTES };

static Chunk ring[CHUNKS_PER_WORKER * MAX_WORKERS];

static struct {
    _Alignas(CACHE_LINE) atomic_bool stopped;
    atomic_bool awaited;
    uint64_t blocks;
    unsigned workers, ringLength;

    _Alignas(CACHE_LINE) atomic_bool locked;
    uint64_t chunksGiven;
    _Atomic uint64_t blocksGiven, blocksDone, chunksDone;
} turns;

void emuOpenTurns(uint64_t blocks, unsigned workers) {
    memset(&turns, 0, sizeof turns);
    turns.blocks = blocks;
    turns.workers = workers;
    turns.ringLength = CHUNKS_PER_WORKER * workers;
}

void emuStopWorkers(void) {
    turns.stopped = true;
}

bool emuWorkersStopped(void) {
    return turns.stopped;
}

bool emuTurnsWereAwaited(void) {
    return turns.awaited;
}

double emuShareDone(void) {
    const Block *block = emuWorker.running.block;
    if (!emuWorker.hasTurn || !block)
        return (double)turns.blocksDone / (double)turns.blocks;
    double ended = 1 - block->liveThen / (double)volumeOf(block->shape);
    return ((double)block->index + ended) / (double)turns.blocks;
}

static void limitOutput(void) {
    if (emuDeviceOutput.length <= MOST_OUTPUT_HELD)
        return;
    if (emuWorker.mode == MODE_SCREENED)
        emuStopWorkers();
    else
        emuFlushDeviceOutput();
}

static void commit(Chunk *chunk) {
    for (size_t i = 0; i < chunk->atomics.count; i++)
        applyAtomic(chunk->atomics.items[i], 0);
    if (chunk->output.length) {
        emuAppendBytes(&emuDeviceOutput, chunk->output.bytes, chunk->output.length);
        limitOutput();
    }
    chunk->atomics.count = chunk->output.length = 0;
}

static void lock(void) {
    for (unsigned rounds = 0; atomic_exchange_explicit(&turns.locked, true, memory_order_acquire);)
        emuWaitALittle(&rounds);
}

static void unlock(void) {
    atomic_store_explicit(&turns.locked, false, memory_order_release);
}

static void commitFinishedChunks(void) {
    while (turns.chunksDone < turns.chunksGiven &&
           ring[turns.chunksDone % turns.ringLength].finished) {
        Chunk *chunk = &ring[turns.chunksDone % turns.ringLength];
        commit(chunk);
        atomic_store_explicit(&turns.blocksDone, chunk->end, memory_order_relaxed);
        atomic_store_explicit(&turns.chunksDone, chunk->number + 1, memory_order_release);
    }
}

static Chunk *giveChunk(uint64_t blocks) {
    uint64_t first = turns.blocksGiven, left = turns.blocks - first;
    // Chunks shrink towards the end, so that all workers finish together.
    blocks = turns.workers == 1 ? left : MAX(MIN(blocks, left / 2 / turns.workers), 1);
    Chunk *chunk = &ring[turns.chunksGiven % turns.ringLength];
    chunk->number = turns.chunksGiven++;
    chunk->next = first;
    chunk->end = first + blocks;
    chunk->finished = false;
    chunk->atomics.count = chunk->output.length = 0;
    atomic_store_explicit(&turns.blocksGiven, chunk->end, memory_order_relaxed);
    emuWorker.hasTurn = chunk->number == turns.chunksDone;
    return chunk;
}

bool emuNextChunk(uint64_t blocks) {
    lock();
    if (emuWorker.chunk)
        emuWorker.chunk->finished = true;
    emuWorker.chunk = NULL;
    emuWorker.hasTurn = false;
    commitFinishedChunks();
    for (unsigned rounds = 0; !turns.stopped && turns.blocksGiven < turns.blocks;) {
        if (turns.chunksGiven - turns.chunksDone < turns.ringLength) {
            emuWorker.chunk = giveChunk(blocks);
            break;
        }
        unlock();
        emuWaitALittle(&rounds);
        lock();
    }
    unlock();
    return emuWorker.chunk != NULL;
}

void emuTakeTurn(void) {
    if (emuWorker.hasTurn)
        return;
    if (!turns.awaited)
        turns.awaited = true;
    for (unsigned rounds = 0; turns.chunksDone != emuWorker.chunk->number; emuWaitALittle(&rounds))
        if (turns.stopped)
            emuLeaveLaunch();
    commit(emuWorker.chunk);
    emuWorker.hasTurn = true;
}

Text *emuOutputOfWorker(void) {
    return emuWorker.hasTurn ? &emuDeviceOutput : &emuWorker.chunk->output;
}

void emuOutputGrew(void) {
    if (emuWorker.chunk->output.length > OUTPUT_BUFFER_BYTES)
        emuTakeTurn();
    if (emuWorker.hasTurn)
        limitOutput();
}
