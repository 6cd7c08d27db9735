// A kernel that makes NaN out of numbers, and stores it. The processor keeps a flag for invalid
// results, so a launch that raises none costs nothing. NaN that is never stored is no mistake.
#ifndef CUEMU_CHECKS_NAN_H
#define CUEMU_CHECKS_NAN_H

#include "checks/undo.h"

#define MASK_OF_INVALID 0x80u // In the MXCSR register of x86-64.

// The flag of the core that calls.
void emuForgetInvalidResults(void);
bool emuHadInvalidResult(void);

// For the screen.
bool emuChangesHoldNan(const Undo *undo);

// Around an exact run. If NaN is expected, the processor is asked to trap where it makes it.
void emuWatchForNan(Kernel *kernel, bool isExpected);
void emuStopWatchingForNan(void);
void emuNanBlockResumes(void);
void emuNoteInvalidResult(const Running *by, Pc pc); // From that trap.

// A hook runs before its store, so the value is looked at later: before the next store, or when the
// block's threads stop.
void emuNoteAccessForNan(const Buffer *buffer, const Access *access);
void emuLookAtLatestStore(const Running *by);

extern bool emuWatchingForNan;

#endif
