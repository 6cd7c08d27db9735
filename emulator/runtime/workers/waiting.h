// What a kernel calls to meet other threads.
#ifndef CUEMU_WORKERS_WAITING_H
#define CUEMU_WORKERS_WAITING_H

#include "support/base.h"

void emuWaitAtBarrier(Pc pc);
uint64_t emuMeet(const char *name, unsigned mask, uint64_t value, uintptr_t argument,
                 cuemuMeeting kind, Pc pc);

#endif
