// The running program as a file and as mapped segments.
#ifndef CUEMU_SYMBOLS_IMAGE_H
#define CUEMU_SYMBOLS_IMAGE_H

#include "support/base.h"

typedef struct {
    const uint8_t *at, *end;
} Bytes;

// A section of the executable; empty if it is missing or the file cannot be read.
Bytes emuSection(const char *name);

// The executable's thread-local variables, of the calling thread.
Bytes emuThreadLocals(void);

// What to subtract from a run-time address to get the executable's own.
uintptr_t emuLoadBias(void);

// Whether the address holds a string literal, a constant table or a vtable.
bool emuIsReadOnly(uintptr_t address);

// Whether the address holds a global or static variable of the host.
bool emuIsHostVariable(uintptr_t address);

#endif
