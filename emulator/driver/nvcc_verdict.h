// Warns of what nvcc will reject in a file that cuemu has just compiled.
#ifndef CUEMU_DRIVER_NVCC_VERDICT_H
#define CUEMU_DRIVER_NVCC_VERDICT_H

#include "driver/translate.h"

void warnOfNvccVerdict(Toolchain toolchain, const Options *options, const Unit *unit,
                       const char *object);

#endif
