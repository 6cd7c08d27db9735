// Shares a grid out so that the result is that of running its blocks in order. A worker takes a
// chunk of consecutive blocks. What a chunk prints, and its atomics whose results nobody uses, wait
// in the chunk until all earlier chunks are done. For anything else that depends on the order, the
// worker itself waits: it takes its turn.
#ifndef CUEMU_WORKERS_TURNS_H
#define CUEMU_WORKERS_TURNS_H

#include "workers/worker.h"

typedef struct {
    void *address;
    uint64_t value;
    cuemuAtomicStep step;
    unsigned bytes;
} Atomic;

enum { RECENT_ATOMICS = 1024 };

typedef struct Chunk {
    _Alignas(CACHE_LINE) uint64_t number;
    uint64_t next, end; // The blocks yet to start.
    bool finished;
    Text output;
    LIST(Atomic) atomics;
    uint16_t recent[RECENT_ATOMICS]; // By address: the latest of those, which another may join.
} Chunk;

void emuOpenTurns(uint64_t blocks, unsigned workers);

// Hands in the worker's chunk, if it has one, and takes one of at most this many blocks.
bool emuNextChunk(uint64_t blocks);

void emuTakeTurn(void);
bool emuTurnsWereAwaited(void);
double emuShareDone(void);

// The other workers leave the launch when they next look.
void emuStopWorkers(void);
bool emuWorkersStopped(void);

ALWAYS_INLINE uint64_t loadBits(const void *address, size_t bytes) {
    return bytes == 4   ? *(const uint32_t *)address
           : bytes == 8 ? *(const uint64_t *)address
                        : *(const uint16_t *)address;
}

// Returns the old bits.
ALWAYS_INLINE uint64_t applyAtomic(Atomic atomic, uint64_t compare) {
    uint64_t old = loadBits(atomic.address, atomic.bytes),
             bits = atomic.step(old, atomic.value, compare);
    if (atomic.bytes == 4)
        *(uint32_t *)atomic.address = (uint32_t)bits;
    else if (atomic.bytes == 8)
        *(uint64_t *)atomic.address = bits;
    else
        *(uint16_t *)atomic.address = (uint16_t)bits;
    return old;
}

// Where the running thread's printf goes. Call emuOutputGrew afterwards.
Text *emuOutputOfWorker(void);
void emuOutputGrew(void);

#endif
