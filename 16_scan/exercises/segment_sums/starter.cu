// Write a segmented scan with shuffles: many short scans side by side, as for the rows of a matrix.
//
// segmentSums() sets y[i] to the sum of x from the start of i's segment up to x[i]. A segment
// starts wherever starts[i] is 1, and at every multiple of 32, so that none is longer than a warp.
//
//     x       3 1 7 2 4 1
//     starts  0 0 1 0 0 1
//     y       3 4 7 9 13 1

#include <stddef.h>

__global__ void segmentSumsKernel(const int *x, const int *starts, int *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 0; // TODO: the sum. Read each x and each flag only once.
}

void segmentSums(const int *x, const int *starts, int *y, size_t n) {
    segmentSumsKernel<<<(unsigned)((n + 255) / 256), 256>>>(x, starts, y, n);
}
