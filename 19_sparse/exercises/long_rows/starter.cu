// Make it efficient: the rows are hundreds of entries long, and one thread walks each alone.
//
// spmv() sets y = A x, where A is in CSR form. Let the lanes of a warp read neighbouring entries of
// one row. The values are small whole numbers, so every order of addition gives the same answer.

enum { BLOCK = 128 };

__global__ void spmvKernel(const int *rowStart, const int *column, const float *value,
                           const float *x, float *y, int rows) {
    int thread = blockIdx.x * BLOCK + threadIdx.x;
    if (thread >= rows)
        return;
    float sum = 0;
    for (int e = rowStart[thread]; e < rowStart[thread + 1]; e++)
        sum += value[e] * x[column[e]];
    y[thread] = sum;
}

void spmv(const int *rowStart, const int *column, const float *value, const float *x, float *y,
          int rows) {
    int threads = rows;
    spmvKernel<<<(threads + BLOCK - 1) / BLOCK, BLOCK>>>(rowStart, column, value, x, y, rows);
}
