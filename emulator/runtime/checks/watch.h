// How closely the screen follows each buffer in a launch. Most buffers are only read, or only
// written, and then need far less than a record for each element. The first access is taken to show
// which it is. If a later one proves that wrong, the launch starts again with a plan that the
// kernel keeps.
#ifndef CUEMU_CHECKS_WATCH_H
#define CUEMU_CHECKS_WATCH_H

#include "checks/cells.h"
#include "memory/buffer.h"
#include "model/access.h"

#include <stdatomic.h>

typedef enum { WATCH_READS, WATCH_STORES, WATCH_ATOMICS, WATCH_CELLS } WatchLevel;

enum { WORD_SHIFT = 2, LINE_UNITS = 32 };

typedef struct Watch {
    _Atomic uint64_t attempt; // The rest describes this attempt at a launch.
    WatchLevel level;
    unsigned unitShift; // WORD_SHIFT, or 0 for a buffer that is used in smaller pieces.

    // Global memory. A line's mark has a bit for each unit that some block wrote, and above those
    // a bit for each that some block read.
    _Atomic uint64_t *marks;
    _Atomic uint8_t *pages; // See checks/undo.h.

    Cell *cells; // Shared memory.
} Watch;

// What a kernel has been found to need for one of its buffers.
typedef struct {
    uintptr_t key; // 0 for no plan.
    bool cells, bytewise;
} Plan;

// Null if there is no memory for it.
Watch *emuStartWatch(Buffer *buffer, const Launch *launch, uint64_t attempt, WatchLevel guess);

ALWAYS_INLINE Watch *currentWatch(const Buffer *buffer, uint64_t attempt) {
    Watch *watch = __atomic_load_n(&buffer->watch, __ATOMIC_ACQUIRE);
    return watch && atomic_load_explicit(&watch->attempt, memory_order_acquire) == attempt ? watch
                                                                                           : NULL;
}

Plan emuPlanFor(const Buffer *buffer, const Launch *launch);
void emuKeepPlan(Kernel *kernel, Plan plan); // While no worker runs.

void emuForgetWatch(Buffer *buffer);

#endif
