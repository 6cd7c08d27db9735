// Write the kernel: y = A x, where A is a square matrix in CSR form.
//
// Row r's entries are rowStart[r] up to rowStart[r + 1]. Entry e has value[e], and lies in
// column[e]. Some rows are empty. All the arrays are in device memory.

__global__ void spmvKernel(const int *rowStart, const int *column, const float *value,
                           const float *x, float *y, int rows) {
    // BEGIN ANSWER
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int e = rowStart[row]; e < rowStart[row + 1]; e++)
        sum += value[e] * x[column[e]];
    y[row] = sum;
    // END ANSWER
}

void spmv(const int *rowStart, const int *column, const float *value, const float *x, float *y,
          int rows) {
    spmvKernel<<<(rows + 255) / 256, 256>>>(rowStart, column, value, x, y, rows);
}
