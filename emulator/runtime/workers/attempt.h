// One run of a whole grid. A screened one may be taken back.
#ifndef CUEMU_WORKERS_ATTEMPT_H
#define CUEMU_WORKERS_ATTEMPT_H

#include "workers/worker.h"

typedef enum {
    ATTEMPT_STANDS,
    ATTEMPT_NEEDS_PLAN,
    ATTEMPT_IN_DOUBT,
    ATTEMPT_MADE_NAN,
    ATTEMPT_MET_UNDEFINED // It found nothing else, and was taken back.
} Verdict;

typedef struct {
    Verdict verdict;
    unsigned undefined; // What it met: see checks/undefined.h.
    uint64_t digest;    // Of its results, if it met any.
    double seconds;
} Outcome;

// What a screened run does about undefined values.
typedef struct {
    uint32_t fill;
    const Outcome *first; // Of the first run that met them; null if this may be it.
    bool mayStand;        // If its results are the same as that one's.
} Trial;

Outcome emuAttemptLaunch(const Launch *launch, Mode mode, Trial trial);

// For a program that is stopped in mid-launch: adds what the calling worker has counted so far.
void emuCutLaunchShort(void);

#endif
