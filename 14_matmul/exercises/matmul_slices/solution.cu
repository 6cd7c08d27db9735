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
    // BEGIN ANSWER
    int first = blockIdx.y * SLICE;
    for (int i = first; i < min(first + SLICE, k); i++)
        sum += a[at / n * k + i] * b[i * n + at % n];
    c[blockIdx.y * m * n + at] = sum;
}

__global__ void addSlices(const float *partial, float *c, int elements, int slices) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= elements)
        return;
    float sum = 0;
    for (int s = 0; s < slices; s++)
        sum += partial[s * elements + at];
    // END ANSWER
    c[at] = sum;
}

void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    int blocks = (m * n + BLOCK - 1) / BLOCK;
    // BEGIN ANSWER
    int slices = (k + SLICE - 1) / SLICE;
    float *partial;
    cudaMalloc(&partial, slices * m * n * sizeof(float));
    multiplyKernel<<<dim3(blocks, slices), BLOCK>>>(a, b, partial, m, n, k);
    addSlices<<<blocks, BLOCK>>>(partial, c, m * n, slices);
    cudaFree(partial);
    // END ANSWER
}
