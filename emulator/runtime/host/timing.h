// What a program learns by timing its kernels here, and the usual ways of timing them wrongly.
#ifndef CUEMU_HOST_TIMING_H
#define CUEMU_HOST_TIMING_H

#include "support/base.h"

void emuCheckClockRead(void);

// For each call that needs the device. The first of them starts CUDA.
void emuNoteDeviceUsed(const char *call, Pc pc);
void emuCheckTimedStartUp(void); // At exit.

// Says, once, that the time which is read here is not a GPU's.
void emuNoteEmulatedTime(Pc pc);

#endif
