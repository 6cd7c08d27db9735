// The exact race check. Each unit of a buffer remembers its latest write and two reads: the latest,
// and of those before it the one that is hardest to be ordered after.
#ifndef CUEMU_CHECKS_RACES_H
#define CUEMU_CHECKS_RACES_H

#include "checks/handoffs.h"
#include "checks/history.h"
#include "checks/ordering.h"
#include "checks/shadow.h"

void emuCompareAccesses(const Buffer *buffer, const Access *access, Stamp earlier,
                        bool earlierWrote);

// If the running thread has just read what this atomic changes, that read was a peek.
void emuExcusePeek(const Access *atomic);

// Before an atomic such as atomicAdd_block on global memory, which other blocks must leave alone.
void emuCheckBlockScope(const Buffer *buffer, const Access *atomic);

// A place that also reads what this launch has not written takes whatever value it finds.
void emuNoteVolatileRead(const Buffer *buffer, const Access *read);

// Two threads may store the same value. A hook runs before its store, so such a race is judged
// later: just before memory next changes.
extern bool emuRacingWritePending;
void emuJudgeRacingWrite(void);

ALWAYS_INLINE void settleRacingWrite(void) {
    if (UNLIKELY(emuRacingWritePending))
        emuJudgeRacingWrite();
}

// How much it would take to order the stamp before the running thread.
ALWAYS_INLINE int distanceTo(const Running *by, Stamp stamp) {
    const Block *block = by->block;
    if (epochOf(stamp) < block->resumedAt)
        return epochOf(stamp) < emuOrder.launchedAt ? 4 : 3;
    if (epochOf(stamp) < block->barrierAt)
        return 0;
    unsigned differing = threadOf(stamp) ^ threadNumber(by);
    return differing >= WARP_SIZE ? 2 : differing != 0;
}

ALWAYS_INLINE void recordRead(const Running *by, Buffer *buffer, size_t unit, Stamp stamp,
                              Stamp horizon) {
    Shadow *shadow = buffer->shadow;
    Stamp displaced = shadow->reads.stamps[unit];
    shadow->reads.stamps[unit] = stamp;
    if (displaced < horizon)
        return;
    int distance = distanceTo(by, displaced);
    if (distance == 0 && styleOf(displaced) == styleOf(stamp))
        return;
    Plane *older = &shadow->olderReads;
    if (UNLIKELY(!older->stamps) && !emuPreparePlane(buffer, older, 0))
        return;
    Stamp kept = older->stamps[unit];
    int keptDistance = kept < horizon ? -1 : distanceTo(by, kept);
    // Of two lanes' reads, a __syncwarp may have ordered the earlier.
    if (distance > keptDistance ||
        (distance == 1 && keptDistance == 1 && epochOf(displaced) > epochOf(kept))) {
        older->stamps[unit] = displaced;
        older->newest = stamp;
    }
}

ALWAYS_INLINE void compareWith(const Buffer *buffer, const Plane *plane, size_t unit, Access access,
                               Stamp stamp, Stamp horizon) {
    if (plane->newest < horizon)
        return;
    Stamp earlier = plane->stamps[unit];
    if (earlier < horizon || earlier >> THREAD_SHIFT == stamp >> THREAD_SHIFT)
        return;
    bool atomic = styleOf(earlier) == STYLE_ATOMIC;
    bool wrote = plane == &buffer->shadow->writes || atomic;
    if ((wrote || access.writes) && !(atomic && access.style == STYLE_ATOMIC))
        emuCompareAccesses(buffer, SPILLED(access), earlier, wrote);
}

ALWAYS_INLINE void checkRaces(Buffer *buffer, Access access) {
    Shadow *shadow = shadowOf(buffer);
    size_t offset = access.address - buffer->base;
    bool stores = access.writes && access.style != STYLE_ATOMIC;
    Plane *plane = stores ? &shadow->writes : &shadow->reads;
    size_t alignment = offset | access.bytes;
    if (UNLIKELY(!plane->stamps || alignment & ((1u << shadow->unitShift) - 1)) &&
        !emuPreparePlane(buffer, plane, alignment))
        return;

    Stamp horizon = buffer->space == SPACE_SHARED ? firstStampOf(access.by->block->sharedOrderedAt)
                                                  : emuOrder.horizon;
    if (UNLIKELY(shadow->newestCopy >= horizon))
        emuCheckAgainstCopies(buffer, SPILLED(access));
    bool global = buffer->space != SPACE_SHARED, acquires = access.style != STYLE_PLAIN && !stores;
    if (access.writes && global && (access.style != STYLE_PLAIN || access.by->block->fencedAt))
        emuNoteSignal(SPILLED(access));
    if (acquires) {
        access.by->block->acquiredAt = emuOrder.epoch;
        emuOrder.readsGlobalFlags |= global;
    }
    if (acquires && !access.writes && global)
        emuNoteVolatileRead(buffer, SPILLED(access));
    if (access.style == STYLE_ATOMIC)
        shadow->hasAtomics = true;

    Stamp stamp = stampOf(access);
    size_t unit = offset >> shadow->unitShift, end = (offset + access.bytes) >> shadow->unitShift;
    do {
        // Reads first: of `x += 1` by many threads, the read is the more telling half.
        if (access.writes || shadow->hasAtomics) {
            compareWith(buffer, &shadow->reads, unit, access, stamp, horizon);
            compareWith(buffer, &shadow->olderReads, unit, access, stamp, horizon);
        }
        compareWith(buffer, &shadow->writes, unit, access, stamp, horizon);
        if (stores) {
            emuOrder.filledNewMemory |= epochOf(plane->stamps[unit]) < emuOrder.launchedAt;
            plane->stamps[unit] = stamp;
        } else {
            recordRead(access.by, buffer, unit, stamp, horizon);
        }
    } while (UNLIKELY(++unit < end));
    plane->newest = stamp;
    if (acquires) // Only now, since volatile data is no flag for itself.
        noteAcquire(access.by);
}

#endif
