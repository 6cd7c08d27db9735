// Answers are worked out for the whole warp at once, so that a lane which resumes has nothing left
// to do. A lane that has left the kernel is not waited for, as on a GPU.
#include "workers/collectives.h"

#include "checks/ordering.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "support/settings.h"

static Pc waitsAt(const Warp *warp, unsigned lane) {
    return warp->threads[lane].waitsAt;
}

void emuReportOwnLaneMissing(const char *name, Lanes mask, Pc pc) {
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic =
        emuSettings.checks ? emuDiagnose(by, KIND_DIVERGENT_WARP, pc, 0, 0) : NULL;
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "%s with a mask that leaves out its caller %s", name,
              emuInThread(by));
    emuAppend(&diagnostic->detail, "the mask is 0x%08x, and this is lane %u", mask,
              threadNumber(by) % WARP_SIZE);
    emuAppend(&diagnostic->hint, "the mask must name exactly the lanes that make the call.");
}

static void reportAbsentSource(const Warp *warp, unsigned lane) {
    const Offer *offer = &warp->offers[lane];
    unsigned source = (unsigned)offer->argument;
    Running reader = emuWorker.running;
    reader.position = warp->threads[lane].position;
    Diagnostic *diagnostic =
        emuDiagnose(&reader, KIND_UNDEFINED_SHUFFLE, waitsAt(warp, lane), 0, 0);
    if (!diagnostic)
        return;
    bool inMask = offer->mask & laneBit(source), used = emuTrials.used == FROM_ABSENT_LANE;
    // A full mask in a warp that is not full is everyday code, which a GPU lets pass.
    diagnostic->severity = used && !inMask ? SEVERITY_ERROR : SEVERITY_WARNING;
    emuAppend(&diagnostic->title, "%s reads a lane that is not taking part %s", offer->name,
              emuInThread(&reader));
    emuAppend(&diagnostic->detail, "lane %u %s, so the value is undefined%s", source,
              !(warp->exists & laneBit(source)) ? "is beyond the end of the block"
              : !inMask ? emuPhrase("is outside the mask 0x%08x", offer->mask)
                        : "is in the mask but has left the kernel",
              used ? ", and the kernel's results depend on it" : "");
    emuAppend(
        &diagnostic->hint,
        "use the value only if its lane takes part, as in `if (lane + d < n)`. Or keep all 32 "
        "lanes, and give the spare ones a value that does no harm, such as 0 in a sum.");
}

// A GPU often gives 0, which looks right in a sum. These spoil a sum, a maximum and a minimum.
static NOINLINE uint64_t readAbsentLane(const Warp *warp, unsigned lane) {
    if (emuWorker.mode == MODE_SCREENED) {
        emuWorker.screen.undefined.met |= FROM_ABSENT_LANE;
        return widened(emuWorker.screen.undefined.fill);
    }
    unsigned source = (unsigned)warp->offers[lane].argument;
    bool isReportedAsDivergent = warp->offers[lane].mask & warp->live & laneBit(source);
    if (emuSettings.checks && !isReportedAsDivergent && !(emuTrials.dropped & FROM_ABSENT_LANE) &&
        !emuWorker.running.launch->kernel->dropsAbsentLanes)
        reportAbsentSource(warp, lane);
    return widened(source % 2 ? FILL_LOW : FILL_HIGH);
}

static Lanes lanesMatching(const Warp *warp, unsigned leader) {
    const Offer *wanted = &warp->offers[leader];
    if (LIKELY(!warp->offeredOtherwise && wanted->kind != CUEMU_MEET_ACTIVE))
        return warp->atCollective;
    Lanes group = 0;
    FOR_EACH_LANE(lane, warp->atCollective & wanted->mask) {
        const Offer *offer = &warp->offers[lane];
        bool matches = offer->mask == wanted->mask &&
                       (offer->name == wanted->name || strcmp(offer->name, wanted->name) == 0);
        if (matches &&
            (offer->kind != CUEMU_MEET_ACTIVE || waitsAt(warp, lane) == waitsAt(warp, leader)))
            group |= laneBit(lane);
    }
    return group;
}

static Lanes lanesOffering(const Warp *warp, Lanes group, uint64_t value) {
    Lanes same = 0;
    FOR_EACH_LANE(lane, group)
    same |= (Lanes)(warp->offers[lane].value == value) << lane;
    return same;
}

static uint64_t reduce(const Warp *warp, Lanes group) {
    const Offer *first = &warp->offers[firstLane(group)];
    uint64_t value = first->value;
    FOR_EACH_LANE(lane, group & (group - 1))
    value = ((cuemuCombine)first->argument)(value, warp->offers[lane].value);
    return value;
}

static const char *whereLaneIs(const Warp *warp, unsigned lane, const Offer *wanted) {
    if (!(warp->live & laneBit(lane)))
        return warp->exists & laneBit(lane) ? "has left the kernel"
                                            : "is beyond the end of the block";
    const char *place = emuPlace(emuLocate(waitsAt(warp, lane)));
    if (warp->atBarrier & laneBit(lane))
        return emuPhrase("waits at the barrier at %s", place);
    const Offer *offer = &warp->offers[lane];
    if (offer->mask != wanted->mask)
        return emuPhrase("called %s at %s with mask 0x%08x", offer->name, place, offer->mask);
    return emuPhrase("called %s at %s", offer->name, place);
}

Diagnostic *emuDiagnoseWholeWarp(const Warp *warp, Lanes group, const char *what) {
    Diagnostic *diagnostic = emuDiagnosticAt(&emuWorker.running, KIND_DIVERGENT_WARP,
                                             waitsAt(warp, firstLane(group)), 0);
    if (diagnostic->title.length)
        return NULL;
    emuAppend(&diagnostic->title, "%s %s %s, warp %u", what, warp->offers[firstLane(group)].name,
              emuInBlock(&emuWorker.running), warp->firstThread / WARP_SIZE);
    return diagnostic;
}

// Unlike a shuffle, such a call needs every lane, and all at the same line.
static NOINLINE void serveWholeWarp(const Warp *warp, Lanes group) {
    const Offer *offer = &warp->offers[firstLane(group)];
    Pc pc = waitsAt(warp, firstLane(group));
    Lanes here = 0, alike = 0;
    FOR_EACH_LANE(lane, group) {
        alike |= warp->offers[lane].argument == offer->argument ? laneBit(lane) : 0;
        if (waitsAt(warp, lane) == pc || !emuSettings.checks ||
            emuSameLine(emuLocate(waitsAt(warp, lane)), emuLocate(pc)))
            here |= laneBit(lane);
    }
    Diagnostic *diagnostic = here != UINT32_MAX && emuSettings.checks
                                 ? emuDiagnoseWholeWarp(warp, group, "not all lanes reach this")
                                 : NULL;
    if (diagnostic) {
        emuAppend(&diagnostic->detail, "only lanes 0x%08x came; lane %u %s", here, firstLane(~here),
                  whereLaneIs(warp, firstLane(~here), offer));
        emuAppend(&diagnostic->hint, "all 32 lanes must make this call together. Base any `if` "
                                     "around it on the warp's number, threadIdx.x / 32.");
    }
    if (offer->argument)
        ((Serve)offer->argument)(warp, alike);
}

static void answer(Warp *warp, Lanes group, cuemuMeeting kind) {
    if (kind == CUEMU_MEET_SHUFFLE) {
        FOR_EACH_LANE(lane, group) {
            unsigned source = (unsigned)warp->offers[lane].argument;
            warp->threads[lane].answer = LIKELY(group >> source & 1) ? warp->offers[source].value
                                                                     : readAbsentLane(warp, lane);
        }
    } else if (kind == CUEMU_MEET_MATCH) {
        for (Lanes left = group, same; left; left &= ~same) {
            same = lanesOffering(warp, left, warp->offers[firstLane(left)].value);
            FOR_EACH_LANE(lane, same)
            warp->threads[lane].answer = (uint64_t)group << WARP_SIZE | same;
        }
    } else if (kind == CUEMU_MEET_WHOLE_WARP) {
        serveWholeWarp(warp, group);
    } else if (kind != CUEMU_MEET_SYNC) {
        uint64_t all = kind == CUEMU_MEET_VOTE     ? lanesOffering(warp, group, 1)
                       : kind == CUEMU_MEET_REDUCE ? reduce(warp, group)
                                                   : group;
        FOR_EACH_LANE(lane, group)
        warp->threads[lane].answer = all;
    }
}

static void release(Warp *warp, Lanes group) {
    cuemuMeeting kind = warp->offers[firstLane(group)].kind;
    answer(warp, group, kind);
    if (kind != CUEMU_MEET_ACTIVE && emuWorker.mode == MODE_EXACT)
        emuOrderLanes(emuWorker.running.block, warp, group);
    if (kind != CUEMU_MEET_ACTIVE && group == warp->live)
        tickWarpMet(&emuWorker.screen.ticks);
    warp->atCollective &= ~group;
    warp->offeredOtherwise &= ~group;
    warp->ready |= group;
}

static void reportAbsent(const Warp *warp, Lanes group, Lanes absent) {
    const Offer *offer = &warp->offers[firstLane(group)];
    Diagnostic *diagnostic = emuDiagnosticAt(&emuWorker.running, KIND_DIVERGENT_WARP,
                                             waitsAt(warp, firstLane(group)), 0);
    if (diagnostic->title.length)
        return;
    emuAppend(&diagnostic->title, "not all lanes in the mask reach this %s %s, warp %u",
              offer->name, emuInBlock(&emuWorker.running), warp->firstThread / WARP_SIZE);
    emuAppend(&diagnostic->detail, "the mask is 0x%08x, but only lanes 0x%08x came; lane %u %s",
              offer->mask, group, firstLane(absent), whereLaneIs(warp, firstLane(absent), offer));
    emuAppend(&diagnostic->hint,
              "make the call outside the `if`, or get the mask from __ballot_sync before it.");
}

bool emuCompleteCollectives(Warp *warp) {
    Lanes askingWhoIsActive = 0;
    for (Lanes left = warp->atCollective; left;) {
        const Offer *offer = &warp->offers[firstLane(left)];
        Lanes group = lanesMatching(warp, firstLane(left));
        left &= ~group;
        if (offer->kind == CUEMU_MEET_ACTIVE)
            askingWhoIsActive = askingWhoIsActive ? askingWhoIsActive : group;
        else if (group == (offer->mask & warp->live))
            release(warp, group);
    }
    // __activemask is answered last, once no other lane can catch up.
    if (!warp->ready && askingWhoIsActive)
        release(warp, askingWhoIsActive);
    return warp->ready != 0;
}

// A GPU would hang here. Going on with the lanes that came lets later mistakes be found too.
bool emuBreakCollectives(Block *block) {
    bool anyBroken = false;
    for (Warp *warp = block->warps; warp < block->warps + block->warpCount; warp++) {
        if (!warp->atCollective)
            continue;
        unsigned leader = firstLane(warp->atCollective);
        Lanes group = lanesMatching(warp, leader);
        if (warp->offers[leader].kind != CUEMU_MEET_WHOLE_WARP || !emuSettings.checks)
            reportAbsent(warp, group, warp->offers[leader].mask & warp->live & ~group);
        release(warp, group);
        anyBroken = true;
    }
    return anyBroken;
}
