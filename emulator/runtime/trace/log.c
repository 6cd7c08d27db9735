// Every list here has a fixed limit, so that a trace of any launch stays small enough to draw.
#include "trace/log.h"

#include "checks/written.h"

enum { MOST_BUFFERS = 24, MOST_SITES = 400, MOST_MARKS = 8192, MOST_MARKS_IN_BUFFER = 2048 };
enum { MARK_SLOTS = 16381, CONSTANT_LOOKBACK = 256, NONE = -1 };

// The sample is the first blocks and the last, where the mistakes of an uneven size show.
enum { MOST_RUNS = 10000, RUNS_SAVED_FOR_LAST_BLOCK = 2000 };

LaunchLog emuLog;
static uint16_t markSlots[MARK_SLOTS]; // A hash table of indices into the marks, plus 1.

static void freeBitmaps(const LoggedBuffer *logged) {
    emuFreeSparse(logged->read, bitmapBytes(logged->buffer.capacity));
    emuFreeSparse(logged->written, bitmapBytes(logged->buffer.capacity));
}

static int indexOfBuffer(const Buffer *buffer) {
    for (size_t i = 0; i < emuLog.buffers.count; i++) {
        const LoggedBuffer *known = &emuLog.buffers.items[i];
        if (known->live == buffer && known->buffer.base == buffer->base &&
            known->buffer.capacity == buffer->capacity)
            return (int)i;
    }
    // Every thread may malloc a buffer of its own, and those must leave room for the rest.
    if (emuLog.buffers.count < MOST_BUFFERS / (buffer->fromKernel ? 3 : 1)) {
        LoggedBuffer logged = {.live = buffer,
                               .buffer = *buffer,
                               .read = emuAllocateSparse(bitmapBytes(buffer->capacity)),
                               .written = emuAllocateSparse(bitmapBytes(buffer->capacity))};
        if (logged.read && logged.written) {
            APPEND(emuLog.buffers, logged);
            return (int)emuLog.buffers.count - 1;
        }
        freeBitmaps(&logged);
    }
    emuLog.buffersLeftOut = true;
    return NONE;
}

void emuOpenLog(const Launch *launch) {
    emuLog.wholeBlocks = volumeOf(launch->grid);
    emuLog.lastBlockWhole = true;
    // A buffer that is passed to the kernel and never touched is worth seeing too.
    const uintptr_t *words = launch->closure;
    for (size_t i = 0; i < MIN(launch->closureBytes / sizeof *words, MOST_BUFFERS / 2); i++) {
        const Buffer *buffer = emuBufferAt(words[i]);
        if (buffer && holds(buffer, words[i], 1))
            indexOfBuffer(buffer);
    }
}

void emuCloseLog(void) {
    for (size_t i = 0; i < emuLog.buffers.count; i++)
        freeBitmaps(&emuLog.buffers.items[i]);
    if (emuLog.marks.count)
        memset(markSlots, 0, sizeof markSlots);
    free(emuLog.buffers.items);
    free(emuLog.sites.items);
    free(emuLog.requests.items);
    free(emuLog.marks.items);
    emuLog = (LaunchLog){0};
}

static bool isLastBlock(const Running *by) {
    return by->block->index + 1 == volumeOf(by->launch->grid);
}

static void noteMissingRequest(const Running *by) {
    emuLog.wholeBlocks = MIN(emuLog.wholeBlocks, by->block->index);
    emuLog.lastBlockWhole &= !isLastBlock(by);
}

static int indexOfSite(const Running *by, Site site) {
    for (size_t i = 0; i < emuLog.sites.count; i++) {
        const Site *known = &emuLog.sites.items[i];
        if (known->buffer == site.buffer && known->kind == site.kind &&
            known->bytes == site.bytes && emuSameLine(known->where, site.where))
            return (int)i;
    }
    if (emuLog.sites.count == MOST_SITES) {
        emuLog.sitesLeftOut = true;
        noteMissingRequest(by);
        return NONE;
    }
    APPEND(emuLog.sites, site);
    return (int)emuLog.sites.count - 1;
}

LaneRun emuTakeRun(const LoggedRequest *request, Lanes *lanes) {
    unsigned first = firstLane(*lanes);
    LaneRun run = {first, 0, request->offsets[first], 0};
    for (unsigned lane = first; lane < WARP_SIZE && *lanes & laneBit(lane); lane++) {
        if (run.count == 1)
            run.stride = request->offsets[lane] - run.offset;
        if (request->offsets[lane] != run.offset + run.stride * (ptrdiff_t)run.count)
            break;
        run.count++;
        *lanes &= ~laneBit(lane);
    }
    return run;
}

static bool isSampleFull(const Running *by) {
    return emuLog.runs >= MOST_RUNS - (isLastBlock(by) ? 0 : RUNS_SAVED_FOR_LAST_BLOCK);
}

static void keep(const Running *by, LoggedRequest *request) {
    request->block = by->block->index;
    request->warp = threadNumber(by) / WARP_SIZE;
    for (Lanes lanes = request->lanes; lanes; emuLog.runs++)
        emuTakeRun(request, &lanes);
    APPEND(emuLog.requests, *request);
}

// Moves the lanes that share the first lane's buffer from `lanes` to `part`.
static const Buffer *takePart(const Request *request, Lanes *lanes, LoggedRequest *part) {
    const Buffer *buffer = emuBufferAt(request->addresses[firstLane(*lanes)]);
    part->lanes = 0;
    FOR_EACH_LANE(lane, *lanes) {
        if (emuBufferAt(request->addresses[lane]) != buffer)
            continue;
        part->lanes |= laneBit(lane);
        part->offsets[lane] = buffer ? (ptrdiff_t)(request->addresses[lane] - buffer->base) : 0;
    }
    *lanes &= ~part->lanes;
    return buffer;
}

void emuLogRequest(const Running *by, const Request *request, Lanes lanes, unsigned cost) {
    bool sampled = !isSampleFull(by);
    if (!sampled)
        noteMissingRequest(by);
    LoggedRequest part = {.cost = cost};
    while (lanes) {
        const Buffer *buffer = takePart(request, &lanes, &part);
        int index = buffer ? indexOfBuffer(buffer) : NONE;
        if (index == NONE)
            continue;
        int site = indexOfSite(by, (Site){.where = request->where,
                                          .kind = request->kind,
                                          .buffer = (unsigned)index,
                                          .bytes = request->bytes});
        if (site == NONE)
            continue;
        if (!part.continues) {
            emuLog.sites.items[site].requests++;
            emuLog.sites.items[site].cost += cost;
        }
        part.site = (unsigned)site;
        if (sampled)
            keep(by, &part);
        part.continues = true;
    }
}

// The counters leave constant memory out, so its reads come singly. To save room, one joins an
// earlier read of the same place by the lane before.
static void logConstantRead(unsigned buffer, ptrdiff_t offset, const Access *access) {
    const Running *by = access->by;
    int site = indexOfSite(by, (Site){.where = emuLocate(access->pc),
                                      .kind = REQUEST_READ,
                                      .buffer = buffer,
                                      .bytes = (unsigned)access->bytes});
    if (site == NONE)
        return;
    if (isSampleFull(by)) {
        noteMissingRequest(by);
        return;
    }
    unsigned lane = threadNumber(by) % WARP_SIZE;
    for (size_t back = 1; lane > 0 && back <= MIN(emuLog.requests.count, CONSTANT_LOOKBACK);
         back++) {
        LoggedRequest *earlier = &emuLog.requests.items[emuLog.requests.count - back];
        if (earlier->site == (unsigned)site && earlier->block == by->block->index &&
            earlier->warp == threadNumber(by) / WARP_SIZE && earlier->lanes >> (lane - 1) == 1 &&
            earlier->offsets[lane - 1] == offset) {
            earlier->lanes |= laneBit(lane);
            earlier->offsets[lane] = offset;
            return;
        }
    }
    LoggedRequest request = {.site = (unsigned)site, .lanes = laneBit(lane)};
    request.offsets[lane] = offset;
    keep(by, &request);
}

void emuLogAccess(const Buffer *buffer, const Access *access) {
    ptrdiff_t offset = (ptrdiff_t)(access->address - buffer->base);
    int index = indexOfBuffer(buffer);
    if (index == NONE || access->bytes == 0)
        return;
    LoggedBuffer *logged = &emuLog.buffers.items[index];
    logged->narrowest = logged->narrowest ? MIN(logged->narrowest, access->bytes) : access->bytes;
    if (buffer->space == SPACE_CONSTANT) {
        if (access->writes) // A fault: the write is never made.
            return;
        logConstantRead((unsigned)index, offset, access);
    }

    ptrdiff_t begin = MAX(offset, 0);
    ptrdiff_t end = MIN(offset + (ptrdiff_t)access->bytes, (ptrdiff_t)logged->buffer.bytes);
    if (begin >= end)
        return;
    if (access->writes)
        markWritten(logged->written, (size_t)begin, (size_t)(end - begin));
    if (!access->writes || access->style == STYLE_ATOMIC)
        markWritten(logged->read, (size_t)begin, (size_t)(end - begin));
}

// The slot that holds this mark, or the empty one where it belongs.
static uint16_t *slotOf(const Mark *mark, bool perBlock) {
    size_t hash = (size_t)mark->offset * 40503 + (size_t)mark->buffer * 2731;
    for (size_t slot = hash + (perBlock ? mark->block * 613 : 0);; slot++) {
        uint16_t *entry = &markSlots[slot % MARK_SLOTS];
        if (!*entry)
            return entry;
        const Mark *known = &emuLog.marks.items[*entry - 1];
        if (known->offset == mark->offset && known->buffer == mark->buffer &&
            known->kind == mark->kind && (!perBlock || known->block == mark->block) &&
            (mark->kind == KIND_OUT_OF_BOUNDS || emuSameLine(known->where, mark->where)))
            return entry;
    }
}

void emuLogMistake(DiagnosticKind kind, const Buffer *buffer, const Access *access) {
    const Running *by = access->by;
    int index = indexOfBuffer(buffer);
    if (index == NONE)
        return;
    Mark mark = {.kind = kind,
                 .buffer = (unsigned)index,
                 .thread = threadNumber(by),
                 .block = by->block->index,
                 .offset = (ptrdiff_t)(access->address - buffer->base),
                 .bytes = access->bytes,
                 .where = emuLocate(access->pc)};
    uint16_t *slot = slotOf(&mark, buffer->space == SPACE_SHARED);
    if (*slot)
        return;
    // Reads of unwritten memory often follow from a race, and must not crowd its marks out.
    LoggedBuffer *logged = &emuLog.buffers.items[index];
    unsigned *count = kind == KIND_UNINITIALIZED_READ ? &logged->blankReads : &logged->marks;
    if (*count == MOST_MARKS_IN_BUFFER || emuLog.marks.count == MOST_MARKS) {
        logged->kindsLeftOut |= (uint64_t)1 << kind;
        return;
    }
    ++*count;
    APPEND(emuLog.marks, mark);
    *slot = (uint16_t)emuLog.marks.count;
}
