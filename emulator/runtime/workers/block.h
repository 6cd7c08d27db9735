// Runs the threads of one block, from barrier to barrier.
#ifndef CUEMU_WORKERS_BLOCK_H
#define CUEMU_WORKERS_BLOCK_H

#include "workers/worker.h"

typedef enum { BLOCK_FINISHED, BLOCK_STALLED, BLOCK_AT_GRID_BARRIER } BlockOutcome;

// Makes it the worker's running block.
void emuStartBlock(Block *block, uint64_t index, uint64_t serial);
BlockOutcome emuRunBlock(Block *block);

#endif
