// A race, and what to do about it.
#ifndef CUEMU_CHECKS_RACE_HINTS_H
#define CUEMU_CHECKS_RACE_HINTS_H

#include "checks/handoffs.h"

typedef struct {
    const Buffer *buffer;
    Access access;
    Stamp earlier;
    bool earlierWrote;
    bool updates; // A write, by a thread that has just read the same place.
    Flag flag;
} Race;

static inline bool isSameBlock(const Race *race) {
    return emuBlockOf(race->access.by, race->earlier) == race->access.by->block->index;
}

static inline bool isSameWarp(const Race *race) {
    return isSameBlock(race) &&
           threadOf(race->earlier) / WARP_SIZE == threadNumber(race->access.by) / WARP_SIZE;
}

static inline bool eitherIs(const Race *race, AccessStyle style) {
    return race->access.style == style || styleOf(race->earlier) == style;
}

// The store at this place is an asynchronous copy. Only for the exact checks, which have one core.
void emuNoteAsyncCopy(Pc pc);

const char *emuRaceHint(const Race *race);

#endif
