// cudaMemset sets bytes, and is often given a number that was meant for each element.
#ifndef CUEMU_HOST_FILLS_H
#define CUEMU_HOST_FILLS_H

#include "memory/buffer.h"

// The buffer may be null.
void emuCheckFillValue(const char *call, Pc pc, const Buffer *buffer, int value, size_t bytes);

#endif
