// Fix it: this was written for 256 bins, and even then it was right only by luck.
//
// histogram() sets counts[b] to how often b occurs in `values`, which are from 0 to 999. Both
// arrays are in device memory. Keep the private counters.

#include <stddef.h>

enum { BINS = 1000, BLOCK = 256, PER_BLOCK = 4096 };

__global__ void histogramKernel(const int *values, unsigned *counts, size_t n) {
    __shared__ unsigned mine[BINS];
    mine[threadIdx.x] = 0;

    size_t stride = (size_t)gridDim.x * BLOCK;
    for (size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x; i < n; i += stride)
        atomicAdd(&mine[values[i]], 1);

    atomicAdd(&counts[threadIdx.x], mine[threadIdx.x]);
}

void histogram(const int *values, unsigned *counts, size_t n) {
    cudaMemset(counts, 0, BINS * sizeof(unsigned));
    histogramKernel<<<(unsigned)((n + PER_BLOCK - 1) / PER_BLOCK), BLOCK>>>(values, counts, n);
}
