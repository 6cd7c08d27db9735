// A kernel may load a value that CUDA leaves undefined and never use it: a shuffle's from a lane
// that takes no part, or one that nothing wrote. The hooks see accesses and not what becomes of
// their values, so this is found by trial. The launch is screened again with other values in their
// place, and if its results stay the same, they were dropped.
#ifndef CUEMU_CHECKS_UNDEFINED_H
#define CUEMU_CHECKS_UNDEFINED_H

#include "memory/poison.h"

// Each is far from 0 as an integer, a half, a float and a double.
#define FILL_HIGH 0x7b7b7b7bu
#define FILL_LOW 0xf9f9f9f9u

enum { FROM_ABSENT_LANE = 1, FROM_UNWRITTEN = 2 };

// One worker's part in a trial.
typedef struct {
    uint32_t fill;
    unsigned met;       // Which of the above.
    LIST(Range) filled; // Of global memory.
} Undefined;

// What the trials of the running launch showed. Each is a sum of the values above.
typedef struct {
    unsigned dropped, used;
} Trials;
extern Trials emuTrials;

// Gives the fill to a read of unwritten memory. False if this read cannot be tried.
bool emuFillUnwritten(Undefined *undefined, const Buffer *buffer, Range read);

// Makes that memory blank again.
void emuEndTrial(Undefined *undefined);

static inline uint64_t widened(uint32_t fill) {
    return (uint64_t)fill << 32 | fill;
}

#endif
