// Make it efficient: the sums are right, but most of the GPU has nothing to do.
//
// sumColumns() sets sums[x] to the sum of column x of a, which has `height` rows and `width`
// columns. The inputs are small whole numbers, so every order of addition gives the same answer.
// Any method will do. The points are for the emulator's modelled cost, beside the solution's.

#include <stddef.h>

// BEGIN ANSWER
enum { COLUMNS = 32, ROWS = 8, SLICE = 64 }; // A block sums SLICE rows of COLUMNS columns.
// END ANSWER

__global__ void sumKernel(const float *a, float *sums, int width, int height) {
    int x = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    // BEGIN ANSWER
    __shared__ float totals[ROWS][COLUMNS];
    int top = (int)(blockIdx.y * SLICE + threadIdx.y);
    float sum = 0;
    for (int step = 0; step < SLICE; step += ROWS) // nvcc unrolls this, so the loads overlap.
        if (x < width && top + step < height)
            sum += a[(size_t)(top + step) * width + x];
    totals[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y == 0 && x < width) {
        for (int row = 1; row < ROWS; row++)
            sum += totals[row][threadIdx.x];
        atomicAdd(&sums[x], sum);
    }
    // END ANSWER
}

void sumColumns(const float *a, float *sums, int width, int height) {
    // BEGIN ANSWER
    cudaMemset(sums, 0, width * sizeof(float));
    dim3 grid((width + COLUMNS - 1) / COLUMNS, (height + SLICE - 1) / SLICE);
    sumKernel<<<grid, dim3(COLUMNS, ROWS)>>>(a, sums, width, height);
    // END ANSWER
}
