// What steps 2 to 9 share: the shape of a block's work, and one stage of its shared memory.
#pragma once

#include "factors.h"
#include "tiles.h"

enum {
    ROWS = 128, // A block computes ROWS x COLS elements of C.
    COLS = 256,
    DEPTH = 64,        // A stage advances this far along k, which makes its rows 128 bytes.
    MULTIPLYING = 256, // threads
    BAND = 2048,       // rows of C that are finished before the next are begun
    LONGEST = 1 << 30, // Rows and columns are counted in int.
};

typedef struct {
    const bf16 *a, *b;
    bf16 *c;
    int m, n, k;
} Matmul;

typedef struct {
    bf16 a[ROWS * DEPTH], b[COLS * DEPTH];
} Stage;

// Rows move in chunks of 16 bytes, so each must start at a multiple of that.
static inline void requireWholeChunks(size_t m, size_t n, size_t k) {
    if (n % CHUNK != 0 || k % CHUNK != 0)
        exitWith(PRIMER_BAD_USAGE,
                 "%s must be a multiple of %d, so that rows start at multiples of 16 bytes. "
                 "matmul_wmma takes any size.",
                 n % CHUNK != 0 ? "--n" : "--k", CHUNK);
    if (m > LONGEST || n > LONGEST || k > LONGEST)
        exitWith(PRIMER_BAD_USAGE, "--m, --n and --k must each be at most 2^30.");
}

static inline unsigned countTiles(Matmul p, int rows) {
    return requireGrid((size_t)((p.m + rows - 1) / rows) * ((p.n + COLS - 1) / COLS));
}

typedef struct {
    int top, left;
} Corner;

// Tiles of `rows` x COLS are numbered down a band and then across it. Those that run at one time
// then form a square, and share the few rows of A and B that they need through the L2 cache.
__device__ __forceinline__ Corner cornerOf(Matmul p, unsigned tile, int rows) {
    unsigned down = (p.m + rows - 1) / rows, across = (p.n + COLS - 1) / COLS, band = BAND / rows;
    unsigned above = tile / (band * across) * band, height = min(band, down - above);
    unsigned inBand = tile - above * across;
    Corner corner = {(int)(above + inBand % height) * rows, (int)(inBand / height) * COLS};
    return corner;
}

__device__ __forceinline__ Tile tileOf(bf16 *values, int rows, bool swizzled) {
    Tile tile = {values, rows, DEPTH, swizzled};
    return tile;
}

// Starts to copy one of a tile's equal `parts`. The tile begins at row `top` and column `start`.
__device__ __forceinline__ void fetchRows(Tile tile, const bf16 *matrix, int rows, int k, int top,
                                          int start, int part, int parts) {
    int first = part * tile.rows / parts;
    startCopy(rowsOf(tile, first, tile.rows / parts), matrix + (size_t)(top + first) * k + start, k,
              rows - top - first, k - start, MULTIPLYING);
}

// Starts to fill a part of a stage with the tiles that begin at column `start` of A and of B.
// Beyond k, they are all zeros. The last part ends the batch.
__device__ __forceinline__ void fetchStage(Stage *stage, Matmul p, Corner at, int start,
                                           bool swizzled, int part = 0, int parts = 1) {
    fetchRows(tileOf(stage->a, ROWS, swizzled), p.a, p.m, p.k, at.top, start, part, parts);
    fetchRows(tileOf(stage->b, COLS, swizzled), p.b, p.n, p.k, at.left, start, part, parts);
    if (part == parts - 1)
        __pipeline_commit();
}
