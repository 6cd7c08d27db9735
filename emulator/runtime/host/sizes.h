// The sizes of recent host allocations, for checking a copy's size.
#ifndef CUEMU_HOST_SIZES_H
#define CUEMU_HOST_SIZES_H

#include "support/base.h"

void emuNoteHostAllocation(const void *pointer, size_t bytes);
void emuNoteHostFree(const void *pointer);
size_t emuHostAllocationBytes(const void *pointer); // SIZE_MAX if unknown.

// The same for the variables that the running API call was given.
size_t emuHostObjectBytes(uintptr_t address);
void emuForgetHostObjects(void);

#endif
