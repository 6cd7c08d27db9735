// Multiplies two SIZE x SIZE matrices through shared tiles, with two barriers for each tile.
#include "matrices.h"

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float tileA[16][16], tileB[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        tileA[ty][tx] = a[y * n + t + tx];
        tileB[ty][tx] = b[(t + ty) * n + x];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += tileA[ty][k] * tileB[k][tx];
        __syncthreads();
    }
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
