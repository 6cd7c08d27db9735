// Data that one block hands to another within a launch. The writer's side is a chain: the write, a
// fence, and then a signal, by one thread or with a barrier in between. The reader's is a read of
// a flag, by the same thread or before a barrier. Which flag guards which data is not tracked,
// which errs towards silence.
#ifndef CUEMU_CHECKS_HANDOFFS_H
#define CUEMU_CHECKS_HANDOFFS_H

#include "checks/ordering.h"
#include "memory/buffer.h"

void emuForgetHandoffs(void); // At the start of a launch.
void emuOrderFence(const Running *by, cuemuScope scope);

// For an atomic, a volatile store or any store after a fence, to global memory.
void emuNoteSignal(const Access *signal);

// For an atomic or a volatile read.
ALWAYS_INLINE void noteAcquire(const Running *by) {
    by->warp->acquiredAt[threadNumber(by) % WARP_SIZE] = emuOrder.epoch;
}

bool emuHasFenced(const Running *by, uint64_t block);

// The first link that is missing between an access of this launch and the running thread.
typedef enum {
    HANDOFF_WHOLE,
    HANDOFF_NO_FENCE,
    HANDOFF_SIGNAL_TOO_EARLY,
    HANDOFF_NO_BARRIER_BEFORE_SIGNAL,
    HANDOFF_NO_BARRIER_AFTER_FLAG,
    HANDOFF_NO_FLAG
} Handoff;
Handoff emuHandoffOf(const Running *by, Stamp earlier);

// Volatile accesses may be flags themselves, or a race that is meant. It is a handoff if the
// reader's block has first read another flag that the writer's block set.
typedef struct {
    Pc setAt;       // 0 if there is none.
    bool isCounter; // Nothing waits on it or locks it, so it may be no flag at all.
} Flag;
Flag emuFlagReliedOn(const Access *read, Stamp write);

#endif
