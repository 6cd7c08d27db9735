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
    // BEGIN ANSWER
    size_t bytes = n * sizeof(int);
    for (int p = 1; p < parts; p++) {
        cudaMemcpyPeerAsync(d_spare, devices[0], d_x[p], devices[p], bytes, stream);
        addKernel<<<(unsigned)((n + 255) / 256), 256, 0, stream>>>(d_x[0], d_spare, n);
    }
    for (int to = 1; to < parts; to++)
        cudaMemcpyPeerAsync(d_x[to], devices[to], d_x[0], devices[0], bytes, stream);
    // END ANSWER
}
