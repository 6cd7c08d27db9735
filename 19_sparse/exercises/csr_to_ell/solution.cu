// Write the kernel: copy a matrix from CSR to ELL.
//
// No row has more than `width` entries. ellColumn and ellValue each get every row's first entry,
// then every row's second, and so on. Where a row has run out, both get 0. All are in device
// memory.

__global__ void toEllKernel(const int *rowStart, const int *column, const float *value,
                            int *ellColumn, float *ellValue, int rows, int width) {
    // BEGIN ANSWER
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    for (int j = 0; j < width; j++) {
        int e = rowStart[row] + j, at = j * rows + row;
        bool real = e < rowStart[row + 1];
        ellColumn[at] = real ? column[e] : 0;
        ellValue[at] = real ? value[e] : 0;
    }
    // END ANSWER
}

void toEll(const int *rowStart, const int *column, const float *value, int *ellColumn,
           float *ellValue, int rows, int width) {
    toEllKernel<<<(rows + 255) / 256, 256>>>(rowStart, column, value, ellColumn, ellValue, rows,
                                             width);
}
