// Make it efficient: the counts are right, but the lanes of a warp meet in the same banks.
//
// histogram() sets counts[b] to the number of pixels whose grey level / 2 is b. Both arrays are in
// device memory. Keep counting in shared memory, with no bank conflict in any load, store or
// atomic.

#include <stddef.h>

enum { BINS = 128, BLOCK = BINS, PER_BLOCK = 8192 };

__global__ void histogramKernel(const unsigned char *grey, unsigned *counts, size_t n) {
    size_t first = (size_t)blockIdx.x * BLOCK + threadIdx.x, stride = (size_t)gridDim.x * BLOCK;
    __shared__ unsigned mine[BINS];
    mine[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = first; i < n; i += stride)
        atomicAdd(&mine[grey[i] / 2], 1);
    __syncthreads();
    unsigned total = mine[threadIdx.x];
    atomicAdd(&counts[threadIdx.x], total);
}

void histogram(const unsigned char *grey, unsigned *counts, size_t n) {
    cudaMemset(counts, 0, BINS * sizeof(unsigned));
    histogramKernel<<<(unsigned)((n + PER_BLOCK - 1) / PER_BLOCK), BLOCK>>>(grey, counts, n);
}
