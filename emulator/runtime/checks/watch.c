// A watch starts once for each buffer and launch, by whichever worker gets there first. Its memory
// is kept for the next launch.
#include "checks/watch.h"

#include "memory/migration.h"
#include "memory/poison.h"

#include <pthread.h>

enum { MOST_PLANS = 64 };

struct Plans {
    Plan items[MOST_PLANS]; // The oldest are overwritten.
    size_t count;
};

// An argument keeps its role when the program swaps two buffers, so a plan goes by its position.
static uintptr_t keyOf(const Buffer *buffer, const Launch *launch) {
    if (buffer->variable)
        return (uintptr_t)buffer->variable;
    const uintptr_t *words = launch->closure;
    for (size_t i = 0; i < launch->closureBytes / sizeof *words; i++)
        if (holds(buffer, words[i], 1))
            return i + 1;
    return UINTPTR_MAX;
}

Plan emuPlanFor(const Buffer *buffer, const Launch *launch) {
    Plan plan = {.key = keyOf(buffer, launch)};
    const struct Plans *plans = launch->kernel->plans;
    for (size_t i = 0; plans && i < MIN(plans->count, MOST_PLANS); i++) {
        plan.cells |= plans->items[i].key == plan.key && plans->items[i].cells;
        plan.bytewise |= plans->items[i].key == plan.key && plans->items[i].bytewise;
    }
    return plan;
}

void emuKeepPlan(Kernel *kernel, Plan plan) {
    if (!kernel->plans)
        kernel->plans = emuAllocate(sizeof *kernel->plans);
    kernel->plans->items[kernel->plans->count++ % MOST_PLANS] = plan;
}

// Each is large enough for units of one byte, and costs only what is touched.
static size_t markBytes(const Buffer *buffer) {
    return (buffer->capacity / LINE_UNITS + 1) * sizeof(uint64_t);
}

static size_t pageStateBytes(const Buffer *buffer) {
    return (buffer->capacity >> PAGE_SHIFT) + 1;
}

static size_t cellBytes(const Buffer *buffer) {
    return (buffer->capacity + 1) * sizeof(Cell);
}

static bool provideMemory(Watch *watch, const Buffer *buffer) {
    if (buffer->space == SPACE_SHARED) {
        watch->cells = watch->cells ? watch->cells : emuAllocateSparse(cellBytes(buffer));
        return watch->cells != NULL;
    }
    if (watch->level == WATCH_READS)
        return true;
    watch->marks = watch->marks ? watch->marks : emuAllocateSparse(markBytes(buffer));
    watch->pages = watch->pages ? watch->pages : emuAllocateSparse(pageStateBytes(buffer));
    return watch->marks && watch->pages;
}

static void start(Buffer *buffer, const Launch *launch, uint64_t attempt, WatchLevel guess) {
    if (!buffer->watch)
        __atomic_store_n(&buffer->watch, emuAllocate(sizeof(Watch)), __ATOMIC_RELEASE);
    Watch *watch = buffer->watch;
    Plan plan = emuPlanFor(buffer, launch);
    watch->level = plan.cells && guess != WATCH_ATOMICS ? WATCH_CELLS : guess;
    watch->unitShift = plan.bytewise ? 0 : WORD_SHIFT;
    if (buffer->space != SPACE_SHARED) {
        emuNoticeHostWrites(buffer);
        emuWrittenPrefix(buffer);
    }
    // Which line first touches a page depends on the order of the blocks.
    if (emuIsResident(buffer, launch->device) && provideMemory(watch, buffer))
        atomic_store_explicit(&watch->attempt, attempt, memory_order_release);
}

Watch *emuStartWatch(Buffer *buffer, const Launch *launch, uint64_t attempt, WatchLevel guess) {
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&starting);
    if (!currentWatch(buffer, attempt))
        start(buffer, launch, attempt, guess);
    pthread_mutex_unlock(&starting);
    return currentWatch(buffer, attempt);
}

void emuForgetWatch(Buffer *buffer) {
    Watch *watch = buffer->watch;
    if (!watch)
        return;
    emuFreeSparse((void *)watch->marks, markBytes(buffer));
    emuFreeSparse((void *)watch->pages, pageStateBytes(buffer));
    emuFreeSparse(watch->cells, cellBytes(buffer));
    free(watch);
    buffer->watch = NULL;
}
