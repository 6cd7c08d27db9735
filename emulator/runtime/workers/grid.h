// One worker's part in one attempt at a launch.
#ifndef CUEMU_WORKERS_GRID_H
#define CUEMU_WORKERS_GRID_H

#include "workers/worker.h"

typedef struct {
    const Launch *launch;
    Mode mode;
    bool counting;
    uint32_t fill;        // For undefined values, in a screened run.
    double deadline;      // For such a run; 0 if it has none.
    uint64_t number;      // Among all attempts at all launches.
    uint64_t firstSerial; // Of its blocks.
    Worker
        *workers[MAX_WORKERS]; // Those that joined in: by core, and afterwards the first `joined`.
    unsigned joined;
} Attempt;

// A job for emuRunOnCores, whose argument is the Attempt.
void emuWorkOnGrid(void *attempt, unsigned core);

#endif
