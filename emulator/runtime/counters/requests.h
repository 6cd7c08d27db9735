// What one load or store of a warp costs.
#ifndef CUEMU_COUNTERS_REQUESTS_H
#define CUEMU_COUNTERS_REQUESTS_H

#include "report/observer.h"

enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4 };

// A set of at most two values for each lane.
typedef struct {
    uintptr_t values[2 * WARP_SIZE];
    unsigned count;
    uintptr_t largest;
} Pieces;

// The numbers of the aligned pieces of memory that these lanes touch. `bytes` is a power of two.
void emuFindPieces(Pieces *pieces, const Request *request, Lanes lanes, size_t bytes);

// Those of the lanes whose address lies in the same such piece as this one.
Lanes emuLanesWithin(const Request *request, Lanes lanes, uintptr_t address, size_t bytes);
unsigned emuMostOnOneAddress(const Request *request, Lanes lanes);

// Global memory moves in aligned sectors: how many these lanes touch.
unsigned emuSectors(const Request *request, Lanes lanes);

// A bank of shared memory serves one word at a time: how many extra passes these lanes need.
unsigned emuBankConflicts(const Request *request, Lanes lanes);

// The passes that they need with no conflict.
unsigned emuLeastPasses(const Request *request, Lanes lanes);

#endif
