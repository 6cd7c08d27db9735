// Runs copies, fills and stream-ordered frees.
#ifndef CUEMU_STREAMS_TRANSFERS_H
#define CUEMU_STREAMS_TRANSFERS_H

#include "memory/buffer.h"
#include "model/operation.h"

void emuRunTransfer(const Operation *operation);

// Called when a copy brings memory that nothing wrote into the program's own.
extern void (*emuOnBlankCopy)(uintptr_t to, size_t bytes, const Buffer *from, size_t offset, Pc pc);

#endif
