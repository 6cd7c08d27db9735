// The model's counts for the whole run, for each kernel and for each line. Workers count apart and
// add their sums here when a launch has ended, so the order of blocks plays no part.
#ifndef CUEMU_COUNTERS_TOTALS_H
#define CUEMU_COUNTERS_TOTALS_H

#include "model/kernel.h"

extern cuemuCounters emuTotals;

typedef struct {
    unsigned long long toDevice, bytesToDevice, toHost, bytesToHost, bytesFromKernels;
} CopyTotals;
extern CopyTotals emuCopies;

// Between cuemuCountersStart and cuemuCountersStop.
extern bool emuProgramIsCounting;

void emuAddToKernel(Kernel *kernel, const cuemuCounters *counts);

// By file, then by line.
int emuCompareLines(Location a, Location b);

// Adds to the kernel too. Its lines are kept in order.
void emuAddToLine(Kernel *kernel, const Line *line);

#endif
