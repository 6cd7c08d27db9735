// Which sectors of global memory have been touched. It is the model's two caches, and they never
// fill: a block finds in L1 what it has touched before, and a launch finds the same in L2.
#ifndef CUEMU_COUNTERS_FOOTPRINT_H
#define CUEMU_COUNTERS_FOOTPRINT_H

#include "support/base.h"

typedef struct {
    struct Stretch *table;
    size_t count, capacity;
} Footprint;

// Returns whether the sector is new to the block, which then has to go beyond L1 for it.
bool emuTouchSector(Footprint *footprint, uint64_t block, uintptr_t sector, bool writes);

// Leaves `from` empty.
void emuMergeFootprint(Footprint *into, Footprint *from);

typedef struct {
    uint64_t read, written;
} Sectors;
Sectors emuSectorsIn(const Footprint *footprint);

void emuClearFootprint(Footprint *footprint);

#endif
