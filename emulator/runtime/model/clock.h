// What a GPU guarantees about the order of work is kept in vector clocks, apart from the order in
// which the emulator happens to run it. The checks go by the clocks.
#ifndef CUEMU_MODEL_CLOCK_H
#define CUEMU_MODEL_CLOCK_H

#include "support/base.h"

// For each stream, the serial of its latest operation that is certain to be over. Streams beyond
// this many share a slot, which can hide a race between them but not invent one.
enum { CLOCK_SLOTS = 48 };
typedef struct {
    uint64_t serials[CLOCK_SLOTS];
} Clock;

static inline void joinClocks(Clock *clock, const Clock *other) {
    for (int slot = 0; slot < CLOCK_SLOTS; slot++)
        clock->serials[slot] = MAX(clock->serials[slot], other->serials[slot]);
}

static inline bool clockCovers(const Clock *clock, const Clock *other) {
    for (int slot = 0; slot < CLOCK_SLOTS; slot++)
        if (clock->serials[slot] < other->serials[slot])
            return false;
    return true;
}

#endif
