// Lets threads that wait in a loop take turns, and stops a kernel that would never end.
#ifndef CUEMU_WORKERS_WATCHDOG_H
#define CUEMU_WORKERS_WATCHDOG_H

#include "workers/worker.h"

// A block has started or ended.
void emuNoteProgress(void);

// The running thread read this address with an atomic or through volatile, and changed nothing.
// Other threads may run before this returns.
void emuNotePoll(uintptr_t address, Pc pc);

// Leaves a launch that another worker has stopped, and shows how far this one is.
void emuLookUp(void);

#endif
