// The shared memory of a cluster's other blocks. The running block has its worker's variables, as
// any block does. When it stops, they are parked in buffers of its own, at which the cluster's
// other blocks point. Clusters run one at a time, on one worker.
#ifndef CUEMU_MEMORY_PARKED_H
#define CUEMU_MEMORY_PARKED_H

#include "memory/shared.h"

// Before a cluster's first block starts.
void emuForgetParked(void);

// The running block, which has this rank in its cluster, stops or goes on.
void emuParkShared(SharedSpace *space, unsigned rank);
void emuUnparkShared(SharedSpace *space, unsigned rank);

// Where that block keeps one of the running block's variables.
Buffer *emuParkedCopy(const SharedSpace *space, const Buffer *own, unsigned rank);

// Whose copy this is; -1 if it is not one.
int emuRankOfParked(const Buffer *buffer);

#endif
