// What the exact race check remembers of a buffer. A buffer has none until a launch runs exactly or
// a copy touches it.
#ifndef CUEMU_CHECKS_SHADOW_H
#define CUEMU_CHECKS_SHADOW_H

#include "memory/buffer.h"
#include "model/access.h"

typedef struct {
    uint64_t *stamps; // Null until first needed.
    uint64_t newest;
} Plane;

typedef struct Shadow {
    Plane writes, reads, olderReads;
    unsigned unitShift; // A unit is as large as the smallest access so far.
    bool hasAtomics;    // Atomics are kept with the reads, since they too can share a unit.
    bool abandoned;     // There was no memory for a plane.

    // The part of the buffer that no unordered copy touches, as worked out for one operation.
    uint64_t newestCopy, safeFor;
    size_t safeBegin, safeEnd;
} Shadow;

ALWAYS_INLINE Shadow *shadowOf(Buffer *buffer) {
    if (UNLIKELY(!buffer->shadow))
        buffer->shadow = emuAllocate(sizeof(Shadow));
    return buffer->shadow;
}

// Makes the plane exist, with units that divide `alignment`. False if there is no memory for it.
bool emuPreparePlane(Buffer *buffer, Plane *plane, size_t alignment);
void emuForgetShadow(Buffer *buffer);

#endif
