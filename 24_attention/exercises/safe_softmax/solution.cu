// Fix this softmax, which gives NaN for large scores, very negative ones, and fully masked rows.
//
// softmax() sets each row of y to exp(x) over the row's sum of those, in device memory. A masked
// score is -INFINITY. A row with no other scores must give zeros.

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
__global__ void softmaxKernel(const float *x, float *y, size_t n) {
    size_t first = blockIdx.x * n + threadIdx.x, end = blockIdx.x * n + n;
    // BEGIN ANSWER
    float top = -FLT_MAX, sum = 0;
    for (size_t i = first; i < end; i += 32)
        top = fmaxf(top, x[i]);
    top = warpMax(top);
    for (size_t i = first; i < end; i += 32)
        sum += expf(x[i] - top);
    sum = warpSum(sum);
    for (size_t i = first; i < end; i += 32)
        y[i] = sum == 0 ? 0 : expf(x[i] - top) / sum;
    // END ANSWER
}

void softmax(const float *x, float *y, int rows, int n) {
    softmaxKernel<<<rows, 32>>>(x, y, n);
}
