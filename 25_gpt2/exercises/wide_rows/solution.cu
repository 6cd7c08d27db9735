// Make this product of a matrix and a vector ask for both in few, wide requests.
//
// y[row] is the dot product of x with that row of w. All three are in device memory, and cols is a
// multiple of 4. The values are right already, but each thread walks along a row of its own.

enum { THREADS = 128 };

// BEGIN ANSWER
__global__ void multiplyKernel(const float *w, const float *x, float *y, int rows, int cols) {
    int row = (blockIdx.x * THREADS + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    const float4 *weights = (const float4 *)(w + (size_t)row * cols);
    float sum = 0;
    for (int i = lane; i < cols / 4; i += 32) {
        float4 a = weights[i], b = ((const float4 *)x)[i];
        sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    }
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
    if (lane == 0)
        y[row] = sum;
}

void multiply(const float *w, const float *x, float *y, int rows, int cols) {
    multiplyKernel<<<(rows - 1) / (THREADS / 32) + 1, THREADS>>>(w, x, y, rows, cols);
}
// END ANSWER
