// The two PTX instructions behind WMMA. Unlike WMMA's fragments, theirs have a documented layout.
// With bfloat16 they need compute capability 8.0; built for less, these functions are empty.
#pragma once

#include "tiles.h"

// ldmatrix reads four matrices of 8 x 8. Lanes 0 to 7 give the addresses of the first one's rows,
// lanes 8 to 15 the second's, and so on. Lane l gets a pair of values from row l / 4 of each.
__device__ __forceinline__ void loadMatrices(unsigned to[4], const bf16 *row, bool transposed) {
#if __CUDA_ARCH__ >= 800
    if (transposed)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "r"(sharedAddress(row))
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "r"(sharedAddress(row))
                     : "memory");
#endif
}

// This lane's row, and its chunk (0 or 1), of the 16 x 16 values from row `first` and column `col`
// on. The swizzle repeats every 64 columns, and saying so saves the registers for more addresses.
__device__ __forceinline__ bf16 *inSquare(Tile tile, int first, int col, unsigned row,
                                          unsigned chunk) {
    return chunkOf(rowsOf(tile, first, 16), row, col % 64 / CHUNK ^ chunk) + col / 64 * 64;
}

// A left factor wants the square's quarters down and then across.
__device__ __forceinline__ void loadLeft(unsigned to[4], Tile tile, int first, int col) {
    unsigned lane = threadIdx.x % 32;
    loadMatrices(to, inSquare(tile, first, col, lane % 16, lane / 16), false);
}

// A right factor whose columns are the tile's rows wants them across and then down.
__device__ __forceinline__ void loadRight(unsigned to[4], Tile tile, int first, int col) {
    unsigned lane = threadIdx.x % 32;
    loadMatrices(to, inSquare(tile, first, col, lane / 16 * 8 + lane % 8, lane / 8 % 2), false);
}

// A right factor whose rows are the tile's rows is transposed on the way.
__device__ __forceinline__ void loadRightByRows(unsigned to[4], Tile tile, int first, int col) {
    unsigned lane = threadIdx.x % 32;
    loadMatrices(to, inSquare(tile, first, col, lane % 16, lane / 16), true);
}

// sums (16 x 8) += left (16 x 16) times right (16 x 8). A loaded right factor is two of those.
__device__ __forceinline__ void mma(float sums[4], const unsigned left[4],
                                    const unsigned right[2]) {
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]),
                   "r"(right[1]));
#endif
}
