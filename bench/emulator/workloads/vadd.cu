// Adds two vectors of SIZE floats: the least work that a thread can do.
#include "workload.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv);
    float *a = hostArray<float>(n), *b = hostArray<float>(n), *c = hostArray<float>(n);
    for (int i = 0; i < n; i++) {
        a[i] = i % 100;
        b[i] = i % 7;
    }
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n; i++)
            c[i] = a[i] + b[i];
    } else {
        float *d_a = deviceCopy(a, n), *d_b = deviceCopy(b, n), *d_c = deviceArray<float>(n);
        add<<<(n + 255) / 256, 256>>>(d_a, d_b, d_c, n);
        fetchResult(c, d_c, n);
    }
    return printResult(c, n);
}
