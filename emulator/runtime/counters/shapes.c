// A sweep of block sizes has a few shapes. A wavefront has hundreds, which nobody would read.
#include "counters/shapes.h"

enum { MOST_SHAPES = 32 }; // Of one kernel, kept apart.

Shapes emuShapes;

static bool sameSize(cuemuDim a, cuemuDim b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

Shape *emuShapeOf(const Launch *launch) {
    unsigned count = 0;
    for (Shape *shape = emuShapes.items; shape < emuShapes.items + emuShapes.count; shape++) {
        if (shape->kernel != launch->kernel)
            continue;
        if (sameSize(shape->grid, launch->grid) && sameSize(shape->block, launch->block) &&
            shape->sharedBytes == launch->sharedBytes)
            return shape;
        if (++count > MOST_SHAPES) {
            shape->isMixed = true;
            return shape;
        }
    }
    APPEND(emuShapes, (Shape){.kernel = launch->kernel,
                              .grid = launch->grid,
                              .block = launch->block,
                              .sharedBytes = launch->sharedBytes,
                              .device = launch->device,
                              .launchedAt = launch->launchedAt});
    return &emuShapes.items[emuShapes.count - 1];
}

void emuAddBlame(Shape *shape, Blame blame) {
    for (size_t i = 0; i < shape->blames.count; i++) {
        Blame *known = &shape->blames.items[i];
        if (known->cause == blame.cause && emuSameLine(known->where, blame.where)) {
            known->cost += blame.cost;
            return;
        }
    }
    APPEND(shape->blames, blame);
}

void emuCountLaunch(Shape *shape, uint64_t cost) {
    shape->least = shape->launches++ ? MIN(shape->least, cost) : cost;
    shape->most = MAX(shape->most, cost);
    shape->cost += cost;
}
