// Loads and stores of the host that touch, or follow from, CUDA's memory.
#ifndef CUEMU_HOST_ACCESSES_H
#define CUEMU_HOST_ACCESSES_H

#include "checks/windows.h"
#include "model/access.h"

// Spans the program's own memory that needs a look: what cudaHostRegister pinned, and what was
// copied from device memory that nobody had written.
extern Range emuHostWatch;

void emuWatchHostRange(uintptr_t begin, size_t bytes);
void emuWatchBlankCopy(uintptr_t to, size_t bytes, const Buffer *from, size_t offset, Pc copiedAt);

// Shrinks a range around the address until it leaves those copies out. False if one holds it.
bool emuExcludeBlankCopies(Range *range, uintptr_t address);

void emuHostAccess(Access access);

ALWAYS_INLINE bool hostAccessMatters(uintptr_t address) {
    return UNLIKELY(mappedBufferAt(address) || address - emuHostWatch.begin < emuHostWatch.bytes);
}

// For an atomic of the host: a read of the same place just before it only chose its operands.
void emuExcuseHostPeek(uintptr_t address);

#endif
