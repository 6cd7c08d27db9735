// Messages for an access that misses its buffer, or has none.
#ifndef CUEMU_CHECKS_BAD_ADDRESS_H
#define CUEMU_CHECKS_BAD_ADDRESS_H

#include "memory/buffer.h"
#include "model/access.h"

// Out of bounds, or freed. The access is then made, and lands in the buffer's margin.
void emuReportOutside(const Buffer *buffer, const Access *access);
void emuReportArrayIndex(const Running *by, int64_t index, const char *arrayType, Pc pc);

// What ends a kernel on a GPU too.
_Noreturn void emuFaultOnAddress(const Access *access);
_Noreturn void emuFaultOnBuffer(const Buffer *buffer, const Access *access);
_Noreturn void emuFaultOnAlignment(const Access *access, size_t alignment);

#endif
