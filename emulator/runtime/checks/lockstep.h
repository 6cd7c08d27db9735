// The old way to end a reduction counts on the lanes of a warp running in lockstep. Each step then
// races with every other, for one mistake.
#ifndef CUEMU_CHECKS_LOCKSTEP_H
#define CUEMU_CHECKS_LOCKSTEP_H

#include "model/kernel.h"

// When a launch has ended: makes one message of them.
void emuMergeLockstepRaces(const Launch *launch);

#endif
