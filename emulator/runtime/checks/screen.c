// What each level of watch does with an access. Stores to a buffer that nothing reads are gathered
// into runs, since neighbouring threads write neighbouring elements; a run is marked as a whole.
#include "checks/screen.h"

#include "checks/pitch.h"
#include "checks/written.h"
#include "support/settings.h"

static _Noreturn void startAgain(Screen *screen, const Buffer *buffer, const Running *by,
                                 Plan plan) {
    plan.key = emuPlanFor(buffer, by->launch).key;
    screen->wanted = plan;
    abandonRun(by);
}

static bool markStores(const Buffer *buffer, size_t offset, size_t bytes) {
    const Watch *watch = buffer->watch;
    bool clear = true;
    for (size_t unit = offset >> watch->unitShift, end = (offset + bytes) >> watch->unitShift;
         unit < end;) {
        size_t first = unit % LINE_UNITS, count = MIN(end - unit, LINE_UNITS - first);
        clear &= addMarks(&watch->marks[unit / LINE_UNITS],
                          UINT32_MAX >> (LINE_UNITS - count) << first, 0);
        unit += count;
    }
    return clear;
}

static void countTraffic(Screen *screen, const Buffer *buffer, size_t bytes, bool writes) {
    if (buffer->space != SPACE_SHARED && buffer->space != SPACE_CONSTANT)
        *(writes ? &screen->traffic->written : &screen->traffic->read) += bytes;
}

static void closeWindow(Screen *screen, const Running *by, Window *window) {
    const Buffer *buffer = window->buffer;
    if (buffer)
        countTraffic(screen, buffer, window->used, window->writes);
    // One thread may store twice, and only cells can tell that from a race.
    if (buffer && window->kind == WINDOW_RUN &&
        !markStores(buffer, window->begin - buffer->base, window->used))
        startAgain(screen, buffer, by, (Plan){.cells = true});
    window->freeBytes = window->bytes = window->used = 0;
    window->buffer = NULL;
}

static void aim(Screen *screen, Window *window, Buffer *buffer, const Access *access,
                WindowKind kind, Range range) {
    closeWindow(screen, access->by, window);
    listWindow(screen->windows, window);
    window->begin = range.begin;
    *(kind == WINDOW_FREE ? &window->freeBytes : &window->bytes) =
        startsWithin(range, access->bytes);
    window->buffer = buffer;
    window->kind = kind;
    window->writes = access->writes;
}

void emuScreenOpenWindow(Screen *screen, Window *window, const Access *access, Range range) {
    aim(screen, window, NULL, access, WINDOW_FREE, range);
}

static bool isBlank(const Buffer *buffer, const Access *access) {
    size_t offset = access->address - buffer->base;
    return offset >= buffer->writtenBelow && !anyWritten(buffer, offset, access->bytes);
}

static void tryBlankRead(Screen *screen, const Buffer *buffer, const Access *access) {
    if (!emuFillUnwritten(&screen->undefined, buffer, (Range){access->address, access->bytes}))
        abandonRun(access->by);
}

static void screenRead(Screen *screen, Buffer *buffer, const Access *access, Window *window) {
    if (isBlank(buffer, access))
        tryBlankRead(screen, buffer, access);
    if (window)
        aim(screen, window, buffer, access, emuSettings.reportPath ? WINDOW_COUNTED : WINDOW_FREE,
            (Range){buffer->base, buffer->writtenBelow});
}

static void claimPages(Screen *screen, Buffer *buffer, size_t offset, size_t bytes) {
    for (size_t at = offset / PAGE_BYTES * PAGE_BYTES; at < offset + bytes; at += PAGE_BYTES)
        claimPage(&screen->undo, buffer, at, true);
}

static void screenStore(Screen *screen, Buffer *buffer, const Access *access, Window *window) {
    size_t offset = access->address - buffer->base;
    claimPages(screen, buffer, offset, access->bytes);
    if (window) {
        size_t end = MIN(roundUp(offset + 1, PAGE_BYTES), endOfWatchedRow(buffer, offset));
        aim(screen, window, buffer, access, WINDOW_RUN, (Range){access->address, end - offset});
        window->used = access->bytes;
        return;
    }
    countTraffic(screen, buffer, access->bytes, true);
    if (!markStores(buffer, offset, access->bytes))
        startAgain(screen, buffer, access->by, (Plan){.cells = true});
}

static void screenGlobalAtomic(Screen *screen, Buffer *buffer, const Access *access) {
    size_t offset = access->address - buffer->base;
    if (isBlank(buffer, access))
        abandonRun(access->by);
    claimPages(screen, buffer, offset, access->bytes);
    countTraffic(screen, buffer, access->bytes, true);
    if (buffer->byKernel || offset + access->bytes > buffer->writtenBelow)
        markStores(buffer, offset, access->bytes); // Atomics do not clash.
}

Range emuScreenedForAtomics(const Buffer *buffer, uintptr_t address) {
    size_t page = (address - buffer->base) / PAGE_BYTES * PAGE_BYTES;
    if (buffer->byKernel || page >= buffer->writtenBelow)
        return (Range){0};
    return (Range){buffer->base + page, MIN(PAGE_BYTES, buffer->writtenBelow - page)};
}

// The cells of the stretch of memory around the offset, which `range` is set to.
static Cell *cellsAround(Screen *screen, Buffer *buffer, size_t offset, bool writes, Range *range) {
    if (buffer->space == SPACE_SHARED) {
        *range = (Range){buffer->base, buffer->bytes};
        return buffer->watch->cells;
    }
    claimPage(&screen->undo, buffer, offset, writes);
    CellLine *line = emuLineOfCells(&screen->lines, buffer, offset);
    size_t bytes = (size_t)LINE_UNITS << buffer->watch->unitShift;
    *range = (Range){buffer->base + line->offset, MIN(bytes, buffer->bytes - line->offset)};
    return line->cells;
}

static void screenCells(Screen *screen, Buffer *buffer, const Access *access, Window *window) {
    unsigned shift = buffer->watch->unitShift, thread = threadNumber(access->by);
    Range range = {0};
    Cell *cells = NULL;
    bool anyValue = access->writes;
    uintptr_t at = access->address;
    do {
        if (!cells || at - range.begin >= range.bytes)
            cells = cellsAround(screen, buffer, at - buffer->base, access->writes, &range);
        Cell *cell = &cells[(at - range.begin) >> shift];
        bool clear = access->style == STYLE_ATOMIC ? updateCell(&screen->ticks, cell, thread)
                     : access->writes              ? writeCell(&screen->ticks, cell, thread)
                                                   : readCell(&screen->ticks, cell, thread);
        anyValue |= clear;
        if (!clear && !access->writes && cell->changed == UNWRITTEN) // A struct's padding, perhaps.
            cell->read =
                isBehind(&screen->ticks, cell->read) ? tickOf(&screen->ticks, thread) : cell->read;
        else if (!clear)
            abandonRun(access->by);
    } while ((at += 1u << shift) < access->address + access->bytes);
    if (!anyValue && buffer->space != SPACE_SHARED)
        abandonRun(access->by);
    if (!anyValue)
        tryBlankRead(screen, buffer, access);
    if (access->writes)
        countTraffic(screen, buffer, access->bytes, true);
    if (window) {
        aim(screen, window, buffer, access, shift ? WINDOW_CELLS : WINDOW_BYTE_CELLS, range);
        window->cells = cells;
    }
}

void emuScreenAccess(Screen *screen, Buffer *buffer, const Access *access, Window *window) {
    const Running *by = access->by;
    WatchLevel needed = access->style == STYLE_ATOMIC ? WATCH_ATOMICS
                        : access->writes              ? WATCH_STORES
                                                      : WATCH_READS;
    const Watch *watch = currentWatch(buffer, screen->attempt);
    bool shared = buffer->space == SPACE_SHARED;
    if (UNLIKELY(!watch) &&
        (shared || !(watch = emuStartWatch(buffer, by->launch, screen->attempt, needed))))
        abandonRun(by);
    // Atomics are put off, so nothing else may look at their buffer.
    if (!shared && (needed == WATCH_ATOMICS) != (watch->level == WATCH_ATOMICS))
        abandonRun(by);
    if (access->writes && isFirstPaddingStore(buffer, access))
        abandonRun(by);
    if (watch->level != needed && watch->level != WATCH_CELLS)
        startAgain(screen, buffer, by, (Plan){.cells = true});
    if (watch->level != WATCH_READS &&
        ((access->address - buffer->base) | access->bytes) % (1u << watch->unitShift))
        startAgain(screen, buffer, by, (Plan){.bytewise = true});

    if (needed != WATCH_STORES)
        countTraffic(screen, buffer, access->bytes, false);
    if (watch->level == WATCH_CELLS)
        screenCells(screen, buffer, access, window);
    else if (needed == WATCH_READS)
        screenRead(screen, buffer, access, window);
    else if (needed == WATCH_STORES)
        screenStore(screen, buffer, access, window);
    else
        screenGlobalAtomic(screen, buffer, access);
}

void emuScreenCopyInFlight(const Buffer *shared, const Access *write, bool inFlight) {
    const Watch *watch = shared->watch;
    size_t offset = write->address - shared->base;
    for (size_t unit = offset >> watch->unitShift;
         unit < (offset + write->bytes) >> watch->unitShift; unit++)
        watch->cells[unit].changed = inFlight ? IN_FLIGHT : UNWRITTEN;
}

void emuScreenSharedWiped(Screen *screen, Buffer *shared, const Running *by) {
    const Watch *watch = currentWatch(shared, screen->attempt);
    if (!watch && !(watch = emuStartWatch(shared, by->launch, screen->attempt, WATCH_CELLS)))
        abandonRun(by);
    memset(watch->cells, 0, ((shared->bytes >> watch->unitShift) + 1) * sizeof(Cell));
}

void emuScreenBlockEnds(Screen *screen, const Running *by) {
    if (screen->lines.used == 0)
        return;
    for (unsigned i = 0; i < screen->windows->openedCount; i++) {
        Window *window = &screen->windows->all[screen->windows->opened[i]];
        if (window->buffer && window->buffer->space != SPACE_SHARED &&
            window->buffer->watch->level == WATCH_CELLS)
            closeWindow(screen, by, window);
    }
    if (!emuFoldLines(&screen->lines))
        abandonRun(by);
}

void emuScreenWorkEnds(Screen *screen, const Running *by) {
    for (unsigned i = 0; i < screen->windows->openedCount; i++)
        closeWindow(screen, by, &screen->windows->all[screen->windows->opened[i]]);
}

void emuFinishScreen(Screen *screen, bool keep) {
    emuDropLines(&screen->lines);
    emuFinishUndo(&screen->undo, keep);
    emuEndTrial(&screen->undefined);
    screen->wanted = (Plan){0};
}

void emuFreeScreen(Screen *screen) {
    emuFreeLines(&screen->lines);
    emuFreeUndo(&screen->undo);
    free(screen->undefined.filled.items);
}
