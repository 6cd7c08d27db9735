// A screened launch can be taken back. Before a page of a buffer first changes, the worker that is
// about to change it keeps a copy. The list of pages also tells what to tidy afterwards, so a small
// launch on a large buffer stays cheap.
#ifndef CUEMU_CHECKS_UNDO_H
#define CUEMU_CHECKS_UNDO_H

#include "checks/watch.h"

enum { PAGE_BYTES = 1 << PAGE_SHIFT };
enum { PAGE_LISTED = 1, PAGE_SAVING = 2, PAGE_SAVED = 4 };

typedef struct {
    Buffer *buffer;
    size_t offset;
    void *copy; // Null for a page that nothing had written.
} Page;

static inline uintptr_t addressOf(Page page) {
    return page.buffer->base + page.offset;
}

static inline size_t bytesOf(Page page) {
    return MIN(PAGE_BYTES, page.buffer->bytes - page.offset);
}

// One worker's.
typedef struct {
    LIST(Page) listed, saved;
    LIST(void *) spare;
} Undo;

void emuClaimPage(Undo *undo, Buffer *buffer, size_t offset, bool writes);

// Must come before a page gets a mark, and before it is written.
ALWAYS_INLINE void claimPage(Undo *undo, Buffer *buffer, size_t offset, bool writes) {
    uint8_t state =
        atomic_load_explicit(&buffer->watch->pages[offset >> PAGE_SHIFT], memory_order_acquire);
    if (UNLIKELY(!(state & (writes ? PAGE_SAVED : PAGE_LISTED))))
        emuClaimPage(undo, buffer, offset, writes);
}

// When every worker has stopped: notes what was written, or puts the old contents back.
void emuFinishUndo(Undo *undo, bool keep);

// Of the pages that it saved, as they now are. The workers' digests can be added in any order.
uint64_t emuDigestChanges(const Undo *undo);
void emuFreeUndo(Undo *undo);

#endif
