// Make it efficient: the rows are hundreds of entries long, and one thread walks each alone.
//
// spmv() sets y = A x, where A is in CSR form. Let the lanes of a warp read neighbouring entries of
// one row. The values are small whole numbers, so every order of addition gives the same answer.

enum { BLOCK = 128 };

__global__ void spmvKernel(const int *rowStart, const int *column, const float *value,
                           const float *x, float *y, int rows) {
    int thread = blockIdx.x * BLOCK + threadIdx.x;
    // BEGIN ANSWER
    int row = thread / 32, lane = thread % 32;
    if (row >= rows)
        return;
    float sum = 0;
    for (int e = rowStart[row] + lane; e < rowStart[row + 1]; e += 32)
        sum += value[e] * x[column[e]];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffffu, sum, distance);
    if (lane == 0)
        y[row] = sum;
    // END ANSWER
}

void spmv(const int *rowStart, const int *column, const float *value, const float *x, float *y,
          int rows) {
    // BEGIN ANSWER
    int threads = 32 * rows;
    // END ANSWER
    spmvKernel<<<(threads + BLOCK - 1) / BLOCK, BLOCK>>>(rowStart, column, value, x, y, rows);
}
