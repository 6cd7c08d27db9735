// Shuffles, votes and __syncwarp. Each lane leaves an offer and waits; when all the live lanes of
// its mask have left a matching one, each is given its answer.
#ifndef CUEMU_WORKERS_COLLECTIVES_H
#define CUEMU_WORKERS_COLLECTIVES_H

#include "workers/worker.h"

// For when no lane of the running warp can run. Returns whether some now can.
bool emuCompleteCollectives(Warp *warp);

// The same when nothing in the whole block can, which is a mistake.
bool emuBreakCollectives(Block *block);

void emuReportOwnLaneMissing(const char *name, Lanes mask, Pc pc);

// The argument of a CUEMU_MEET_WHOLE_WARP offer, unless that is null. It runs once for all who
// came.
typedef void (*Serve)(const Warp *warp, Lanes group);

// A message that begins with `what` and the call's name. Null if that line has one already.
struct Diagnostic *emuDiagnoseWholeWarp(const Warp *warp, Lanes group, const char *what);

#endif
