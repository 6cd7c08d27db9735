// What one load or store of a warp costs.
#ifndef CUEMU_COUNTERS_REQUESTS_H
#define CUEMU_COUNTERS_REQUESTS_H

#include "report/observer.h"

enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4 };

// Global memory moves in aligned sectors: how many these lanes touch.
unsigned emuSectors(const Request *request, Lanes lanes);

// A bank of shared memory serves one word at a time: how many extra passes these lanes need.
unsigned emuBankConflicts(const Request *request, Lanes lanes);

#endif
