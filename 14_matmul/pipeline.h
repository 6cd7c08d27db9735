// The pipeline that steps 5 and 6 share: one block computes one tile of C, and never waits for a
// load. Tiles travel to shared memory two stages ahead of their use, and values travel on to
// registers one step ahead. Copies are asynchronous from compute capability 8.0; built for an
// older GPU, they are ordinary copies.
#pragma once

#include <stdint.h>

#include "pipeline_stage.h"

enum {
    MOST_OWN_ROWS = 16,
    MOST_OWN_COLS = 8,
    LANES_DOWN = 4, // A warp's lanes form a rectangle, so that they share most of their reads.
    LANES_ACROSS = 32 / LANES_DOWN,
};

// What a thread needs for one step along k. Elements that a tiling never uses cost no registers.
typedef struct {
    float a[MOST_OWN_ROWS], b[MOST_OWN_COLS];
} Operands;

// A thread's rows, and its columns, come in runs of four: one float4 each. The other lanes' runs
// lie between them. This is how far the i-th is from the first.
__device__ __forceinline__ int ownOffset(int i, int lanes) {
    return i / 4 * 4 * lanes + i % 4;
}

__device__ __forceinline__ void readRuns(float *to, const float *from, int count, int lanes) {
#pragma unroll
    for (int i = 0; i < count; i += 4) {
        float4 run = *(const float4 *)&from[ownOffset(i, lanes)];
        to[i] = run.x, to[i + 1] = run.y, to[i + 2] = run.z, to[i + 3] = run.w;
    }
}

__device__ __forceinline__ Operands readOperands(Tiling tiling, float *stage, int i, int row,
                                                 int col) {
    Operands operands;
    readRuns(operands.a, inTileA(tiling, stage, i, row), tiling.ownRows, LANES_DOWN);
    readRuns(operands.b, inTileB(tiling, stage, i, col), tiling.ownCols, LANES_ACROSS);
    return operands;
}

// Along one row and back along the next: each multiply-add then shares an operand with the one
// before, which the SM need not read from its registers again.
__device__ __forceinline__ void addOuterProduct(Tiling tiling, float sums[][MOST_OWN_COLS],
                                                Operands operands) {
#pragma unroll
    for (int r = 0; r < tiling.ownRows; r++)
#pragma unroll
        for (int j = 0; j < tiling.ownCols; j++) {
            int s = r % 2 ? tiling.ownCols - 1 - j : j;
            sums[r][s] += operands.a[r] * operands.b[s];
        }
}

// Sums the first `length` of the k terms of each element in tile number blockIdx.x. `width` is 4 if
// the rows of B and C are aligned for float4, else 1. The launch provides sharedBytesOf(tiling).
__device__ __forceinline__ void multiplyTile(Tiling tiling, const float *a, const float *b,
                                             float *c, size_t m, size_t n, size_t k, size_t length,
                                             int width) {
    extern __shared__ __align__(16) float stages[];
    int size = floatsOfStage(tiling);
    unsigned tilesAcross = (unsigned)((n + tiling.cols - 1) / tiling.cols);
    size_t top = (size_t)(blockIdx.x / tilesAcross) * tiling.rows;
    size_t left = (size_t)(blockIdx.x % tilesAcross) * tiling.cols;
    Cursor cursor = startCursor(tiling, a, b, m, n, k, length, top, left, width);

    // This thread's first result within the block's tile.
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int warpsAcross = tiling.cols / (LANES_ACROSS * tiling.ownCols);
    int row = warp / warpsAcross * LANES_DOWN * tiling.ownRows + lane % LANES_DOWN * 4;
    int col = warp % warpsAcross * LANES_ACROSS * tiling.ownCols + lane / LANES_DOWN * 4;

    // Fill the pipeline, and wait until only the newest STAGES - 2 batches are still on their way.
#pragma unroll
    for (int ahead = 0; ahead < STAGES - 1; ahead++)
        fetchStage(tiling, &stages[ahead * size], &cursor);
    __pipeline_wait_prior(STAGES - 2);
    __syncthreads();

    float sums[MOST_OWN_ROWS][MOST_OWN_COLS] = {};
    float *reading = stages, *last = stages + (STAGES - 1) * size, *spare = last;
    Operands next = readOperands(tiling, reading, 0, row, col);
#pragma unroll 1
    while (cursor.remaining > -(STAGES - 1) * tiling.depth) { // The cursor runs ahead of the sums.
        fetchStage(tiling, spare, &cursor);
#pragma unroll
        for (int i = 1; i <= tiling.depth; i++) {
            if (i == tiling.depth) {               // The next operands are in the next stage.
                __pipeline_wait_prior(STAGES - 2); // This thread's copies to it have arrived.
                __syncthreads(); // So have everyone's, and nobody still reads the old stage.
                spare = reading;
                reading = reading == last ? stages : reading + size;
            }
            Operands now = next;
            next = readOperands(tiling, reading, i % tiling.depth, row, col);
            addOuterProduct(tiling, sums, now);
        }
    }

    bool wide = tiling.wideStores && width == 4;
#pragma unroll
    for (int r = 0; r < tiling.ownRows; r++)
#pragma unroll
        for (int s = 0; s < tiling.ownCols; s += wide ? 4 : 1) {
            size_t y = top + row + ownOffset(r, LANES_DOWN);
            size_t x = left + col + ownOffset(s, LANES_ACROSS);
            const float *sum = &sums[r][s];
            if (y < m && x < n) {
                if (wide)
                    ((float4 *)c)[(y * n + x) / 4] = make_float4(sum[0], sum[1], sum[2], sum[3]);
                else
                    c[y * n + x] = sum[0];
            }
        }
}

static inline bool rowsAreAligned(const float *b, const float *c, size_t n) {
    return n % 4 == 0 && (uintptr_t)b % sizeof(float4) == 0 && (uintptr_t)c % sizeof(float4) == 0;
}
