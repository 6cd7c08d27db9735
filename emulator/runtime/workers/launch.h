// Runs a launch from start to end, and then those that its threads made.
#ifndef CUEMU_WORKERS_LAUNCH_H
#define CUEMU_WORKERS_LAUNCH_H

#include "model/kernel.h"

// A fault ends the launch early, and is left in the device's state.
void emuRunLaunch(const Launch *launch);

// Does nothing: a debugger that steps off the last thread finds its way back to the host by it.
void cuemuKernelEnded(void);

#endif
