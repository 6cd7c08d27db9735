// A model of where each page of managed memory is. docs/counters.md states its rules.
#ifndef CUEMU_MEMORY_MIGRATION_H
#define CUEMU_MEMORY_MIGRATION_H

#include "memory/buffer.h"

enum { MANAGED_PAGE_BYTES = 4096, ON_HOST = -1 };

// Whether anybody can learn where pages are. If not, nothing needs to call emuTouchPages.
extern bool emuPagesMatter;

// Whether touching any part of the buffer, for reading or writing, would change nothing.
bool emuIsResident(Buffer *buffer, int processor);

// `processor` is a device's number or ON_HOST. These return how many pages moved.
size_t emuTouchPages(Buffer *buffer, size_t offset, size_t bytes, int processor, bool writes);
size_t emuPrefetchPages(Buffer *buffer, size_t offset, size_t bytes, int processor);

void emuAdvisePages(Buffer *buffer, size_t offset, size_t bytes, cudaMemoryAdvise advice,
                    int processor);

#endif
