// Runs a job on several cores. The caller takes part and never waits for a helper to wake, so a job
// must share out its work as it goes; on a busy machine the caller may do all of it.
#ifndef CUEMU_SUPPORT_CORES_H
#define CUEMU_SUPPORT_CORES_H

#include "support/base.h"

// Calls `job` here with `core` 0, and on up to `cores` - 1 helper threads with a number each.
// Returns when all the calls have. The caller holds the runtime's lock.
void emuRunOnCores(unsigned cores, void (*job)(void *argument, unsigned core), void *argument);

// Calls `job` once for each index below `count`, on as many cores as the settings allow.
void emuForEachOnCores(size_t count, void (*job)(void *argument, size_t index), void *argument);

bool emuIsHelperCore(void);

// One round of a loop that waits for another core. `rounds` starts at 0.
void emuWaitALittle(unsigned *rounds);

#endif
