// <<<...>>> in device code.
#ifndef CUEMU_API_DEVICE_CALLS_H
#define CUEMU_API_DEVICE_CALLS_H

#include "api/launch_limits.h"

// The running thread's configuration, from its <<< >>> until its kernel is called.
Configuration *emuChildConfiguration(void);

void emuLaunchChild(cuemuKernel *kernel, void (*runThread)(void), const void *closure,
                    size_t closureBytes);

#endif
