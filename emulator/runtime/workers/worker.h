// A Worker holds everything that a core changes while it runs blocks. Each thread of the process
// has one, in thread-local storage, so that the program's own code reaches it without a pointer.
//
// Within a block, one thread runs at a time, in a fixed order: warp by warp, lane by lane, each
// until it ends or has to wait. A launch gives the result of running its blocks in order, on any
// number of cores: see workers/turns.h.
#ifndef CUEMU_WORKERS_WORKER_H
#define CUEMU_WORKERS_WORKER_H

#include "checks/screen.h"
#include "counters/replay.h"
#include "memory/shared.h"

#include <setjmp.h>

typedef enum {
    MODE_HOST,
    MODE_UNCHECKED,
    MODE_SCREENED, // On any number of cores, and may be undone: see checks/screen.h.
    MODE_EXACT     // On one core, with the checks that name a mistake.
} Mode;

// See workers/watchdog.c.
typedef struct {
    int64_t granted;                 // What stepsLeft was last set to.
    int64_t spent, checkedAt, limit; // Since the last sign of progress.
    int64_t barrierAt;               // What was spent when the block last passed one.
    uint64_t stretch;                // Counts those signs.
    double deadline; // When to abandon a trial that its made-up values have sent astray.
    bool signalled;  // A thread ended or signalled since the scheduler last looked.
    struct {
        uintptr_t address;
        uint64_t block;
        unsigned thread, repeats;
        int64_t at; // In steps spent; 0 if no poll has been repeated.
    } poll;
} Watchdog;

typedef struct {
    // cuemu/abi.h gives the program these, and the windows.
    Running running;
    int64_t stepsLeft;
    bool counting;

    Mode mode;
    bool leads; // It is the thread that started the launch.
    bool hasTurn, hasLocalArrays, hadInvalidResult;
    struct Chunk *chunk;
    Range openForAtomics, sharedForAtomics; // What workers/atomics.c need not look up again.
    Cell *cellsForAtomics;                  // Of the second, in a screened run.

    Context scheduler, discarded;
    Stack *freshStack; // For the thread that is about to start.
    jmp_buf leave;
    Stacks stacks;
    SharedSpace shared;
    LIST(Block *) spareBlocks;
    LIST(Block *) setAside; // Oldest first.
    Watchdog watchdog;

    Screen screen;
    AccessTrail previousRead;
    Traffic traffic;
    unsigned long long pagesOnDemand;
    Replay replay;
    Windows windows;
} Worker;

extern THREAD_LOCAL Worker emuWorker;

// Null while host code runs.
ALWAYS_INLINE const Running *runningThread(void) {
    return emuWorker.mode == MODE_HOST ? NULL : &emuWorker.running;
}

// For what only a kernel can do. `feature` completes "the emulator does not support".
_Noreturn void emuRefuseOnHost(const char *feature);

ALWAYS_INLINE void requireKernel(const char *feature) {
    if (UNLIKELY(emuWorker.mode == MODE_HOST))
        emuRefuseOnHost(feature);
}

// Drops the running blocks, and goes back to where the worker joined the launch.
_Noreturn void emuLeaveLaunch(void);

// Before a thread's first launch. The worker's memory is freed when that thread ends.
void emuPrepareWorker(void);

#endif
