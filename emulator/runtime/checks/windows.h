// A load or store in the program nearly always touches what it touched last time. So each has a
// window: a range of addresses for which the work is already known, and often none. Only an access
// outside its window has to find its buffer.
//
// Each thread of the process has its own windows. Places in the program that share one only slow
// each other down.
#ifndef CUEMU_CHECKS_WINDOWS_H
#define CUEMU_CHECKS_WINDOWS_H

#include "checks/cells.h"
#include "cuemu/inline_hooks.h"
#include "memory/buffer.h"

typedef enum {
    WINDOW_FREE,
    WINDOW_CELLS,
    WINDOW_BYTE_CELLS,
    WINDOW_RUN,
    WINDOW_COUNTED
} WindowKind;

typedef struct {
    _Alignas(CUEMU_WINDOW_BYTES) uintptr_t begin;
    size_t freeBytes; // An access that starts within this many bytes of `begin` needs nothing.
    size_t bytes;     // Within this many, it needs what `kind` says.
    Cell *cells;      // Of the unit at `begin`.
    size_t used;      // How many bytes have gone through. For a run of stores, that is its length.
    Buffer *buffer;
    WindowKind kind;
    bool writes, isListed;
} Window;

// There are CUEMU_WINDOWS_OF_A_KIND for reads of each size from 1 to 16, and as many for writes.
enum { WINDOW_COUNT = 10 * CUEMU_WINDOWS_OF_A_KIND };

typedef struct {
    Window all[WINDOW_COUNT];
    uint16_t opened[WINDOW_COUNT];
    unsigned openedCount;
} Windows;

ALWAYS_INLINE Window *windowOf(Windows *windows, size_t bytes, bool writes, size_t place) {
    size_t kind = 2 * (size_t)__builtin_ctzl(bytes) + writes;
    return &windows->all[kind * CUEMU_WINDOWS_OF_A_KIND + place % CUEMU_WINDOWS_OF_A_KIND];
}

// How many addresses an access of this size can start at, and stay inside the range.
static inline size_t startsWithin(Range range, size_t accessBytes) {
    return range.bytes < accessBytes ? 0 : range.bytes - accessBytes + 1;
}

static inline void listWindow(Windows *windows, Window *window) {
    if (!window->isListed)
        windows->opened[windows->openedCount++] = (uint16_t)(window - windows->all);
    window->isListed = true;
}

static inline void openFreeWindow(Windows *windows, Window *window, Range range,
                                  size_t accessBytes) {
    listWindow(windows, window);
    window->begin = range.begin;
    window->freeBytes = startsWithin(range, accessBytes);
}

static inline void closeWindows(Windows *windows) {
    while (windows->openedCount)
        windows->all[windows->opened[--windows->openedCount]] = (Window){0};
}

#endif
