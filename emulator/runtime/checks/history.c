// A view is worked out once for each operation. Its horizon then lets one comparison pass nearly
// every stamp.
#include "checks/history.h"

#include "checks/ordering.h"
#include "checks/shadow.h"
#include "report/observer.h"
#include "report/phrases.h"

static PastOperation history[REMEMBERED_OPERATIONS];
static uint64_t total; // Operation i is history[i % REMEMBERED_OPERATIONS].

static struct {
    const Operation *operation; // Null for the host.
    const Clock *clock;         // Null if the view is out of date.
    uint64_t firstUnordered;
    uint64_t number; // Changes with the view.
} view;

static Epoch hostPolledAt;

static PastOperation *past(uint64_t index) {
    return &history[index % REMEMBERED_OPERATIONS];
}

static uint64_t oldest(void) {
    return total > REMEMBERED_OPERATIONS ? total - REMEMBERED_OPERATIONS : 0;
}

static bool isOrdered(const PastOperation *operation) {
    return view.clock->serials[operation->slot] >= operation->serial;
}

static void takeView(const Clock *clock) {
    view.clock = clock;
    view.number++;
    view.firstUnordered = oldest();
    while (view.firstUnordered < total && isOrdered(past(view.firstUnordered)))
        view.firstUnordered++;
    emuOrder.horizon = firstStampOf(
        view.firstUnordered < total ? past(view.firstUnordered)->firstEpoch : nextEpoch());
}

void emuNoteUse(Region region, bool writes) {
    if (region.address)
        APPEND(past(total - 1)->uses, (RegionUse){region, writes});
}

static void remember(const Operation *operation) {
    PastOperation *entry = past(total++);
    *entry = (PastOperation){
        .serial = operation->serial,
        .slot = operation->slot,
        .streamNumber = operation->streamNumber,
        .firstEpoch = nextEpoch(),
        .isCopy = operation->kind == OP_COPY || operation->kind == OP_SET,
        .isStaged = operation->isStaged,
        .allocates = operation->kind == OP_ALLOCATE,
        .call = operation->call,
        .kernel = operation->kind == OP_LAUNCH ? operation->launch.kernel->source->name : NULL,
        .pc = operation->pc,
        .uses = {entry->uses.items, 0, entry->uses.capacity},
    };
    emuNoteUse(operation->to, true);
    emuNoteUse(operation->from, false);
}

void emuBeginOperation(const Operation *operation) {
    if (isRemembered(operation))
        remember(operation);
    view.operation = operation;
    takeView(&operation->clock);
}

bool emuFollowsAllOthers(void) {
    return view.firstUnordered == total;
}

void emuEndOperation(void) {
    if (view.operation->kind == OP_LAUNCH)
        past(total - 1)->fenced = emuOrder.hasFenced;
    view.operation = NULL;
    view.clock = NULL;
}

void emuTakeHostView(const Clock *hostClock) {
    if (!view.clock) // A host function in a stream keeps its stream's view.
        takeView(hostClock);
}

void emuForgetHostView(void) {
    view.clock = NULL;
}

void emuNoteHostPoll(void) {
    hostPolledAt = emuOrder.epoch;
}

void emuNoteCopied(Buffer *buffer) {
    if (buffer)
        shadowOf(buffer)->newestCopy = firstStampOf(emuOrder.epoch);
}

const PastOperation *emuOperationAt(Epoch epoch) {
    uint64_t low = oldest(), high = total;
    if (low == high || epoch < past(low)->firstEpoch)
        return NULL;
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        *(past(middle)->firstEpoch <= epoch ? &low : &high) = middle;
    }
    return past(low);
}

bool emuOperationComesBefore(Epoch epoch, AccessStyle earlier, const Access *later) {
    const PastOperation *operation = emuOperationAt(epoch);
    if (!operation || isOrdered(operation) ||
        (earlier != STYLE_PLAIN && later->style != STYLE_PLAIN))
        return true;
    // A kernel can hand data over with a fence and a flag, as a block can.
    Epoch acquiredAt = later->by ? later->by->block->acquiredAt : hostPolledAt;
    return operation->fenced && acquiredAt >= epoch;
}

static const char *streamName(int number) {
    if (number < 0)
        return emuPhrase("node %d of the graph", -number);
    return number ? emuPhrase("stream %d", number) : "the default stream";
}

Diagnostic *emuReportUnordered(const Buffer *buffer, const Access *access,
                               const PastOperation *earlier, Pc earlierPc, bool earlierWrote) {
    DiagnosticKind kind = view.operation ? KIND_STREAM_RACE : KIND_MISSING_WAIT;
    observeMistake(kind, buffer, access);
    Diagnostic *diagnostic = emuDiagnose(access->by, kind, access->pc, earlierPc, 0);
    if (!diagnostic)
        return NULL;
    const char *verb = access->writes ? "writes" : "reads";
    const char *other = earlier->kernel ? emuPhrase("kernel %s (launched at %s)", earlier->kernel,
                                                    emuPlace(emuLocate(earlier->pc)))
                                        : earlier->call;
    const char *conflict = emuPhrase("%s it at %s",
                                     earlier->allocates ? "allocates"
                                     : earlierWrote     ? "writes"
                                                        : "reads",
                                     emuPlace(emuLocate(earlierPc)));
    if (!view.operation) {
        emuAppend(&diagnostic->title, "the host %s memory that a pending %s uses", verb,
                  earlier->kernel   ? "kernel"
                  : earlier->isCopy ? "copy"
                                    : "library call");
        emuAppend(&diagnostic->detail, "%s\n%s %s, and nothing has waited for it",
                  emuElementInFull(buffer, access), other, conflict);
        emuAppend(&diagnostic->hint, "call %s first.",
                  earlier->streamNumber ? "cudaStreamSynchronize on that stream"
                                        : "cudaDeviceSynchronize()");
        return diagnostic;
    }
    emuAppend(&diagnostic->title, "race between streams %s",
              !access->by ? emuPhrase("in %s", view.operation->call) : emuInThread(access->by));
    emuAppend(&diagnostic->detail, "in %s, this %s %s\n", streamName(view.operation->streamNumber),
              verb, emuElementInFull(buffer, access));
    emuAppend(&diagnostic->detail, "in %s, %s %s, and nothing orders the two",
              streamName(earlier->streamNumber), other, conflict);
    if (earlier->isStaged)
        emuAppend(&diagnostic->hint,
                  "a copy from pageable memory may return before its data has arrived, and this "
                  "stream does not wait for that one. Copy with %sAsync in this stream, or "
                  "call cudaDeviceSynchronize() after the copy.",
                  earlier->call);
    else if (view.operation->streamNumber < 0 && earlier->streamNumber < 0)
        emuAppend(&diagnostic->hint, "make one node depend on the other.");
    else
        emuAppend(&diagnostic->hint,
                  "put both in one stream, or record an event after the first and "
                  "make the second stream wait for it with cudaStreamWaitEvent.");
    return diagnostic;
}

static bool overlaps(Region region, const Access *access) {
    if (access->address >= region.address + spanOf(region) ||
        access->address + access->bytes <= region.address)
        return false;
    if (region.height == 1 || access->address < region.address)
        return true;
    size_t column = (access->address - region.address) % region.pitch;
    return column < region.width || column + access->bytes > region.pitch;
}

// Shrinks the buffer's safe part, which holds the access, so that it leaves out the region.
static void exclude(Buffer *buffer, Region region, const Access *access) {
    Shadow *shadow = buffer->shadow;
    if (!holds(buffer, region.address, 1))
        return;
    size_t begin = region.address - buffer->base, end = begin + spanOf(region);
    if (end <= access->address - buffer->base)
        shadow->safeBegin = MAX(shadow->safeBegin, end);
    else
        shadow->safeEnd = MIN(shadow->safeEnd, begin);
}

void emuCheckAgainstCopies(Buffer *buffer, const Access *access) {
    Shadow *shadow = buffer->shadow;
    size_t offset = access->address - buffer->base;
    if (shadow->safeFor == view.number && offset >= shadow->safeBegin &&
        offset + access->bytes <= shadow->safeEnd)
        return;
    shadow->safeFor = view.number;
    shadow->safeBegin = 0;
    shadow->safeEnd = buffer->bytes;
    for (uint64_t i = view.firstUnordered; i < total; i++) {
        const PastOperation *copy = past(i);
        if (copy->kernel || isOrdered(copy))
            continue;
        bool reported = false;
        for (size_t j = 0; j < copy->uses.count; j++) {
            RegionUse use = copy->uses.items[j];
            if (!reported && (use.writes || access->writes) && overlaps(use.region, access)) {
                Access first = *access;
                first.address = MAX(access->address, use.region.address);
                first.bytes = 1;
                emuReportUnordered(buffer, &first, copy, copy->pc, use.writes);
                reported = true;
            }
            exclude(buffer, use.region, access);
        }
    }
}

static void checkPlane(const Buffer *buffer, const Plane *plane, const Access *access) {
    if (plane->newest < emuOrder.horizon)
        return;
    unsigned shift = buffer->shadow->unitShift;
    size_t offset = access->address - buffer->base;
    Epoch knownOrdered = 0;
    for (size_t unit = offset >> shift; unit <= (offset + access->bytes - 1) >> shift; unit++) {
        Stamp stamp = plane->stamps[unit];
        bool wrote = plane == &buffer->shadow->writes || styleOf(stamp) == STYLE_ATOMIC;
        if (stamp < emuOrder.horizon || epochOf(stamp) == knownOrdered ||
            !(wrote || access->writes))
            continue;
        if (!emuOperationComesBefore(epochOf(stamp), styleOf(stamp), access)) {
            Access first = *access;
            first.address = MAX(access->address, buffer->base + (unit << shift));
            first.bytes = (size_t)1 << shift;
            Diagnostic *diagnostic = emuReportUnordered(
                buffer, &first, emuOperationAt(epochOf(stamp)), pcOf(stamp), wrote);
            if (diagnostic && !view.operation && !access->writes && styleOf(stamp) == STYLE_ATOMIC)
                diagnostic->excused = emuIsPeek(access->pc);
            return;
        }
        knownOrdered = epochOf(stamp);
    }
}

void emuCheckRange(Buffer *buffer, const Access *access) {
    const Shadow *shadow = buffer->shadow;
    if (!shadow)
        return;
    if (shadow->newestCopy >= emuOrder.horizon)
        emuCheckAgainstCopies(buffer, access);
    checkPlane(buffer, &shadow->writes, access);
    if (access->writes || shadow->hasAtomics) {
        checkPlane(buffer, &shadow->reads, access);
        checkPlane(buffer, &shadow->olderReads, access);
    }
}
