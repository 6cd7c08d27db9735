// Write a scan of a whole array, given a kernel that scans each tile alone.
//
// exclusiveScan() sets y[i] to x[0] + ... + x[i - 1], and so y[0] to 0. Both arrays are in device
// memory. It must work for any n, also where the tiles' totals fill more than one tile.

#include <stddef.h>

enum { TILE = 64 };

// An exclusive scan within each tile, whose sum goes to totals[blockIdx.x]. `y` may be `x`.
__global__ void scanTiles(const int *x, int *y, int *totals, size_t n) {
    __shared__ int tile[TILE];
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    int value = i < n ? x[i] : 0, sum = value;
    for (unsigned distance = 1; distance < TILE; distance *= 2) {
        tile[threadIdx.x] = sum;
        __syncthreads();
        sum += threadIdx.x >= distance ? tile[threadIdx.x - distance] : 0;
        __syncthreads();
    }
    if (i < n)
        y[i] = sum - value;
    if (threadIdx.x == TILE - 1)
        totals[blockIdx.x] = sum;
}

// TODO: a kernel that completes each tile.

void exclusiveScan(const int *x, int *y, size_t n) {
    unsigned tiles = (unsigned)((n + TILE - 1) / TILE);
    int *totals;
    cudaMalloc(&totals, tiles * sizeof(int));
    scanTiles<<<tiles, TILE>>>(x, y, totals, n);
    // TODO: carry the sums from tile to tile, on the device.
    cudaFree(totals);
}
