// __device__, __constant__ and __managed__ variables. Each is a buffer like any other, so the same
// checks cover it.
#ifndef CUEMU_MEMORY_VARIABLES_H
#define CUEMU_MEMORY_VARIABLES_H

#include "memory/buffer.h"

// The variable's buffer, made on the first call. Null if there is no memory for it.
Buffer *emuBufferOfVariable(cuemuVariable *source, const void *initial);
void emuNameAfter(Buffer *buffer, const cuemuVariable *source);

// Each device has its own values, but a variable has one address. This swaps a device's values in.
void emuSelectVariables(int device);
void emuResetVariables(int device);

#endif
