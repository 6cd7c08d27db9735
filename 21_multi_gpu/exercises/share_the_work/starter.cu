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
    // TODO: queue each part's copy in, kernel and copy out. Then wait for every device.
}
