// A warp's finished results. They wait in registers, and leave a box at a time during the next
// tile, so that the tensor cores need not stand still for them.
#pragma once

#include "hopper.h"

enum { BOXES = COLS / DEPTH };
typedef bf16 Outbox[2][WARP_ROWS * DEPTH]; // A warp fills one half while TMA stores the other.

#if BUILT_FOR_HOPPER
typedef struct {
    unsigned pairs[COLS / 16][4]; // for each square of 16 x 16
    Corner at;                    // of the block's tile
    int stored;                   // boxes
} Results;

__device__ __forceinline__ void keepResults(Results *results, Sums sums, Corner at) {
#pragma unroll
    for (int i = 0; i < COLS / 4; i++)
        results->pairs[i / 4][i % 4] = packPair(sums[i / 2][i % 2 * 2], sums[i / 2][i % 2 * 2 + 1]);
    results->at = at;
    results->stored = 0;
}

// stmatrix is ldmatrix in reverse.
__device__ __forceinline__ void putSquare(Tile box, int col, const unsigned pairs[4]) {
    unsigned lane = threadIdx.x % 32;
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(sharedAddress(chunkOf(box, lane % 16, col / CHUNK + lane / 16))),
                   "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                 : "memory");
}

__device__ __forceinline__ void storeNextBox(Results *results, Outbox outbox,
                                             const CUtensorMap *c) {
    int next = results->stored++;
    Tile box = tileOf(outbox[next % 2], WARP_ROWS, true);
    waitForStores<1>();
    __syncwarp();
#pragma unroll
    for (int col = 0; col < COLS; col += 16) // Registers cannot be indexed at run time.
        if (col / DEPTH == next)
            putSquare(box, col % DEPTH, results->pairs[col / 16]);
    publishWrites();
    __syncwarp();
    if (threadIdx.x % 32 == 0)
        storeBox(c, results->at.top + threadIdx.x / 32 * WARP_ROWS, results->at.left + next * DEPTH,
                 box.values);
}
#endif
