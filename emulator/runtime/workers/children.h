// Launches that kernels have made. CUDA promises only that a child has ended before its parent
// counts as ended, so each waits here until its parent's last block is done.
#ifndef CUEMU_WORKERS_CHILDREN_H
#define CUEMU_WORKERS_CHILDREN_H

#include "model/kernel.h"

// By the worker whose turn it is. The launch's closure passes to this list.
void emuAddChild(const Launch *child, bool isTail);

// After each launch: the next to run, whose closure the caller frees. False if there is none.
bool emuTakeChild(Launch *child);

#endif
