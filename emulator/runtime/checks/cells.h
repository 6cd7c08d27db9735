// The screen's race check within one block. It only has to notice that two accesses may be
// unordered; the exact run then says which, and whether that is a mistake. So a unit of memory
// needs just two ticks, and an access a few comparisons.
//
// A thread gets a new tick each time it is resumed, and ticks only rise. What lies behind the
// running thread is all before the last barrier, and its warp's ticks before all its lanes last
// met.
#ifndef CUEMU_CHECKS_CELLS_H
#define CUEMU_CHECKS_CELLS_H

#include "model/shape.h"

typedef uint32_t Tick;

enum {
    UNWRITTEN = 0,
    BY_ATOMIC = 1, // Added to the tick of an atomic.
    EARLIER = 2,   // Written before the block began.
    THREAD_TICKS = 2,
    WARP_TICKS = WARP_SIZE * THREAD_TICKS,
};
#define IN_FLIGHT UINT32_MAX // An asynchronous copy has yet to land here.

typedef struct {
    Tick changed;
    Tick
        read; // The first of the reads that lay ahead of each other. No later writer has it behind.
} Cell;

typedef struct {
    Tick base; // The running thread's tick, less THREAD_TICKS times its number.
    Tick barrier, metFrom, metTicks;
    Tick next;
} Ticks;

static inline void tickBlock(Ticks *ticks) {
    ticks->next = ticks->barrier = WARP_TICKS;
}

static inline void tickBarrier(Ticks *ticks) {
    ticks->barrier = ticks->next;
}

static inline void tickWarpEntered(Ticks *ticks) {
    ticks->metFrom = ticks->next;
    ticks->metTicks = 0;
}

static inline void tickWarpMet(Ticks *ticks) {
    ticks->metTicks = ticks->next - ticks->metFrom;
}

// Before lanes of the warp run again. False if the ticks are used up.
static inline bool tickLanes(Ticks *ticks, unsigned firstThread) {
    ticks->base = ticks->next - firstThread * THREAD_TICKS;
    ticks->next += WARP_TICKS;
    return ticks->next < IN_FLIGHT - 2 * WARP_TICKS;
}

ALWAYS_INLINE Tick tickOf(const Ticks *ticks, unsigned thread) {
    return ticks->base + thread * THREAD_TICKS;
}

ALWAYS_INLINE bool isBehind(const Ticks *ticks, Tick tick) {
    return LIKELY(tick < ticks->barrier) || tick - ticks->metFrom < ticks->metTicks;
}

// Each of these returns false if the access needs a closer look.

ALWAYS_INLINE bool readCell(const Ticks *ticks, Cell *cell, unsigned thread) {
    Tick changed = cell->changed, read = cell->read;
    if (UNLIKELY(changed - 1 >= ticks->barrier - 1) && changed != tickOf(ticks, thread) &&
        changed - ticks->metFrom >= ticks->metTicks)
        return false;
    if (read < ticks->barrier || UNLIKELY(read - ticks->metFrom < ticks->metTicks))
        cell->read = tickOf(ticks, thread);
    return true;
}

ALWAYS_INLINE bool writeCell(const Ticks *ticks, Cell *cell, unsigned thread) {
    Tick now = tickOf(ticks, thread);
    if ((!isBehind(ticks, cell->changed) && cell->changed != now) ||
        (!isBehind(ticks, cell->read) && cell->read != now))
        return false;
    cell->changed = now;
    return true;
}

ALWAYS_INLINE bool updateCell(const Ticks *ticks, Cell *cell, unsigned thread) {
    Tick now = tickOf(ticks, thread), changed = cell->changed;
    if (changed == UNWRITTEN || (!isBehind(ticks, cell->read) && cell->read != now))
        return false;
    if (!isBehind(ticks, changed) && changed != now)
        return changed & BY_ATOMIC && changed != IN_FLIGHT;
    cell->changed = now + BY_ATOMIC;
    return true;
}

#endif
