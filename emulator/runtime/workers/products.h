// The arithmetic of the tensor cores: D = A x B + C, for all the lanes of a warp at once.
#ifndef CUEMU_WORKERS_PRODUCTS_H
#define CUEMU_WORKERS_PRODUCTS_H

#include "model/shape.h"

// One lane's elements, in the order of cuemu/fragments.h. `d` may be `c`.
typedef struct {
    void *d;
    const void *a, *b, *c;
} Fragments;

// A lane whose entry is null holds zeros, and gets no result.
void emuMultiplyFragments(cuemuProduct product, const Fragments *const lanes[WARP_SIZE]);

#endif
