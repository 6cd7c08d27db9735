// Which bound each cause belongs to, and the words that tell a student what to change.
#ifndef CUEMU_COUNTERS_ADVICE_H
#define CUEMU_COUNTERS_ADVICE_H

#include "counters/usage.h"
#include "model/kernel.h"

// Adds to the counters of the line and the kernel too.
void emuBlame(const Launch *launch, Location where, Cause cause, uint64_t cost);

// Appends the kernel's cost for each shape of launch, what bounds it, the lines responsible and
// what to try.
void emuExplainCost(Text *text, const Kernel *kernel);

#endif
