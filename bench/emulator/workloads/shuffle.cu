// Sums each warp's share of SIZE ints with shuffles.
#include "workload.h"

__global__ void reduce(const int *a, int *c, int n) {
    int i = blockIdx.x * 256 + threadIdx.x, v = i < n ? a[i] : 0;
    for (int d = 16; d; d /= 2)
        v += __shfl_down_sync(0xffffffff, v, d);
    if (i % 32 == 0 && i < n)
        c[i / 32] = v;
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv), warps = (n + 31) / 32;
    int *a = hostArray<int>(n), *c = hostArray<int>(warps);
    for (int i = 0; i < n; i++)
        a[i] = i % 100;
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n; i++)
            c[i / 32] += a[i];
    } else {
        int *d_a = deviceCopy(a, n), *d_c = deviceArray<int>(warps);
        reduce<<<(n + 255) / 256, 256>>>(d_a, d_c, n);
        fetchResult(c, d_c, warps);
    }
    return printResult(c, warps);
}
