// From what a launch kept busy to its one cost, shared out among lines and causes.
#ifndef CUEMU_COUNTERS_COST_H
#define CUEMU_COUNTERS_COST_H

#include "counters/footprint.h"
#include "counters/usage.h"
#include "model/kernel.h"

// What belongs to no line. It comes out the same however the blocks are dealt to the workers.
typedef struct {
    Footprint footprint;
    uint64_t queued[L2_SLICES]; // Atomics.
    uint64_t sectorsMissed;     // By loads, in L1.
    Duration allBlocks, longestBlock;
    Location loneAt; // The branch whose lone loop takes most of the longest block, if one does.
} Demand;

// Keeps the longer block, and of two as long the same one in any order.
void emuNoteLongBlock(Demand *demand, Duration block, Location loneAt);

// Workers hand these in when a launch has ended. A place with no file stands for the kernel's.
void emuAddUsage(Location where, const Usage *usage);
void emuAddDemand(Demand *demand);

// Adds the cost of what was handed in to the launch's kernel.
void emuPriceLaunch(const Launch *launch);

#endif
