// Where the host can see unwritten memory, it is filled with one word: a NaN as float or double.
// The value then shows whether code that the hooks do not see, such as scanf, has written since.
#ifndef CUEMU_MEMORY_POISON_H
#define CUEMU_MEMORY_POISON_H

#include "memory/buffer.h"

#define POISON 0x7ff5a5a5u

// Fills the aligned words in the range.
void emuPoison(uintptr_t address, size_t bytes);
bool emuIsPoisoned(uintptr_t address, size_t bytes);

// Extends `writtenBelow` as far as it goes, and returns it.
size_t emuWrittenPrefix(Buffer *buffer);

// Brings `written` up to date with the host's unseen writes.
void emuNoticeHostWrites(Buffer *buffer);

#endif
