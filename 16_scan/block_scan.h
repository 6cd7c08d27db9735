// Scans within a warp and within a block, with shuffles.
#pragma once

#include <stddef.h>

enum { WARP = 32 };
static const unsigned ALL_LANES = 0xffffffffu;

// Kogge-Stone in registers. Each lane gets the sum of the values up to and including its own.
__device__ inline unsigned warpScan(unsigned value) {
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        unsigned left = __shfl_up_sync(ALL_LANES, value, distance);
        value += threadIdx.x % WARP >= distance ? left : 0; // The first lanes have nobody there.
    }
    return value;
}

// Every thread must call this, in a block of whole warps. It returns the sum of the values of the
// threads before this one, and sets *total to that of the whole block.
__device__ inline unsigned sumBefore(unsigned value, unsigned *total) {
    __shared__ unsigned warpTotals[WARP]; // A block has at most 32 warps.
    unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    unsigned upToMe = warpScan(value);
    if (lane == WARP - 1)
        warpTotals[warp] = upToMe;
    __syncthreads();
    unsigned warpTotal = lane < blockDim.x / WARP ? warpTotals[lane] : 0;
    __syncthreads(); // The next call may now write warpTotals.

    // Every warp scans the totals for itself, which is quicker than waiting for one that does.
    unsigned upToWarp = warpScan(warpTotal);
    *total = __shfl_sync(ALL_LANES, upToWarp, WARP - 1);
    return __shfl_sync(ALL_LANES, upToWarp - warpTotal, warp) + (upToMe - value);
}

// One block scans any number of values: out[i] = carry + in[0] + ... + in[i]. `out` may be `in`.
__device__ inline void scanWithCarry(const unsigned *in, unsigned *out, size_t n, unsigned carry) {
    for (size_t start = 0; start < n; start += blockDim.x) {
        size_t i = start + threadIdx.x;
        unsigned value = i < n ? in[i] : 0, total;
        unsigned before = carry + sumBefore(value, &total);
        if (i < n)
            out[i] = before + value;
        carry += total;
    }
}
