// Tiles of bfloat16 in shared memory, which come and go in chunks of 16 bytes. Chapter 24 uses them
// too. Kernels pass a Tile's shape as constants, so the compiler works most addresses out.
#pragma once

#include <cuda_pipeline.h>

#include "../common/formats.h"

enum { CHUNK = 8 }; // values in 16 bytes

typedef struct {
    bf16 *values;
    int rows, width; // The width is a multiple of 64, so every row starts in bank 0.
    bool swizzled;
} Tile;

// The swizzle: each of 8 rows keeps its chunks in another order. So the same chunk of 8 rows covers
// all 32 banks, and so do the 8 chunks of one row.
__device__ __forceinline__ bf16 *chunkOf(Tile tile, unsigned row, unsigned chunk) {
    unsigned place = tile.swizzled ? chunk ^ row % 8 : chunk;
    return tile.values + (row * tile.width + place * CHUNK);
}

// A part of a tile. `first` must be a multiple of 8, where the swizzle starts over.
__device__ __forceinline__ Tile rowsOf(Tile tile, unsigned first, int rows) {
    Tile part = {tile.values + first * tile.width, rows, tile.width, tile.swizzled};
    return part;
}

__device__ __forceinline__ unsigned sharedAddress(const void *pointer) {
    return (unsigned)__cvta_generic_to_shared(pointer);
}

// cp.async is the instruction behind __pipeline_memcpy_async. It reads as many of the 16 bytes as
// its last operand says and writes zeros for the rest, so the edge of a matrix needs no branch.
__device__ __forceinline__ void copyChunk(bf16 *to, const bf16 *from, bool inside) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :
                 : "r"(sharedAddress(to)), "l"(from), "r"(inside ? 16 : 0)
                 : "memory");
#endif
}

// A block of `threads` starts to fill a tile. From `corner` on, the matrix has `rows` and `cols`
// left, and its rows are `stride` apart.
__device__ __forceinline__ void startCopy(Tile tile, const bf16 *corner, size_t stride, int rows,
                                          int cols, int threads) {
    int across = tile.width / CHUNK, down = threads / across;
    int thread = threadIdx.x % threads; // The % tells the compiler its range, and saves registers.
    int row = thread / across, chunk = thread % across;
    const bf16 *from = corner + (row * stride + chunk * CHUNK);
#pragma unroll
    for (int first = 0; first < tile.rows; first += down, from += down * stride)
        copyChunk(chunkOf(rowsOf(tile, first, down), row, chunk), from,
                  first < rows - row && chunk * CHUNK < cols);
}

// A warp rounds its sums for 16 rows and one chunk, and puts them in a tile. Tensor cores leave
// lane l two neighbouring sums in row l / 4, and the two that lie 8 rows below them.
__device__ __forceinline__ void putSums(Tile tile, int first, int chunk, const float sums[4]) {
    unsigned lane = threadIdx.x % 32;
#pragma unroll
    for (int lower = 0; lower < 2; lower++) {
        bf16 *to = chunkOf(rowsOf(tile, first + 8 * lower, 8), lane / 4, chunk);
        ((unsigned *)to)[lane % 4] = packPair(sums[2 * lower], sums[2 * lower + 1]);
    }
}

// A warp copies a tile that it has filled to a matrix. Straight from the registers, each store
// would fill only half of every sector.
__device__ __forceinline__ void storeTile(Tile tile, bf16 *corner, size_t stride, int rows,
                                          int cols) {
    __syncwarp();
    int across = tile.width / CHUNK, lane = threadIdx.x % 32;
#pragma unroll
    for (int first = 0; first < tile.rows; first += 32 / across) {
        int row = first + lane / across, chunk = lane % across;
        if (row < rows && chunk * CHUNK < cols)
            *(uint4 *)(corner + row * stride + chunk * CHUNK) = *(uint4 *)chunkOf(tile, row, chunk);
    }
}
