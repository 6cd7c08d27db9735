// Scans each block's share of SIZE ints: 1,024 threads that meet at 21 barriers.
#include "workload.h"

__global__ void scan(const int *a, int *c, int n) {
    __shared__ int s[1024];
    int t = threadIdx.x, i = blockIdx.x * 1024 + t;
    s[t] = i < n ? a[i] : 0;
    __syncthreads();
    for (int d = 1; d < 1024; d *= 2) {
        int v = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += v;
        __syncthreads();
    }
    if (i < n)
        c[i] = s[t];
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv);
    int *a = hostArray<int>(n), *c = hostArray<int>(n);
    for (int i = 0; i < n; i++)
        a[i] = i % 100;
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n; i++)
            c[i] = a[i] + (i % 1024 ? c[i - 1] : 0);
    } else {
        int *d_a = deviceCopy(a, n), *d_c = deviceArray<int>(n);
        scan<<<(n + 1023) / 1024, 1024>>>(d_a, d_c, n);
        fetchResult(c, d_c, n);
    }
    return printResult(c, n);
}
