// Multiplies two SIZE x SIZE matrices straight from global memory.
#include "matrices.h"

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv, 16);
    float *a = matrixOf(n, 5), *b = matrixOf(n, 3), *c = hostArray<float>(n * n);
    if (wantsReference(argc, argv)) {
        addProduct(a, b, c, n);
    } else {
        float *d_a = deviceCopy(a, n * n), *d_b = deviceCopy(b, n * n);
        float *d_c = deviceArray<float>(n * n);
        multiply<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(d_a, d_b, d_c, n);
        fetchResult(c, d_c, n * n);
    }
    return printResult(c, n * n);
}
