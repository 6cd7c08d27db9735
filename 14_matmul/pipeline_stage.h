// One stage of the pipeline of steps 5 and 6: a tile of A and a tile of B in shared memory, and the
// asynchronous copies that fill them.
#pragma once

#include <cuda_pipeline.h>

// Kernels pass a Tiling of constants to functions that are always inlined. So the compiler knows
// every field, and makes the code that it would if the numbers were written in place.
typedef struct {
    int rows, cols;       // A block computes rows x cols elements of C,
    int ownRows, ownCols; // of which each thread owns ownRows x ownCols.
    int depth;            // One stage advances this far along k.
    bool wideStores;      // Results leave as float4, where the rows of C are aligned for that.
} Tiling;

enum {
    STAGES = 3,
    RUN = 8,            // Eight neighbouring threads copy one sector of a row of A,
    MOST_ROWS_OF_A = 8, // and a thread copies from at most this many rows.
};

static inline size_t tilesOf(Tiling tiling, size_t m, size_t n) {
    return ((m + tiling.rows - 1) / tiling.rows) * ((n + tiling.cols - 1) / tiling.cols);
}

__host__ __device__ __forceinline__ int threadsOf(Tiling tiling) {
    return tiling.rows / tiling.ownRows * (tiling.cols / tiling.ownCols);
}

// A is stored transposed, so that one float4 holds four rows' values for one step along k. The 4
// spare floats after each step spread the copies that transpose it over all 32 banks.
__host__ __device__ __forceinline__ int floatsOfStage(Tiling tiling) {
    return tiling.depth * (tiling.rows + 4 + tiling.cols);
}

static inline size_t sharedBytesOf(Tiling tiling) {
    return STAGES * floatsOfStage(tiling) * sizeof(float);
}

__device__ __forceinline__ float *inTileA(Tiling tiling, float *stage, int i, int row) {
    return stage + i * (tiling.rows + 4) + row;
}

__device__ __forceinline__ float *inTileB(Tiling tiling, float *stage, int i, int col) {
    return inTileA(tiling, stage, tiling.depth, 0) + i * tiling.cols + col;
}

// Where a thread's next copies come from and go to. Working out addresses afresh for every stage
// would take instructions away from the multiply-adds.
typedef struct {
    const float *a[MOST_ROWS_OF_A], *b;
    int toA, toB; // from the start of each tile
    size_t n;
    long long remaining; // of k
    int width;           // floats in each copy from B: 4 if its rows are aligned for that, else 1
} Cursor;

// Past the last row or column, a thread fetches the last one again. That needs no test in the
// loop, and the results that it spoils lie outside C and are never stored.
__device__ __forceinline__ Cursor startCursor(Tiling tiling, const float *a, const float *b,
                                              size_t m, size_t n, size_t k, size_t length,
                                              size_t top, size_t left, int width) {
    Cursor cursor = {{}, NULL, 0, 0, n, (long long)length, width};
    int t = threadIdx.x, down = threadsOf(tiling) / RUN, across = tiling.cols / width;
#pragma unroll
    for (int j = 0; j < MOST_ROWS_OF_A; j++)
        cursor.a[j] = a + min(top + t / RUN + j * down, m - 1) * k + t % RUN;
    cursor.b = b + t / across * n + min(left + t % across * width, n - width);
    cursor.toA = t % RUN * (tiling.rows + 4) + t / RUN;
    cursor.toB = t * width;
    return cursor;
}

// Past the end of k come zeros, which add nothing.
__device__ __forceinline__ void copyOrZero(float *to, const float *from, int floats, bool inside) {
    if (inside)
        __pipeline_memcpy_async(to, from, floats * sizeof(float));
    else if (floats == 4)
        *(float4 *)to = make_float4(0, 0, 0, 0);
    else
        *to = 0;
}

__device__ __forceinline__ void copyTiles(Tiling tiling, float *stage, const Cursor *from,
                                          bool whole) {
    int t = threadIdx.x, down = threadsOf(tiling) / RUN, across = tiling.cols / from->width;
#pragma unroll
    for (int j = 0; j < MOST_ROWS_OF_A; j++)
#pragma unroll
        for (int i = 0; i < tiling.depth; i += RUN)
            if (j * down < tiling.rows)
                copyOrZero(inTileA(tiling, stage + from->toA, i, j * down), from->a[j] + i, 1,
                           whole || t % RUN + i < from->remaining);
    const float *b = from->b;
#pragma unroll
    for (int i = 0; i < tiling.depth; i += threadsOf(tiling) / across) {
        copyOrZero(inTileB(tiling, stage + from->toB, i, 0), b, from->width,
                   whole || t / across + i < from->remaining);
        b += threadsOf(tiling) / across * from->n;
    }
}

// Starts to fill `stage` with the next tiles along k, and returns without waiting.
__device__ __forceinline__ void fetchStage(Tiling tiling, float *stage, Cursor *from) {
    // Two calls, so that the compiler makes a version without any tests for the usual case.
    if (from->remaining >= tiling.depth)
        copyTiles(tiling, stage, from, true);
    else
        copyTiles(tiling, stage, from, false);
    __pipeline_commit(); // These copies form one batch, which __pipeline_wait_prior counts.
#pragma unroll
    for (int j = 0; j < MOST_ROWS_OF_A; j++)
        from->a[j] += tiling.depth;
    from->b += tiling.depth * from->n;
    from->remaining -= tiling.depth;
}
