// Mend a call to cuBLAS that was written as if cuBLAS stored matrices by rows.
//
// A layer of a neural network computes y = x times the transpose of w, so y[row][col] is the dot
// product of x[row] and w[col]. x is m x k, w is n x k and y is m x n. All three are stored row by
// row, in device memory. One call is enough, and nothing needs to be moved.

#include <cublas_v2.h>

void linearLayer(const float *x, const float *w, float *y, int m, int k, int n) {
    const float one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &one, x, k, w, k, &zero, y, n);
    cublasDestroy(handle);
}
