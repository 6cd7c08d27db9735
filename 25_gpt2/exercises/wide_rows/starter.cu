// Make this product of a matrix and a vector ask for both in few, wide requests.
//
// y[row] is the dot product of x with that row of w. All three are in device memory, and cols is a
// multiple of 4. The values are right already, but each thread walks along a row of its own.

enum { THREADS = 128 };

__global__ void multiplyKernel(const float *w, const float *x, float *y, int rows, int cols) {
    int row = blockIdx.x * THREADS + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int col = 0; col < cols; col++)
        sum += w[(size_t)row * cols + col] * x[col];
    y[row] = sum;
}

void multiply(const float *w, const float *x, float *y, int rows, int cols) {
    multiplyKernel<<<(rows - 1) / THREADS + 1, THREADS>>>(w, x, y, rows, cols);
}
