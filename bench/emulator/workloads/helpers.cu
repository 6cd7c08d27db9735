// Centres each row of 256 among SIZE ints, and scales it by its spread. The barriers and shuffles
// are two calls deep in device functions, as in a softmax or a layer norm.
#include "workload.h"

#define ROW 256

__device__ int warpSum(int value) {
    for (int d = 16; d; d /= 2)
        value += __shfl_xor_sync(0xffffffff, value, d);
    return value;
}

__device__ int blockSum(int value) {
    __shared__ int ofWarps[ROW / 32];
    value = warpSum(value);
    if (threadIdx.x % 32 == 0)
        ofWarps[threadIdx.x / 32] = value;
    __syncthreads();
    int total = 0;
    for (int warp = 0; warp < ROW / 32; warp++)
        total += ofWarps[warp];
    __syncthreads();
    return total;
}

__device__ int blockMean(int value) {
    return blockSum(value) / ROW;
}

__global__ void normalise(const int *a, int *c) {
    int i = blockIdx.x * ROW + threadIdx.x;
    int centred = a[i] - blockMean(a[i]);
    c[i] = 1000 * centred / (blockMean(abs(centred)) + 1);
}

static void normaliseOnHost(const int *row, int *out) {
    int sum = 0, spread = 0;
    for (int i = 0; i < ROW; i++)
        sum += row[i];
    for (int i = 0; i < ROW; i++)
        spread += abs(row[i] - sum / ROW);
    for (int i = 0; i < ROW; i++)
        out[i] = 1000 * (row[i] - sum / ROW) / (spread / ROW + 1);
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv, ROW);
    int *a = hostArray<int>(n), *c = hostArray<int>(n);
    for (int i = 0; i < n; i++)
        a[i] = scrambled(i) >> 20;
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n; i += ROW)
            normaliseOnHost(a + i, c + i);
    } else {
        int *d_a = deviceCopy(a, n), *d_c = deviceArray<int>(n);
        normalise<<<n / ROW, ROW>>>(d_a, d_c);
        fetchResult(c, d_c, n);
    }
    return printResult(c, n);
}
