// Decides whether two accesses that are not obviously ordered are a mistake, and says so.
#include "checks/races.h"

#include "checks/race_hints.h"
#include "report/observer.h"
#include "report/phrases.h"
#include "support/settings.h"

bool emuRacingWritePending;
static Race racingWrite;
static Running racingWriter;
static unsigned char valueOverwritten[16];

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
    *emuIsPeek(atomic->pc) = true; // It may be taking a lock.
    const Buffer *buffer = mappedBufferAt(atomic->address);
    Stamp read = buffer && holds(buffer, atomic->address, 1) ? ownLatestRead(buffer, atomic) : 0;
    if (read && styleOf(read) != STYLE_ATOMIC)
        *emuIsPeek(pcOf(read)) = true;
}

// Of a volatile read: it does not count on the write that it races with.
static bool *takesAnyValue(Pc pc) {
    static bool sites[1 << SITE_BITS];
    return &sites[siteOf(pc)];
}

void emuNoteVolatileRead(const Buffer *buffer, const Access *read) {
    const Shadow *shadow = buffer->shadow;
    size_t unit = (read->address - buffer->base) >> shadow->unitShift;
    bool stored =
        shadow->writes.stamps && epochOf(shadow->writes.stamps[unit]) >= emuOrder.launchedAt;
    if (!stored && !shadow->hasAtomics)
        *takesAnyValue(read->pc) = true;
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

static const char *otherThreadOf(const Race *race) {
    const Running *by = race->access.by;
    const char *thread = emuThreadName(by, threadOf(race->earlier));
    return isSameBlock(race)
               ? thread
               : emuPhrase("%s, %s", emuBlockName(by, emuBlockOf(by, race->earlier)), thread);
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
    bool *excuse = !peek                                        ? NULL
                   : race->flag.isCounter && isSignalling(race) ? takesAnyValue(peek)
                                                                : emuIsPeek(peek);
    if (excuse && (*excuse || *emuIsPeek(peek)))
        return;
    bool shared = buffer->space == SPACE_SHARED;
    DiagnosticKind kind = shared ? KIND_SHARED_RACE : KIND_GLOBAL_RACE;
    observeMistake(kind, buffer, access);
    Diagnostic *tally = emuDiagnosticAt(access->by, kind, access->pc, pcOf(race->earlier));
    tally->crossesWarps |= !isSameWarp(race) || eitherIs(race, STYLE_ATOMIC);
    tally->isVolatile |= eitherIs(race, STYLE_VOLATILE);
    // The write of `x += 1` says more than its read did: it shows that an atomic is the cure.
    Diagnostic *diagnostic = emuDiagnose(access->by, kind, access->pc, pcOf(race->earlier),
                                         race->updates && race->earlierWrote);
    if (!diagnostic)
        return;

    diagnostic->where = emuLocateCaller(access->pc);
    diagnostic->other = emuLocate(pcOf(race->earlier));
    diagnostic->about = buffer;
    diagnostic->excused = excuse;
    diagnostic->debuggerKnows |= race == &racingWrite;
    emuAppend(&diagnostic->title, "race on %s memory %s", shared ? "shared" : "global",
              emuInThread(race->access.by));
    emuAppend(&diagnostic->detail, "this thread %s %s\n", access->writes ? "writes" : "reads",
              emuElementInFull(buffer, access));
    emuAppend(&diagnostic->detail, "%s %s it at %s, and nothing orders the two",
              otherThreadOf(race), race->earlierWrote ? "writes" : "reads",
              emuPlace(diagnostic->other));
    emuAppend(&diagnostic->hint, "%s", emuRaceHint(race));
}

// By the time that it is judged, its thread has gone on.
static void showRacingWrite(void) {
    static Pc shown;
    const Access *store = &racingWrite.access;
    if (shown == store->pc || emuSettings.tolerateRaces)
        return;
    shown = store->pc;
    cuemuMistake(
        emuPhrase("%s: race %s, unless both store the same value\n  this thread writes %s\n"
                  "  %s wrote it at %s\n",
                  emuPlace(emuLocateCaller(store->pc)), emuInThread(store->by),
                  emuElementInFull(racingWrite.buffer, store), otherThreadOf(&racingWrite),
                  emuPlace(emuLocate(pcOf(racingWrite.earlier)))));
}

void emuJudgeRacingWrite(void) {
    emuRacingWritePending = false;
    if (memcmp((const void *)racingWrite.access.address, valueOverwritten,
               racingWrite.access.bytes) == 0)
        return;
    report(&racingWrite);
}

void emuCheckBlockScope(const Buffer *buffer, const Access *atomic) {
    atomic->by->control->getInOrder();
    const Shadow *shadow = buffer->shadow;
    if (!shadow || !shadow->hasAtomics || !holds(buffer, atomic->address, atomic->bytes))
        return;
    Stamp earlier = shadow->reads.stamps[(atomic->address - buffer->base) >> shadow->unitShift];
    Race race = {buffer, *atomic, earlier, true, false, {0}};
    if (epochOf(earlier) >= emuOrder.launchedAt && styleOf(earlier) == STYLE_ATOMIC &&
        !isSameBlock(&race) && !emuComesBefore(atomic->by, earlier) &&
        emuHandoffOf(atomic->by, earlier) != HANDOFF_WHOLE)
        report(&race);
}

static bool isMistake(Race *race) {
    Stamp earlier = race->earlier;
    if (epochOf(earlier) < emuOrder.launchedAt)
        return !emuOperationComesBefore(epochOf(earlier), styleOf(earlier), &race->access);
    if (race->buffer->space == SPACE_SHARED && !isSameBlock(race) &&
        !hasClusters(race->access.by->launch))
        return false; // Another block's shared memory had the same address.
    const Running *by = race->access.by;
    if (emuComesBefore(by, earlier) || emuHandoffOf(by, earlier) == HANDOFF_WHOLE)
        return false;
    if (race->buffer->space != SPACE_SHARED && !isSameBlock(race)) {
        if (!race->earlierWrote && styleOf(earlier) == STYLE_VOLATILE)
            *takesAnyValue(pcOf(earlier)) = true; // It read the value before this one.
        if (!race->access.writes)
            race->flag = emuFlagReliedOn(&race->access, earlier);
    }
    return race->flag.setAt || !isSignalling(race);
}

void emuCompareAccesses(const Buffer *buffer, const Access *access, Stamp earlier,
                        bool earlierWrote) {
    Race race = {buffer, *access, earlier, earlierWrote, false, {0}};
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
        if (UNLIKELY(emuSettings.debug))
            showRacingWrite();
    }
}
