// Write the kernel: copy a matrix from CSR to ELL.
//
// No row has more than `width` entries. ellColumn and ellValue each get every row's first entry,
// then every row's second, and so on. Where a row has run out, both get 0. All are in device
// memory.

__global__ void toEllKernel(const int *rowStart, const int *column, const float *value,
                            int *ellColumn, float *ellValue, int rows, int width) {
    // TODO: copy one row, and pad it.
}

void toEll(const int *rowStart, const int *column, const float *value, int *ellColumn,
           float *ellValue, int rows, int width) {
    toEllKernel<<<(rows + 255) / 256, 256>>>(rowStart, column, value, ellColumn, ellValue, rows,
                                             width);
}
