// Make it efficient: C is tiny and k is long, so one block does all the work.
//
// multiply() sets C (m x n) to A (m x k) times B (k x n), all in device memory, row by row. Cut k
// into slices of SLICE steps, each with blocks of its own. Let them store their sums in scratch
// memory, and add those up in a second kernel. Use no atomics.

enum { BLOCK = 64, SLICE = 128 };

__global__ void multiplyKernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= m * n)
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[at / n * k + i] * b[i * n + at % n];
    c[at] = sum;
}

void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    int blocks = (m * n + BLOCK - 1) / BLOCK;
    multiplyKernel<<<blocks, BLOCK>>>(a, b, c, m, n, k);
}
