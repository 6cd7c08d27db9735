// A student follows a hint to the letter, so each must mend the program and not just move the
// mistake. tests/emulator_checks/faulty/hints.cu follows them.
#include "checks/race_hints.h"

#include "support/text.h"

#define OUTSIDE_ANY_IF "outside any `if` that only some threads enter"

static bool isWithinBlock(const Race *race) {
    return race->buffer->space == SPACE_SHARED || volumeOf(race->access.by->gridDim) == 1;
}

static const char *atomicHint(const Race *race) {
    const char *order =
        isWithinBlock(race) ? "put __syncthreads() between them" : "use two kernels";
    if (race->earlierWrote && race->access.writes)
        return emuPhrase("a plain store can undo other threads' atomics. Set the value before any "
                         "of them starts: %s.",
                         isWithinBlock(race) ? order : "use cudaMemset, or two kernels");
    return emuPhrase("other threads' atomics change the value at any moment. Use the value that "
                     "the atomic returns, or for the final value %s.",
                     order);
}

// Null if nothing looks like a flag.
static const char *handoffHint(const Race *race) {
    bool plain = !eitherIs(race, STYLE_VOLATILE) && !eitherIs(race, STYLE_ATOMIC);
    if (isSameBlock(race) || !(race->signal || (plain && emuOrder.readsGlobalFlags)))
        return NULL;
    const char *flag = race->signal
                           ? emuPhrase("the flag is set at %s", emuPlace(emuLocate(race->signal)))
                           : "the flag is set or the lock released";
    switch (emuHandoffOf(race->access.by, race->earlier)) {
    case HANDOFF_NO_FENCE:
        return emuPhrase(
            "the data is handed over with no fence%s. Put __threadfence() after the write, before "
            "%s, and __syncthreads() after the fence if another thread sets it.%s",
            eitherIs(race, STYLE_VOLATILE) ? ", and volatile is not one" : "", flag,
            race->signal ? "" : " If no flag guards this, use an atomic or two kernels.");
    case HANDOFF_NO_BARRIER_BEFORE_SIGNAL:
        return emuPhrase(
            "one thread signals for the whole block without waiting for the others. "
            "Have every thread call __threadfence() and then __syncthreads() before %s.",
            flag);
    case HANDOFF_NO_BARRIER_AFTER_FLAG:
        return "only the thread that read the flag has waited for it. Put __syncthreads() after "
               "that read, " OUTSIDE_ANY_IF ".";
    default:
        return NULL;
    }
}

const char *emuRaceHint(const Race *race) {
    bool oneLine = emuSameLine(emuLocate(race->access.pc), emuLocate(pcOf(race->earlier)));
    bool twoWrites = race->earlierWrote && race->access.writes;
    if (race->buffer->space == SPACE_SHARED && !isSameBlock(race))
        return "put cluster.sync() between the two accesses: __syncthreads() orders only one "
               "block.";
    if (handoffHint(race))
        return handoffHint(race);
    if (eitherIs(race, STYLE_ATOMIC))
        return atomicHint(race);
    if (oneLine && twoWrites && race->updates)
        return "several threads update one place. Use an atomic, such as atomicAdd.";
    if (oneLine && twoWrites)
        return "several threads store to one place, and a store changes what another thread left "
               "there. Give each its own element, or let only one store.";
    if (countsOnLockstep(race))
        return "the lanes of a warp need not run in lockstep, and volatile does not make them. In "
               "each step, read into a temporary, call __syncwarp(), write, and call __syncwarp() "
               "again; or use shuffles. CUEMU_TOLERATE_RACES=1 gives the lockstep answer.";
    if (isWithinBlock(race) && oneLine)
        return "if this line runs in steps, put __syncthreads() between them. If one step reads "
               "what "
               "it also overwrites, read into a temporary, call __syncthreads(), and then write. "
               "Keep each barrier " OUTSIDE_ANY_IF ".";
    if (isWithinBlock(race))
        return "put __syncthreads() between the two accesses, " OUTSIDE_ANY_IF
               " (__syncwarp() is enough within one warp).";
    return emuPhrase(
        "%s Write to a second buffer, use atomics, or split the work into two kernels. If the "
        "algorithm is right with either value, set CUEMU_TOLERATE_RACES=1.",
        isSameBlock(race) ? "__syncthreads() is enough only if no other block uses these elements."
                          : "blocks run in any order, and __syncthreads() orders only one block.");
}
