// Each GPU has a vector of n ints: d_x[p], on device devices[p]. Leave the sum of them all in each.
//
// Add them up on devices[0], which is the current device and owns both d_spare (n ints) and the
// stream. Peer access is off. The checker waits for the stream.

#include <stddef.h>

__global__ void addKernel(int *sum, const int *x, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] += x[i];
}

void sumEverywhere(int **d_x, const int *devices, int parts, size_t n, int *d_spare,
                   cudaStream_t stream) {
    // TODO: bring each vector over and add it, then send the sum to the others.
}
