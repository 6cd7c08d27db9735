// PTX's 32-bit addresses of shared memory.
#ifndef CUEMU_WORKERS_SPACES_H
#define CUEMU_WORKERS_SPACES_H

#include "workers/worker.h"

// Ends the kernel, with a message at `pc`, if the address is none of the running block's.
void *emuSharedPointer(uint64_t address, Pc pc);

#endif
