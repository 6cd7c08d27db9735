// Fix two mistakes in this Kogge-Stone scan: a race, and a habit that only suits sums.
//
// runningMax() sets y[i] to the largest x from the start of i's tile of 256 up to x[i]. Both arrays
// are in device memory, and the values may be negative.

#include <limits.h>
#include <stddef.h>

enum { TILE = 256 };

__global__ void runningMaxKernel(const int *x, int *y, size_t n) {
    __shared__ int tile[TILE];
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    tile[threadIdx.x] = i < n ? x[i] : 0;
    for (unsigned distance = 1; distance < TILE; distance *= 2) {
        __syncthreads();
        // BEGIN ANSWER
        int left = threadIdx.x >= distance ? tile[threadIdx.x - distance] : INT_MIN;
        __syncthreads();
        // END ANSWER
        tile[threadIdx.x] = max(tile[threadIdx.x], left);
    }
    if (i < n)
        y[i] = tile[threadIdx.x];
}

void runningMax(const int *x, int *y, size_t n) {
    runningMaxKernel<<<(unsigned)((n + TILE - 1) / TILE), TILE>>>(x, y, n);
}
