// Relaxes a SIZE x SIZE grid in 1,000 short launches.
#include "workload.h"

#define PAIRS_OF_STEPS 500

__global__ void relax(const float *a, float *c, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * n + x;
    if (x >= n || y >= n)
        return;
    bool inside = x && y && x < n - 1 && y < n - 1;
    c[i] = inside ? 0.25f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]) : a[i];
}

static void relaxOnHost(const float *a, float *c, int n) {
    memcpy(c, a, sizeof(float) * n * n);
    for (int y = 1; y < n - 1; y++)
        for (int i = y * n + 1; i < y * n + n - 1; i++)
            c[i] = 0.25f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv);
    float *a = hostArray<float>(n * n);
    for (int i = 0; i < n * n; i++)
        a[i] = i % 100;
    if (wantsReference(argc, argv)) {
        float *b = hostArray<float>(n * n);
        for (int pair = 0; pair < PAIRS_OF_STEPS; pair++) {
            relaxOnHost(a, b, n);
            relaxOnHost(b, a, n);
        }
    } else {
        float *d_a = deviceCopy(a, n * n), *d_b = deviceArray<float>(n * n);
        dim3 grid((n + 15) / 16, (n + 15) / 16), block(16, 16);
        for (int pair = 0; pair < PAIRS_OF_STEPS; pair++) {
            relax<<<grid, block>>>(d_a, d_b, n);
            relax<<<grid, block>>>(d_b, d_a, n);
        }
        fetchResult(a, d_a, n * n);
    }
    return printResult(a, n * n);
}
