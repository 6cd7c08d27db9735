// Each kernel's cost for each shape that it was launched in, by line and cause.
#ifndef CUEMU_COUNTERS_SHAPES_H
#define CUEMU_COUNTERS_SHAPES_H

#include "counters/usage.h"
#include "model/kernel.h"

typedef struct {
    Location where;
    Cause cause;
    uint64_t cost;
} Blame;

typedef struct {
    const Kernel *kernel;
    // What stands between <<< and >>>, in the first launch.
    cuemuDim grid, block;
    size_t sharedBytes;
    bool isMixed; // It also holds every shape that came too late to be kept apart.
    int device;
    Pc launchedAt;

    uint64_t launches, cost;
    uint64_t least, most; // Of one launch.
    LIST(Blame) blames;
} Shape;

// In the order of their first launches.
typedef LIST(Shape) Shapes;
extern Shapes emuShapes;

// The pointer holds until the next call.
Shape *emuShapeOf(const Launch *launch);
void emuAddBlame(Shape *shape, Blame blame);
void emuCountLaunch(Shape *shape, uint64_t cost);

#endif
