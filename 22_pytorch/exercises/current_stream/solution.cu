// Fix two calls that use the wrong stream.
//
// countPositive() sets *count to how many of x are above 0. A framework calls it as one layer of a
// model: the work that makes x, and the work that uses *count, are both queued in `stream`, which
// does not wait for the default stream. An operator must not hold up the host: the checker counts
// your synchronizing calls as hostWaits, and wants none.

#include <stddef.h>

__global__ void countKernel(const int *x, int *count, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] > 0)
        atomicAdd(count, 1);
}

void countPositive(const int *x, int *count, size_t n, cudaStream_t stream) {
    // BEGIN ANSWER
    cudaMemsetAsync(count, 0, sizeof(int), stream);
    countKernel<<<(unsigned)((n + 255) / 256), 256, 0, stream>>>(x, count, n);
    // END ANSWER
}
