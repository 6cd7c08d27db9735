// Decides whether two accesses that are not obviously ordered are a mistake, and says so.
#include "checks/races.h"

#include "report/observer.h"
#include "report/phrases.h"
#include "support/settings.h"

typedef struct {
    const Buffer *buffer;
    Access access;
    Stamp earlier;
    bool earlierWrote;
    bool updates; // A write, by a thread that has just read the same place.
} Race;

bool emuRacingWritePending;
static Race racingWrite;
static Running racingWriter;
static unsigned char valueOverwritten[16];

static bool isSameBlock(const Race *race) {
    return emuBlockOf(race->access.by, race->earlier) == race->access.by->block->index;
}

static bool isSameWarp(const Race *race) {
    return isSameBlock(race) &&
           threadOf(race->earlier) / WARP_SIZE == threadNumber(race->access.by) / WARP_SIZE;
}

// The latest read or atomic of the address, if the running thread made it; else 0.
static Stamp ownLatestRead(const Buffer *buffer, const Access *access) {
    const Shadow *shadow = buffer->shadow;
    if (!shadow || !shadow->reads.stamps)
        return 0;
    Stamp stamp = shadow->reads.stamps[(access->address - buffer->base) >> shadow->unitShift];
    bool isOwn = epochOf(stamp) >= access->by->block->resumedAt &&
                 threadOf(stamp) == threadNumber(access->by);
    return isOwn ? stamp : 0;
}

void emuExcusePeek(const Access *atomic) {
    const Buffer *buffer = mappedBufferAt(atomic->address);
    Stamp read = buffer && holds(buffer, atomic->address, 1) ? ownLatestRead(buffer, atomic) : 0;
    if (read && styleOf(read) != STYLE_ATOMIC)
        *emuIsPeek(pcOf(read)) = true;
}

// Whether atomics or volatile make this a way of signalling rather than a mistake.
static bool isSignalling(const Race *race) {
    AccessStyle earlier = styleOf(race->earlier), later = race->access.style;
    if (earlier == STYLE_PLAIN && later == STYLE_PLAIN)
        return false;
    if (emuHasFenced(race->access.by, emuBlockOf(race->access.by, race->earlier)) ||
        emuHasFenced(race->access.by, race->access.by->block->index))
        return true;
    // A flag has one writer. Two lanes that both write are the old reduction that counts on
    // lockstep.
    Lanes both = laneBit(threadNumber(race->access.by)) | laneBit(threadOf(race->earlier));
    if (earlier == STYLE_VOLATILE && later == STYLE_VOLATILE)
        return !isSameWarp(race) || (race->access.by->warp->wroteVolatile & both) != both;
    if (earlier != STYLE_PLAIN && later != STYLE_PLAIN)
        return true;
    // The thread whose atomic told it that it is the last may reset the counter.
    return earlier == STYLE_ATOMIC && race->access.writes &&
           styleOf(ownLatestRead(race->buffer, &race->access)) == STYLE_ATOMIC;
}

// The read's place, if being a peek would excuse the race.
static Pc possiblePeek(const Race *race) {
    if (styleOf(race->earlier) == STYLE_PLAIN && race->access.style == STYLE_PLAIN)
        return 0;
    return !race->earlierWrote ? pcOf(race->earlier) : !race->access.writes ? race->access.pc : 0;
}

static const char *atomicHint(const Race *race) {
    bool oneBlock = race->buffer->space == SPACE_SHARED || volumeOf(race->access.by->gridDim) == 1;
    const char *order = oneBlock ? "put __syncthreads() between them" : "use two kernels";
    if (race->earlierWrote && race->access.writes)
        return emuPhrase("a plain store can undo other threads' atomics. Set the value before any "
                         "of them starts: %s.",
                         oneBlock ? order : "use cudaMemset, or two kernels");
    return emuPhrase("other threads' atomics change the value at any moment. Use the value that "
                     "the atomic returns, or for the final value %s.",
                     order);
}

static const char *raceHint(const Race *race) {
    bool oneLine = emuSameLine(emuLocate(race->access.pc), emuLocate(pcOf(race->earlier)));
    bool plain = styleOf(race->earlier) == STYLE_PLAIN && race->access.style == STYLE_PLAIN;
    if (plain && emuOrder.readsGlobalFlags &&
        !emuHasFenced(race->access.by, emuBlockOf(race->access.by, race->earlier)) &&
        !isSameBlock(race))
        return "a flag or lock orders other memory only if __threadfence() comes before it is set "
               "or released. If none guards this, use an atomic or two kernels.";
    if (race->buffer->space == SPACE_SHARED && !isSameBlock(race))
        return "put cluster.sync() between the two accesses: __syncthreads() orders only one "
               "block.";
    if (styleOf(race->earlier) == STYLE_ATOMIC || race->access.style == STYLE_ATOMIC)
        return atomicHint(race);
    if (oneLine && race->earlierWrote && race->updates)
        return "several threads update one place. Use an atomic, such as atomicAdd.";
    if (oneLine && race->earlierWrote && race->access.writes)
        return "several threads store to one place, and a store changes what another thread left "
               "there. Give each its own element, or let only one store.";
    if (race->access.style == STYLE_VOLATILE && isSameWarp(race))
        return "the lanes of a warp need not run in lockstep, and volatile does not make them. Put "
               "__syncwarp() between each read and write, or use shuffles.";
    if (race->buffer->space == SPACE_SHARED || volumeOf(race->access.by->gridDim) == 1)
        return "put __syncthreads() between the two accesses (__syncwarp() is enough within one "
               "warp).";
    return emuPhrase(
        "%s Write to a second buffer, use atomics, or split the work into two kernels. If the "
        "algorithm is right with either value, set CUEMU_TOLERATE_RACES=1.",
        isSameBlock(race) ? "__syncthreads() is enough only if no other block uses these elements."
                          : "blocks run in any order, and __syncthreads() orders only one block.");
}

static void report(const Race *race) {
    const Buffer *buffer = race->buffer;
    const Access *access = &race->access;
    if (epochOf(race->earlier) < emuOrder.launchedAt) {
        emuReportUnordered(buffer, access, emuOperationAt(epochOf(race->earlier)),
                           pcOf(race->earlier), race->earlierWrote);
        return;
    }
    Pc peek = possiblePeek(race);
    if (peek && *emuIsPeek(peek))
        return;
    bool shared = buffer->space == SPACE_SHARED;
    DiagnosticKind kind = shared ? KIND_SHARED_RACE : KIND_GLOBAL_RACE;
    observeMistake(kind, buffer, access);
    // The write of `x += 1` says more than its read did: it shows that an atomic is the cure.
    Diagnostic *diagnostic = emuDiagnose(race->access.by, kind, access->pc, pcOf(race->earlier),
                                         race->updates && race->earlierWrote);
    if (!diagnostic)
        return;

    diagnostic->where = emuLocateCaller(access->pc);
    diagnostic->other = emuLocate(pcOf(race->earlier));
    diagnostic->about = buffer;
    diagnostic->excused = peek ? emuIsPeek(peek) : NULL;
    const char *other = emuThreadName(race->access.by, threadOf(race->earlier));
    if (!isSameBlock(race))
        other = emuPhrase("%s, %s",
                          emuBlockName(race->access.by, emuBlockOf(race->access.by, race->earlier)),
                          other);
    emuAppend(&diagnostic->title, "race on %s memory %s", shared ? "shared" : "global",
              emuInThread(race->access.by));
    emuAppend(&diagnostic->detail, "this thread %s %s\n", access->writes ? "writes" : "reads",
              emuElementInFull(buffer, access));
    emuAppend(&diagnostic->detail, "%s %s it at %s, and nothing orders the two", other,
              race->earlierWrote ? "writes" : "reads", emuPlace(diagnostic->other));
    emuAppend(&diagnostic->hint, "%s", raceHint(race));
}

void emuJudgeRacingWrite(void) {
    emuRacingWritePending = false;
    if (memcmp((const void *)racingWrite.access.address, valueOverwritten,
               racingWrite.access.bytes) == 0)
        return;
    report(&racingWrite);
}

static bool isMistake(const Race *race) {
    Stamp earlier = race->earlier;
    if (epochOf(earlier) < emuOrder.launchedAt)
        return !emuOperationComesBefore(epochOf(earlier), styleOf(earlier), &race->access);
    if (race->buffer->space == SPACE_SHARED && !isSameBlock(race) &&
        !hasClusters(race->access.by->launch))
        return false; // Another block's shared memory had the same address.
    return !emuComesBefore(race->access.by, earlier) && !isSignalling(race);
}

void emuCompareAccesses(const Buffer *buffer, const Access *access, Stamp earlier,
                        bool earlierWrote) {
    Race race = {buffer, *access, earlier, earlierWrote, false};
    if (!emuSettings.checks || !isMistake(&race)) // They stop when the epochs run out.
        return;
    race.updates = access->writes && ownLatestRead(buffer, access);
    bool twoStores = earlierWrote && access->writes && styleOf(earlier) != STYLE_ATOMIC &&
                     access->style != STYLE_ATOMIC;
    if (!twoStores || access->bytes > sizeof valueOverwritten) {
        report(&race);
    } else if (!emuRacingWritePending) {
        emuRacingWritePending = true;
        racingWrite = race;
        racingWriter = *access->by;
        racingWrite.access.by = &racingWriter;
        memcpy(valueOverwritten, (const void *)access->address, access->bytes);
    }
}
