// The screen shows, cheaply and on every core, that a launch has no race and reads nothing
// unwritten. It names no mistake. At the first doubt it abandons the launch, which is undone and
// run again: screened more closely if that may help, and otherwise under the exact checks.
#ifndef CUEMU_CHECKS_SCREEN_H
#define CUEMU_CHECKS_SCREEN_H

#include "checks/lines.h"
#include "checks/undefined.h"
#include "checks/undo.h"
#include "checks/windows.h"

typedef struct {
    unsigned long long read, written; // Bytes of global memory.
} Traffic;

// One worker's.
typedef struct {
    Ticks ticks;
    uint64_t attempt;
    Windows *windows;
    Traffic *traffic;
    CellLines lines;
    Undo undo;
    Undefined undefined;
    Plan wanted; // Why it abandoned the launch, if a closer watch would do.
} Screen;

// For an access that lies within its buffer. `window` may be null; if not, it is aimed anew.
void emuScreenAccess(Screen *screen, Buffer *buffer, const Access *access, Window *window);

// Does the work of an access that lies in its window. False if it needs emuScreenAccess after all.
ALWAYS_INLINE bool screenInWindow(const Ticks *ticks, Window *window, unsigned thread,
                                  size_t offset, size_t bytes, bool writes) {
    if (LIKELY(window->kind == (bytes < sizeof(uint32_t) ? WINDOW_BYTE_CELLS : WINDOW_CELLS))) {
        size_t unit = bytes < sizeof(uint32_t) ? 1 : sizeof(uint32_t);
        if (UNLIKELY(offset % unit))
            return false;
        for (size_t i = 0; i < bytes / unit; i++) {
            Cell *cell = &window->cells[offset / unit + i];
            if (UNLIKELY(
                    !(writes ? writeCell(ticks, cell, thread) : readCell(ticks, cell, thread))))
                return false;
        }
    } else if (writes ? window->kind != WINDOW_RUN || offset != window->used
                      : window->kind != WINDOW_COUNTED) {
        return false;
    }
    window->used += bytes;
    return true;
}

// For memory of the host that a kernel may read.
void emuScreenOpenWindow(Screen *screen, Window *window, const Access *access, Range range);

// The range around a global atomic in which more of them need no check.
Range emuScreenedForAtomics(const Buffer *buffer, uintptr_t address);

// Between the start of an asynchronous copy and its landing, every access is a doubt.
void emuScreenCopyInFlight(const Buffer *shared, const Access *write, bool inFlight);

void emuScreenSharedWiped(Screen *screen, Buffer *shared, const Running *by);
void emuScreenBlockEnds(Screen *screen, const Running *by);
void emuScreenWorkEnds(Screen *screen, const Running *by); // The worker has no more blocks.

// When every worker has stopped.
void emuFinishScreen(Screen *screen, bool keep);
void emuFreeScreen(Screen *screen);

#endif
