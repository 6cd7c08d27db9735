// Checks on the device that `out` is the transpose of the matrix that fillDeviceFloats made.
#pragma once

#include "../../common/device_check.h"

static __global__ void compareTransposed(Tally *tallies, const float *out, size_t nx, size_t ny,
                                         uint64_t sequence) {
    FOR_EACH_INDEX (i, nx * ny)
        tallyElement(tallies, i, floatAt(sequence, i % ny * nx + i / ny), out[i], 0);
}

static inline void checkTranspose(const float *d_out, size_t nx, size_t ny, uint64_t sequence) {
    Tally *d_tallies = startTallies(nx * ny);
    compareTransposed<<<sweepBlocks(nx * ny), SWEEP_THREADS>>>(d_tallies, d_out, nx, ny, sequence);
    checkTallies("transpose", d_tallies, nx * ny);
}
