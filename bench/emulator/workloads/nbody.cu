// The forces among SIZE bodies: few threads, each with a long loop of arithmetic.
#include "workload.h"

__host__ __device__ void forceOn(int i, const float *a, float *c, int n) {
    float fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; j++) {
        float dx = a[3 * j] - a[3 * i], dy = a[3 * j + 1] - a[3 * i + 1];
        float dz = a[3 * j + 2] - a[3 * i + 2];
        float r = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 1e-3f), r3 = r * r * r;
        fx += dx * r3;
        fy += dy * r3;
        fz += dz * r3;
    }
    c[3 * i] = fx;
    c[3 * i + 1] = fy;
    c[3 * i + 2] = fz;
}

__global__ void forces(const float *a, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        forceOn(i, a, c, n);
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv);
    float *a = hostArray<float>(3 * n), *c = hostArray<float>(3 * n);
    for (int i = 0; i < 3 * n; i++)
        a[i] = (scrambled(i) >> 16) / 65536.0f;
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n; i++)
            forceOn(i, a, c, n);
    } else {
        float *d_a = deviceCopy(a, 3 * n), *d_c = deviceArray<float>(3 * n);
        forces<<<(n + 255) / 256, 256>>>(d_a, d_c, n);
        fetchResult(c, d_c, 3 * n);
    }
    return printResult(c, 3 * n);
}
