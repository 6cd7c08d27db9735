// A look-back by a whole warp, which reads 32 notes for each trip to memory.
#pragma once

#include "block_scan.h"
#include "look_back.h"

// All 32 lanes must call this. It leaves both notes, and returns the sum of the earlier tiles.
__device__ inline Note warpLookBack(Note *board, unsigned total, unsigned tile) {
    unsigned lane = threadIdx.x % WARP;
    if (lane == 0)
        *rowOf(board, tile, ROW) = OWN + total;

    Note before = 0;
    unsigned prefixes = 0; // a bit for each lane that has read a PREFIX
    for (unsigned back = 1 + lane; prefixes == 0; back += WARP) {
        Note note = back <= tile ? waitFor(rowOf(board, tile - back, ROW)) : PREFIX;
        prefixes = __ballot_sync(ALL_LANES, note >= PREFIX);
        bool covered = prefixes & ((1u << lane) - 1); // A nearer PREFIX includes this lane's tile.
        before += covered ? 0 : note % OWN;
    }
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        before += __shfl_xor_sync(ALL_LANES, before, distance);

    if (lane == 0)
        *rowOf(board, tile, ROW) = PREFIX + before + total;
    return before;
}

// Every thread of the block must call this once, with its warp's total. It returns the sum of all
// that comes before the warp, in this tile and in the earlier ones.
__device__ inline Note sumBeforeWarp(unsigned warpTotal, Note *board, unsigned tile) {
    __shared__ Note sums[WARP];
    unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    if (lane == 0)
        sums[warp] = warpTotal;
    __syncthreads();
    if (warp == 0) {
        unsigned mine = lane < blockDim.x / WARP ? (unsigned)sums[lane] : 0;
        unsigned upToMine = warpScan(mine), total = __shfl_sync(ALL_LANES, upToMine, WARP - 1);
        sums[lane] = warpLookBack(board, total, tile) + (upToMine - mine);
    }
    __syncthreads();
    return sums[warp];
}
