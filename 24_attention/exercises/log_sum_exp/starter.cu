// Make it efficient: the values are right, but every score is read twice.
//
// logSumExp() sets y[row] to the logarithm of the row's sum of exp(x), which a language model's
// loss needs. Both arrays are in device memory. Scores may be large, and a row may have any length.

#include <float.h>
#include <math.h>

__device__ float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

__device__ float warpMax(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, distance));
    return value;
}

// One warp takes a row.
__global__ void logSumExpKernel(const float *x, float *y, size_t n) {
    const float *row = x + blockIdx.x * n;
    float top = -FLT_MAX, sum = 0;
    for (size_t i = threadIdx.x; i < n; i += 32)
        top = fmaxf(top, row[i]);
    float rowTop = warpMax(top);
    for (size_t i = threadIdx.x; i < n; i += 32)
        sum += expf(row[i] - rowTop);
    sum = warpSum(sum);
    if (threadIdx.x == 0)
        y[blockIdx.x] = rowTop + logf(sum);
}

void logSumExp(const float *x, float *y, int rows, int n) {
    logSumExpKernel<<<rows, 32>>>(x, y, n);
}
