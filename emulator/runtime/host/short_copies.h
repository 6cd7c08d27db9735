// A copy to the host whose size is the number of elements, not of bytes.
#ifndef CUEMU_HOST_SHORT_COPIES_H
#define CUEMU_HOST_SHORT_COPIES_H

#include "memory/buffer.h"

void emuNoteCopyToHost(uintptr_t to, uintptr_t from, size_t bytes, const Buffer *source, Pc pc);
void emuCheckShortCopies(void);

#endif
