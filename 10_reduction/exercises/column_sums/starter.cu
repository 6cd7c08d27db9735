// Make it efficient: the sums are right, but most of the GPU has nothing to do.
//
// sumColumns() sets sums[x] to the sum of column x of a, which has `height` rows and `width`
// columns. The inputs are small whole numbers, so every order of addition gives the same answer.
// Any method will do. The points are for the emulator's modelled cost, beside the solution's.

#include <stddef.h>

__global__ void sumKernel(const float *a, float *sums, int width, int height) {
    int x = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (x >= width)
        return;
    float sum = 0;
    for (int y = 0; y < height; y++)
        sum += a[(size_t)y * width + x];
    sums[x] = sum;
}

void sumColumns(const float *a, float *sums, int width, int height) {
    sumKernel<<<(width + 255) / 256, 256>>>(a, sums, width, height);
}
