// The path of an access that its window did not settle. The exact checks take it for every access,
// so it is inline, and each hook gets a copy fitted to its size and direction.
#ifndef CUEMU_WORKERS_ACCESS_H
#define CUEMU_WORKERS_ACCESS_H

#include "checks/locals.h"
#include "checks/nan.h"
#include "checks/pitch.h"
#include "checks/races.h"
#include "checks/written.h"
#include "report/diagnostic.h"
#include "workers/worker.h"

// Deals with whatever is unusual. Returns the buffer if the access lies within one.
Buffer *emuExamineAccess(const Access *access, Window *window);

ALWAYS_INLINE void checkExactly(Buffer *buffer, Access access) {
    if (buffer->space != SPACE_SHARED && buffer->space != SPACE_CONSTANT) {
        emuWorker.traffic.written += access.writes ? access.bytes : 0;
        emuWorker.traffic.read += !access.writes || access.style == STYLE_ATOMIC ? access.bytes : 0;
    }
    if (emuWorker.mode != MODE_EXACT)
        return;
    if (buffer->space != SPACE_SHARED && emuWatchingForNan)
        emuNoteAccessForNan(buffer, SPILLED(access));
    if (UNLIKELY(buffer->pitched.pitch) && access.writes)
        emuNotePitchedStore(buffer, SPILLED(access));
    checkWritten(buffer, access, &emuWorker.previousRead);
    checkRaces(buffer, access);
    if (!access.writes)
        emuWorker.previousRead = (AccessTrail){access.pc, access.address + access.bytes};
}

// Checks and counts an access by the running thread, before it is made. `window` may be null.
ALWAYS_INLINE void deviceAccess(Access access, Window *window) {
    if (emuWorker.mode == MODE_UNCHECKED && !emuWorker.counting) {
        if (window)
            openFreeWindow(&emuWorker.windows, window, (Range){0, SIZE_MAX}, 1);
        return;
    }
    if (isOnOwnStack(access.by, access.address)) {
        if (UNLIKELY(emuWorker.hasLocalArrays))
            emuCheckLocalAccess(SPILLED(access));
        tellDebugger();
        return;
    }
    Buffer *buffer = mappedBufferAt(access.address);
    bool usual = buffer && holds(buffer, access.address, access.bytes) && !emuWorker.counting &&
                 (buffer->owner == &emuWorker.shared ||
                  (buffer->space == SPACE_DEVICE && buffer->device == access.by->launch->device));
    if (UNLIKELY(!usual))
        buffer = emuExamineAccess(SPILLED(access), window);
    if (emuWorker.mode == MODE_SCREENED) {
        if (buffer)
            emuScreenAccess(&emuWorker.screen, buffer, SPILLED(access),
                            emuWorker.counting ? NULL : window);
        return;
    }
    if (access.writes)
        settleRacingWrite();
    if (buffer)
        checkExactly(buffer, access);
    tellDebugger();
}

// The same, out of line.
void emuDeviceAccess(const Access *access);

#endif
