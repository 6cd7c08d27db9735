// Old code counts on the lanes of a warp running in lockstep between volatile accesses. That is a
// race, but GPUs mostly oblige. So where races are not errors, the lanes keep in step too: all read
// before any writes, and all write before any reads again.
#ifndef CUEMU_WORKERS_LOCKSTEP_H
#define CUEMU_WORKERS_LOCKSTEP_H

#include "model/access.h"

// Before a volatile access. Other lanes may run meanwhile.
void emuKeepInStep(const Access *access);

#endif
