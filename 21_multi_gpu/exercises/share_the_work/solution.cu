// Double n values that start and end in pinned host memory, giving each GPU one part of them.
//
// d_parts[p] is on device devices[p], and has room for n / parts + 1 floats. Queue every part
// before you wait for any: the checker counts as partsQueued those that are on their way at your
// first wait, and wants all. h_out must be complete on return.

#include <stddef.h>

__global__ void doubleKernel(float *x, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= 2;
}

void doubleEverywhere(const float *h_in, float *h_out, size_t n, float **d_parts,
                      const int *devices, int parts) {
    // BEGIN ANSWER
    for (int p = 0; p < parts; p++) {
        size_t first = n * p / parts, count = n * (p + 1) / parts - first;
        cudaSetDevice(devices[p]);
        cudaMemcpyAsync(d_parts[p], h_in + first, count * sizeof(float), cudaMemcpyDefault);
        doubleKernel<<<(unsigned)((count + 255) / 256), 256>>>(d_parts[p], count);
        cudaMemcpyAsync(h_out + first, d_parts[p], count * sizeof(float), cudaMemcpyDefault);
    }
    for (int waited = 0; waited < parts; waited++) {
        cudaSetDevice(devices[waited]);
        cudaDeviceSynchronize();
    }
    // END ANSWER
}
