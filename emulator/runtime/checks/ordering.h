// Which of two accesses is certain to come first, in a launch that runs exactly: on one core.
//
// A global counter, the epoch, advances at each operation, block, barrier, warp collective and
// fence. An access leaves a stamp with its epoch and thread. Since only one block runs at a time,
// the epoch also tells the block and the launch, and "was there a barrier since?" is one
// comparison.
#ifndef CUEMU_CHECKS_ORDERING_H
#define CUEMU_CHECKS_ORDERING_H

#include "model/access.h"

// From the top: epoch (32 bits), thread (10), style (2), place in the program (20).
typedef uint64_t Stamp;
enum { SITE_BITS = 20, THREAD_SHIFT = 22, EPOCH_SHIFT = 32 };

typedef struct {
    Epoch epoch;
    Epoch launchedAt, gridBarrierAt;
    Epoch clusterStartedAt, clusterBarrierAt; // Of the latest cluster.
    bool hasFenced;        // Whether the running launch has, for other blocks to rely on.
    bool readsGlobalFlags; // With an atomic or through volatile.
    bool filledNewMemory;  // It has stored where it had not before. The watchdog clears this.
    Stamp horizon;         // Every stamp below it comes before the running operation.
} Order;
extern Order emuOrder;

extern const char __executable_start[];

// A call instruction has at least 4 bytes, so dropping two bits still points into it.
ALWAYS_INLINE uint32_t siteOf(Pc pc) {
    uintptr_t site = (pc - (uintptr_t)__executable_start) / 4;
    return site >> SITE_BITS ? 0 : (uint32_t)site;
}

ALWAYS_INLINE Stamp firstStampOf(Epoch epoch) {
    return (Stamp)epoch << EPOCH_SHIFT;
}

ALWAYS_INLINE Stamp stampOf(Access access) {
    return firstStampOf(emuOrder.epoch) | threadNumber(access.by) << THREAD_SHIFT |
           (unsigned)access.style << SITE_BITS | siteOf(access.pc);
}

ALWAYS_INLINE Epoch epochOf(Stamp stamp) {
    return (Epoch)(stamp >> EPOCH_SHIFT);
}

ALWAYS_INLINE unsigned threadOf(Stamp stamp) {
    return (uint32_t)stamp >> THREAD_SHIFT;
}

ALWAYS_INLINE AccessStyle styleOf(Stamp stamp) {
    uint64_t style = stamp >> SITE_BITS;
    return style & STYLE_ATOMIC     ? STYLE_ATOMIC
           : style & STYLE_VOLATILE ? STYLE_VOLATILE
                                    : STYLE_PLAIN;
}

static inline Pc pcOf(Stamp stamp) {
    return (Pc)__executable_start + (stamp & ((1 << SITE_BITS) - 1)) * 4;
}

void emuEpochsExhausted(void);

static inline Epoch nextEpoch(void) {
    if (UNLIKELY(++emuOrder.epoch == UINT32_MAX))
        emuEpochsExhausted();
    return emuOrder.epoch;
}

void emuStartLaunchOrder(void);
void emuResumeBlockOrder(Block *block);
void emuOrderLanes(const Block *block, Warp *warp, Lanes group);
void emuOrderWarps(Block *block, uint32_t arrived, uint32_t waited); // A bit per warp.
void emuOrderBarrier(Block *block, const Launch *launch, Epoch epoch);

// For a stamp of the running launch.
uint64_t emuBlockOf(const Running *by, Stamp stamp);
bool emuComesBefore(const Running *by, Stamp stamp); // By barriers: see also checks/handoffs.h.

// A peek is a read that is meant to race: a polling loop's, or one that decides whether an atomic
// is needed, as in the usual atomicCAS loop.
bool *emuIsPeek(Pc pc);

#endif
