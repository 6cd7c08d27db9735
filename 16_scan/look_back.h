// How a tile learns the sum of all the tiles before it, while they are still running.
//
// Tiles leave notes on a board in global memory, which must be zeroed before each launch. A note is
// a kind and a sum in one 64-bit word. One store writes both, so a reader cannot see a new kind
// with an old sum, and no fence is needed.
#pragma once

#include <stddef.h>

typedef unsigned long long Note;       // 0: nothing yet
static const Note OWN = 1ull << 62;    // OWN + sum: the sum of this tile alone
static const Note PREFIX = 1ull << 63; // PREFIX + sum: of this tile and all before it

// Where a tile has only one note, its row is still 128 bytes wide. That is a line of the cache, and
// tiles that write to one line would take turns.
enum { ROW = 16 };

// The board has a row for each tile, `width` notes wide. An extra first row holds takeTile's count.
static inline size_t boardBytes(size_t tiles, size_t width) {
    return (tiles + 1) * width * sizeof(Note);
}

// `volatile` makes every read and write go to memory that all the SMs see.
__device__ inline volatile Note *rowOf(Note *board, size_t tile, size_t width) {
    return board + (tile + 1) * width;
}

// Blocks may start in any order, so blockIdx.x - 1 might still be waiting for our place on an SM.
// With tiles given out in order of arrival, every tile that we wait for is already running.
__device__ inline unsigned takeTile(Note *board) {
    __shared__ unsigned tile;
    if (threadIdx.x == 0)
        tile = (unsigned)atomicAdd(board, 1);
    __syncthreads();
    return tile;
}

// A note comes within microseconds. If a mistake loses one, stop with an error, and do not hang.
__device__ inline Note waitFor(const volatile Note *note) {
    Note seen;
    for (unsigned tries = 0; (seen = *note) == 0; tries++)
        if (tries == 1 << 24)
            __trap();
    return seen;
}

// For one thread, which has left OWN + total in *mine. Returns the sum of the earlier tiles.
__device__ inline Note lookBack(volatile Note *mine, unsigned total, unsigned tile, size_t width) {
    Note before = 0;
    for (unsigned back = 1; back <= tile; back++) {
        Note note = waitFor(mine - back * width);
        before += note % OWN; // the sum, without the kind
        if (note >= PREFIX)
            break;
    }
    *mine = PREFIX + before + total; // Later tiles can stop here.
    return before;
}
