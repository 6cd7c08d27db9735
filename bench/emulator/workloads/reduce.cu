// Sums each block's share of SIZE ints in a tree, where most threads do nothing but wait.
#include "workload.h"

__global__ void reduce(const int *a, int *c, int n) {
    __shared__ int s[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    s[t] = i < n ? a[i] : 0;
    __syncthreads();
    for (int d = 128; d; d /= 2) {
        if (t < d)
            s[t] += s[t + d];
        __syncthreads();
    }
    if (t == 0)
        c[blockIdx.x] = s[0];
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv), blocks = (n + 255) / 256;
    int *a = hostArray<int>(n), *c = hostArray<int>(blocks);
    for (int i = 0; i < n; i++)
        a[i] = i % 100;
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n; i++)
            c[i / 256] += a[i];
    } else {
        int *d_a = deviceCopy(a, n), *d_c = deviceArray<int>(blocks);
        reduce<<<blocks, 256>>>(d_a, d_c, n);
        fetchResult(c, d_c, blocks);
    }
    return printResult(c, blocks);
}
