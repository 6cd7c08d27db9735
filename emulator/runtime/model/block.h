// A block in progress, and the thread that a worker is running. The scheduler in workers/ changes
// these; the checks and the counters below it only look, which is why they are defined here.
#ifndef CUEMU_MODEL_BLOCK_H
#define CUEMU_MODEL_BLOCK_H

#include "model/kernel.h"
#include "support/context.h"
#include "support/stacks.h"

typedef uint32_t Epoch; // See checks/ordering.h.

// threadIdx and the thread's number in its block, side by side so that one move sets both.
typedef struct {
    _Alignas(16) cuemuDim index;
    unsigned number;
} Position;

// All that a switch touches, in one cache line.
typedef struct {
    _Alignas(CACHE_LINE) Position position;
    Context context;
    Stack *stack;
    Pc waitsAt;
    uint64_t answer; // What its shuffle or vote returns.
} Thread;

// What few threads need. Each part notes which block it is of, so starting a block clears nothing.
typedef struct {
    uint64_t localArraysBlock;
    cuemuLocalArray *localArrays; // See checks/locals.c.
    struct Pipeline *pipeline;    // See workers/pipeline.c.
    struct LoopNotes *loops;      // See workers/watchdog.c.
    struct DeviceCalls *calls;    // See api/device_calls.c.
} ThreadExtras;

// What a lane brings to a shuffle, a vote or a __syncwarp.
typedef struct {
    const char *name;
    uint64_t value;
    uintptr_t argument; // The lane to shuffle from, or the function to reduce with.
    Lanes mask;
    cuemuMeeting kind;
} Offer;

typedef struct {
    Lanes exists, unstarted, live;
    Lanes ready, yielded, paused, atBarrier, atCollective;
    Lanes inStep, wroteInStep; // See workers/lockstep.h.
    Lanes returning;           // Passed a `return;` since the last barrier.
    Lanes wroteVolatile;       // Also since the last barrier.
    Lanes returnedAtOnce;      // Before the block's first barrier.
    unsigned firstThread;
    Thread *threads;
    struct {
        const char *name;
        Lanes mask;
    } latestOffer;
    Lanes offeredOtherwise; // Waiting lanes whose offers may differ from that.
    Offer offers[WARP_SIZE];

    Epoch acquiredAt[WARP_SIZE]; // See checks/handoffs.h.
    Epoch allMetAt;
    Epoch metAt[WARP_SIZE][WARP_SIZE]; // [a][b]: lane a is ordered after what b did before this.
} Warp;

typedef struct {
    uint64_t index;  // In the grid, x fastest.
    uint64_t serial; // Among all blocks of all launches.
    cuemuDim shape;
    unsigned warpCount;

    unsigned liveThen; // How many threads were alive when the watchdog last looked.

    unsigned votes;
    cuemuBarrierResult barrierResult;
    Pc barrierPc; // Where the latest thread to reach a barrier waits.
    unsigned barrierPcChanges;
    bool passedBarrier;
    Pc returnedAt;         // The latest `return;` before the first barrier.
    bool atGridBarrier;    // Or at its cluster's: no launch has both.
    struct Groups *groups; // See workers/groups.c.
    void *savedShared;     // While the block is set aside.

    Epoch resumedAt, barrierAt, fencedAt;
    Epoch acquiredAt,
        allAcquiredAt;     // When a thread last read a flag, and the last that all know of.
    Epoch sharedOrderedAt; // Every access to shared memory before this is ordered.

    Warp warps[MAX_WARPS];
    Thread threads[MAX_BLOCK_THREADS];
    ThreadExtras extras[MAX_BLOCK_THREADS];
    uint16_t flowNodes[MAX_BLOCK_THREADS];  // See counters/flow.h.
    Epoch warpsMetAt[MAX_WARPS][MAX_WARPS]; // As a warp's metAt, by workers/groups.c.
} Block;

struct Diagnostic;

// How the layers below a worker call back into it.
typedef struct {
    // Called before a message, and whatever else must happen in the order of the blocks. A worker
    // waits here for its turn, or abandons a screened run so that the launch is repeated exactly.
    void (*getInOrder)(void);
    // These do not return.
    void (*fault)(cudaError_t error, struct Diagnostic *failure);
    void (*abandon)(void);
} Control;

// Where a function takes `const Running *by`, null stands for the host.
typedef struct {
    Position position;
    cuemuDim blockIdx, blockDim, gridDim;
    const Launch *launch; // Null while host code runs.
    Block *block;
    Warp *warp;
    Thread *thread;
    const Control *control;
} Running;

static inline unsigned threadNumber(const Running *by) {
    return by->position.number;
}

static inline _Noreturn void faultKernel(const Running *by, cudaError_t error,
                                         struct Diagnostic *failure) {
    by->control->fault(error, failure);
    __builtin_unreachable();
}

static inline _Noreturn void abandonRun(const Running *by) {
    by->control->abandon();
    __builtin_unreachable();
}

ALWAYS_INLINE bool isOnOwnStack(const Running *by, uintptr_t address) {
    return isOnStack(by->thread->stack, address);
}

// Lanes that ran off the end of the kernel, as opposed to leaving it by `return`.
static inline Lanes ranOffTheEnd(const Warp *warp) {
    return warp->exists & ~warp->live & ~warp->returning;
}

ALWAYS_INLINE ThreadExtras *extrasOf(const Running *by) {
    return &by->block->extras[by->position.number];
}

#endif
