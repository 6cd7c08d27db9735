// Fix this sum. It is a little off for short rows, and infinite for long ones.
//
// rowSums() adds up each row of a matrix of half, which it gets as 16-bit integers. Both arrays are
// in device memory. The values are whole numbers, and the sums must be exact.

#include <cuda_fp16.h>

// One warp takes a row.
__global__ void rowSumsKernel(const half *x, float *sums, int n) {
    const half *row = x + (size_t)blockIdx.x * n;
    // BEGIN ANSWER
    float sum = 0;
    for (unsigned i = threadIdx.x; i < (unsigned)n; i += 32)
        sum += __half2float(row[i]);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
    // END ANSWER
}

void rowSums(const unsigned short *bits, float *sums, int rows, int n) {
    rowSumsKernel<<<rows, 32>>>((const half *)bits, sums, n);
}
