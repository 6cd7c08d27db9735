// Output buffers are often fresh from cudaMalloc. Such pages are known to be zero, and need no
// copy.
#include "checks/undo.h"

#include "memory/bits.h"
#include "support/cores.h"

static void save(Undo *undo, Page page) {
    const Buffer *buffer = page.buffer;
    size_t end = page.offset + bytesOf(page);
    if (buffer->space != SPACE_DEVICE ||
        emuFindBit(buffer->written, page.offset, end, true) < end) {
        page.copy = undo->spare.count ? undo->spare.items[--undo->spare.count] : malloc(PAGE_BYTES);
        if (!page.copy)
            emuOutOfMemory();
        memcpy(page.copy, (const void *)addressOf(page), bytesOf(page));
    }
    APPEND(undo->saved, page);
}

void emuClaimPage(Undo *undo, Buffer *buffer, size_t offset, bool writes) {
    _Atomic uint8_t *state = &buffer->watch->pages[offset >> PAGE_SHIFT];
    Page page = {buffer, offset / PAGE_BYTES * PAGE_BYTES, NULL};
    uint8_t before = atomic_fetch_or(state, PAGE_LISTED | (writes ? PAGE_SAVING : 0));
    if (!(before & PAGE_LISTED))
        APPEND(undo->listed, page);
    if (writes && !(before & PAGE_SAVING)) {
        save(undo, page);
        atomic_store_explicit(state, PAGE_LISTED | PAGE_SAVING | PAGE_SAVED, memory_order_release);
    }
    for (unsigned rounds = 0; writes && !(*state & PAGE_SAVED);)
        emuWaitALittle(&rounds);
}

static void setWritten(Buffer *buffer, size_t offset, size_t bytes) {
    if (offset + bytes > buffer->writtenBelow)
        emuSetBits(buffer->written, offset, bytes, true);
    if (buffer->byKernel)
        emuSetBits(buffer->byKernel, offset, bytes, true);
}

static void noteWrites(Page page, const uint64_t *marks, size_t lines) {
    unsigned shift = page.buffer->watch->unitShift;
    size_t whole = 0;
    while (whole < lines && (uint32_t)marks[whole] == UINT32_MAX)
        whole++;
    setWritten(page.buffer, page.offset, whole * LINE_UNITS << shift);
    for (size_t line = whole; line < lines; line++) {
        for (uint64_t units = (uint32_t)marks[line]; units;) {
            size_t first = (size_t)__builtin_ctzll(units);
            size_t count = (size_t)__builtin_ctzll(~(units >> first));
            setWritten(page.buffer, page.offset + ((line * LINE_UNITS + first) << shift),
                       count << shift);
            units &= UINT64_MAX << (first + count);
        }
    }
}

static void tidy(Page page, bool keep) {
    const Buffer *buffer = page.buffer;
    const Watch *watch = buffer->watch;
    size_t lineBytes = (size_t)LINE_UNITS << watch->unitShift;
    size_t lines = roundUp(bytesOf(page), lineBytes) / lineBytes;
    uint64_t *marks = (uint64_t *)watch->marks + page.offset / lineBytes;
    if (keep && (buffer->byKernel || page.offset + bytesOf(page) > buffer->writtenBelow))
        noteWrites(page, marks, lines);
    memset(marks, 0, lines * sizeof *marks);
    atomic_store_explicit(&watch->pages[page.offset >> PAGE_SHIFT], 0, memory_order_relaxed);
}

void emuFinishUndo(Undo *undo, bool keep) {
    while (undo->saved.count) {
        Page page = undo->saved.items[--undo->saved.count];
        void *contents = (void *)addressOf(page);
        if (!keep && page.copy)
            memcpy(contents, page.copy, bytesOf(page));
        else if (!keep)
            memset(contents, 0, bytesOf(page));
        if (page.copy)
            APPEND(undo->spare, page.copy);
    }
    while (undo->listed.count)
        tidy(undo->listed.items[--undo->listed.count], keep);
}

uint64_t emuDigestChanges(const Undo *undo) {
    uint64_t sum = 0;
    for (size_t i = 0; i < undo->saved.count; i++) {
        Page page = undo->saved.items[i];
        sum += emuDigest(addressOf(page), (const void *)addressOf(page), bytesOf(page));
    }
    return sum;
}

void emuFreeUndo(Undo *undo) {
    for (size_t i = 0; i < undo->spare.count; i++)
        free(undo->spare.items[i]);
    free(undo->spare.items);
    free(undo->saved.items);
    free(undo->listed.items);
}
