// __syncthreads. A barrier opens when every thread that is still alive waits at one.
#ifndef CUEMU_WORKERS_BARRIER_H
#define CUEMU_WORKERS_BARRIER_H

#include "workers/worker.h"

// When no thread of the block can run.
void emuReleaseBarrier(Block *block);

#endif
