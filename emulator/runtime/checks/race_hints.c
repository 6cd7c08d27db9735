// A student follows a hint to the letter, so each must mend the program and not just move the
// mistake. tests/emulator_checks/faulty/hints.cu follows them.
#include "checks/race_hints.h"

#include "checks/shadow.h"
#include "support/text.h"

#define OUTSIDE_ANY_IF "outside any `if` that only some threads enter"

static LIST(Pc) asyncCopies;

static bool isAsyncCopy(Pc pc) {
    for (size_t i = 0; i < asyncCopies.count; i++)
        if (siteOf(asyncCopies.items[i]) == siteOf(pc)) // A stamp keeps no more of it.
            return true;
    return false;
}

void emuNoteAsyncCopy(Pc pc) {
    if (!isAsyncCopy(pc))
        APPEND(asyncCopies, pc);
}

static bool isWithinBlock(const Race *race) {
    return race->buffer->space == SPACE_SHARED || volumeOf(race->access.by->gridDim) == 1;
}

static const char *atomicHint(const Race *race) {
    if (race->access.style == styleOf(race->earlier))
        return "an atomic with _block in its name is atomic only within a block. Leave that off.";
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
    if (isSameBlock(race) || !(race->flag.setAt || (plain && emuOrder.readsGlobalFlags)))
        return NULL;
    const char *flag =
        race->flag.setAt ? emuPhrase("the flag is set at %s", emuPlace(emuLocate(race->flag.setAt)))
                         : "the flag is set or the lock released";
    switch (emuHandoffOf(race->access.by, race->earlier)) {
    case HANDOFF_NO_FENCE:
        return emuPhrase(
            "the data is handed over with no fence%s. Put __threadfence() after the write, before "
            "%s, and __syncthreads() after the fence if another thread sets it.%s",
            eitherIs(race, STYLE_VOLATILE) ? ", and volatile is not one" : "", flag,
            race->flag.setAt ? "" : " If no flag guards this, use an atomic or two kernels.");
    case HANDOFF_SIGNAL_TOO_EARLY:
        return emuPhrase("the flag is set too early. The write and then __threadfence() must both "
                         "come before %s.",
                         flag);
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

static bool isLock(const Race *race) {
    const Shadow *shadow = race->buffer->shadow;
    size_t unit = (race->access.address - race->buffer->base) >> shadow->unitShift;
    return shadow->hasAtomics && styleOf(shadow->reads.stamps[unit]) == STYLE_ATOMIC;
}

const char *emuRaceHint(const Race *race) {
    bool oneLine = emuSameLine(emuLocate(race->access.pc), emuLocate(pcOf(race->earlier)));
    bool twoWrites = race->earlierWrote && race->access.writes;
    if (race->buffer->space == SPACE_SHARED && !isSameBlock(race))
        return "put cluster.sync() between the two accesses: __syncthreads() orders only one "
               "block.";
    if (race->buffer->space == SPACE_SHARED && !twoWrites &&
        isAsyncCopy(race->earlierWrote ? pcOf(race->earlier) : race->access.pc))
        return "an asynchronous copy can land at any moment until its own thread waits for it. "
               "Before the read, wait for that very copy (check how many groups the wait leaves "
               "pending) and then call __syncthreads(). Call it again before the next copy to "
               "that place starts.";
    if (twoWrites && !eitherIs(race, STYLE_ATOMIC) && isLock(race))
        return "if this releases a lock, use atomicExch: a plain store races with the next "
               "holder's.";
    const char *handoff = handoffHint(race);
    if (handoff)
        return handoff;
    if (eitherIs(race, STYLE_ATOMIC))
        return atomicHint(race);
    if (oneLine && twoWrites && race->updates)
        return "several threads update one place. Use an atomic, such as atomicAdd.";
    if (oneLine && twoWrites)
        return "several threads store to one place, and a store changes what another thread left "
               "there. Give each its own element, or let only one store.";
    if (isWithinBlock(race) && oneLine)
        return "if this line runs in steps, put __syncthreads() between them. If one step reads "
               "what "
               "it also overwrites, read into a temporary, call __syncthreads(), and then write. "
               "Keep each barrier " OUTSIDE_ANY_IF " (__syncwarp() is enough within one warp).";
    if (isWithinBlock(race))
        return "put __syncthreads() between the two accesses, " OUTSIDE_ANY_IF
               " (__syncwarp() is enough within one warp).";
    if (!isSameBlock(race) && emuOrder.hasFenced)
        return "blocks run in any order, and a fence orders them only together with a flag. Set "
               "and "
               "read the flag with atomics or through volatile: nvcc may read a plain one only "
               "once.";
    return emuPhrase(
        "%s Write to a second buffer, use atomics, or split the work into two kernels. If the "
        "algorithm is right with either value, set CUEMU_TOLERATE_RACES=1.",
        isSameBlock(race) ? "__syncthreads() is enough only if no other block uses these elements."
                          : "blocks run in any order, and __syncthreads() orders only one block.");
}
