// Counts SIZE bytes into 256 bins, with atomics on global memory that every block shares.
#include "workload.h"

__global__ void count(const unsigned char *a, int *bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[a[i]], 1);
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv), *bins = hostArray<int>(256);
    unsigned char *a = hostArray<unsigned char>(n);
    for (int i = 0; i < n; i++)
        a[i] = scrambled(i) >> 24;
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n; i++)
            bins[a[i]]++;
    } else {
        unsigned char *d_a = deviceCopy(a, n);
        int *d_bins = deviceCopy(bins, 256);
        count<<<(n + 255) / 256, 256>>>(d_a, d_bins, n);
        fetchResult(bins, d_bins, 256);
    }
    return printResult(bins, 256);
}
