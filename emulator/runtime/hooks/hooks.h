// Shared by the files that the compiler and the linker send a program's calls to.
#ifndef CUEMU_HOOKS_HOOKS_H
#define CUEMU_HOOKS_HOOKS_H

#include "workers/worker.h"

// An access of any size, by the host or by a kernel.
void emuAnyAccess(const void *address, size_t bytes, bool writes, AccessStyle style, Pc pc);

// clang-format off
#define PLAIN_ACCESSES(X)                                                                          \
    X(read1, 1, false) X(write1, 1, true)                                                          \
    X(read2, 2, false) X(write2, 2, true)                                                          \
    X(read4, 4, false) X(write4, 4, true)                                                          \
    X(read8, 8, false) X(write8, 8, true)                                                          \
    X(read16, 16, false) X(write16, 16, true)
// clang-format on
#define TYPE_REPORTS(X)                                                                            \
    X(out_of_bounds)                                                                               \
    X(shift_out_of_bounds) X(type_mismatch_v1) X(float_cast_overflow) X(divrem_overflow)

// What a hook does when it cannot settle the matter at once. All take the place as a fourth
// argument.
#define DECLARE_MISS(name, size, writes)                                                           \
    void emuMiss_##name(uintptr_t address, Window *window, uintptr_t unused, Pc pc);
#define DECLARE_REPORT(name)                                                                       \
    void emuReport_##name(const void *check, uintptr_t first, uintptr_t second, Pc pc);
PLAIN_ACCESSES(DECLARE_MISS)
TYPE_REPORTS(DECLARE_REPORT)

// Whether the access lies in its window, and the screen has found nothing in doubt.
ALWAYS_INLINE bool settleInWindow(Window *window, size_t offset, size_t bytes, bool writes) {
    return LIKELY(offset < window->bytes) &&
           screenInWindow(&emuWorker.screen.ticks, window, threadNumber(&emuWorker.running), offset,
                          bytes, writes);
}

ALWAYS_INLINE void noteRead(const void *address, size_t bytes, Pc pc) {
    emuAnyAccess(address, bytes, false, STYLE_PLAIN, pc);
}

ALWAYS_INLINE void noteWrite(const void *address, size_t bytes, Pc pc) {
    emuAnyAccess(address, bytes, true, STYLE_PLAIN, pc);
}

#endif
