// A test of both look-backs in what a lesson meets only by chance: a long way to the nearest
// PREFIX, and notes that have not been written yet.
#include <initializer_list>

#include "../../common/common.h"
#include "../warp_look_back.h"

enum { TILES = 100, LATE_TILES = 3 };

// Large, so that a few of them add up to more than 32 bits.
__host__ __device__ unsigned totalOf(unsigned tile) {
    return 0x80000000u + tile * tile;
}

static Note sumOfFirst(unsigned tiles) {
    Note sum = 0;
    for (unsigned tile = 0; tile < tiles; tile++)
        sum += totalOf(tile);
    return sum;
}

// Block 0 has the last tile, so a block that starts early must wait for those that start late.
__global__ void lookFromTheEnd(Note *board, bool wholeWarp, Note *before) {
    unsigned tile = TILES - 1 - blockIdx.x;
    Note sum = 0;
    if (wholeWarp) {
        sum = warpLookBack(board, totalOf(tile), tile);
    } else if (threadIdx.x == 0) {
        *rowOf(board, tile, ROW) = OWN + totalOf(tile);
        sum = lookBack(rowOf(board, tile, ROW), totalOf(tile), tile, ROW);
    }
    if (threadIdx.x == 0)
        before[blockIdx.x] = sum;
}

int main(int argc, char **argv) {
    useDevice(parseOptions(argc, argv, "Checks the look-backs.", "").device);
    Note board[TILES + 1][ROW], before[LATE_TILES], *d_board, *d_before;
    CHECK(cudaMalloc(&d_board, sizeof board));
    CHECK(cudaMalloc(&d_before, sizeof before));

    for (bool wholeWarp : {false, true})
        for (unsigned finished : {0, 1, 35, 36, 65, 66, 67, 68, 69, TILES - LATE_TILES}) {
            memset(board, 0, sizeof board);
            for (unsigned tile = 0; tile < TILES - LATE_TILES; tile++) {
                bool isPrefix = tile < finished && (finished - tile) % 2 == 1;
                board[tile + 1][0] = isPrefix ? PREFIX + sumOfFirst(tile + 1) : OWN + totalOf(tile);
            }
            CHECK(cudaMemcpy(d_board, board, sizeof board, cudaMemcpyHostToDevice));
            poisonDevice(d_before, sizeof before);
            lookFromTheEnd<<<LATE_TILES, WARP>>>(d_board, wholeWarp, d_before);
            CHECK(cudaMemcpy(before, d_before, sizeof before, cudaMemcpyDeviceToHost));
            CHECK(cudaMemcpy(board, d_board, sizeof board, cudaMemcpyDeviceToHost));
            for (unsigned late = 0; late < LATE_TILES; late++) {
                unsigned tile = TILES - 1 - late;
                Note expected[] = {sumOfFirst(tile), PREFIX + sumOfFirst(tile + 1)};
                Note got[] = {before[late], board[tile + 1][0]};
                checkCounts("the sum before a tile, and its note", expected, got, 2);
            }
        }

    CHECK(cudaFree(d_board));
    CHECK(cudaFree(d_before));
    return reportVerified();
}
