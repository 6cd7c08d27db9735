// cuBLAS reads matrices column by column, and C stores them row by row. This shows what the obvious
// call then computes, and the call that gives A x B.
// Build: nvcc 20_libraries/cublas_layout.cu -o cublas_layout -lcublas
#include <cublas_v2.h>

#include "../common/common.h"

// The host reference: C = A x B, all stored row by row. A is m x k, and B is k x n.
static void multiplyOnHost(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    for (size_t row = 0; row < m; row++)
        for (size_t col = 0; col < n; col++) {
            double sum = 0;
            for (size_t i = 0; i < k; i++)
                sum += (double)a[row * k + i] * b[i * n + col];
            c[row * n + col] = (float)sum;
        }
}

static void checkCublas(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        exitWith(PRIMER_FAILED, "cuBLAS failed: %s", cublasGetStatusString(status));
}

static const float one = 1, zero = 0; // It computes C = one * A x B + zero * C.

// Square matrices let the obvious call through with no error.
static void showTheTrap(cublasHandle_t handle) {
    const float h_ab[8] = {1, 2, 3, 4, 0, 1, 0, 0}; // A, then B
    float h_c[4], h_ba[4], *d_a, *d_c;
    CHECK(cudaMalloc(&d_a, sizeof h_ab));
    CHECK(cudaMalloc(&d_c, sizeof h_c));
    CHECK(cudaMemcpy(d_a, h_ab, sizeof h_ab, cudaMemcpyHostToDevice));
    float *d_b = d_a + 4;
    checkCublas(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, d_a, 2, d_b, 2, &zero,
                            d_c, 2));
    CHECK(cudaMemcpy(h_c, d_c, sizeof h_c, cudaMemcpyDeviceToHost));
    multiplyOnHost(h_ab + 4, h_ab, h_ba, 2, 2, 2);
    checkFloats("the obvious call", h_ba, h_c, 4, 0, 0);
    printf("A = [1 2; 3 4] and B = [0 1; 0 0], so A x B = [0 1; 0 3].\n");
    printf("Passing A and then B gives [%g %g; %g %g], which is B x A.\n", h_c[0], h_c[1], h_c[2],
           h_c[3]);
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_c));
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices stored by rows with cuBLAS.",
                               "--m 300|30 --n 500|50 --k 700|70 --seed 1");
    if (opt.m > INT_MAX || opt.n > INT_MAX || opt.k > INT_MAX)
        exitWith(PRIMER_BAD_USAGE, "this size is too large: cublasSgemm counts in int.");
    useDevice(opt.device);
    int m = (int)opt.m, n = (int)opt.n, k = (int)opt.k;
    size_t bytesA = opt.m * opt.k * sizeof(float), bytesB = opt.k * opt.n * sizeof(float);
    size_t bytesC = opt.m * opt.n * sizeof(float);
    requireMemory(bytesA + bytesB + 2 * bytesC, bytesA + bytesB + bytesC);

    float *h_a = (float *)hostMalloc(bytesA), *h_b = (float *)hostMalloc(bytesB);
    float *h_c = (float *)hostMalloc(bytesC), *h_expected = (float *)hostMalloc(bytesC);
    fillFloats(h_a, opt.m * opt.k, opt.seed);
    fillFloats(h_b, opt.k * opt.n, opt.seed);
    multiplyOnHost(h_a, h_b, h_expected, m, n, k);

    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytesA));
    CHECK(cudaMalloc(&d_b, bytesB));
    CHECK(cudaMalloc(&d_c, bytesC));
    CHECK(cudaMemcpy(d_a, h_a, bytesA, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytesB, cudaMemcpyHostToDevice));
    poisonDevice(d_c, bytesC);

    cublasHandle_t handle;
    checkCublas(cublasCreate(&handle));
    showTheTrap(handle);

    // B goes first, and n before m. The number after each matrix is the length of its rows.
    checkCublas(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, d_b, n, d_a, k, &zero,
                            d_c, n));
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    checkFloats("B and then A", h_expected, h_c, opt.m * opt.n, (k + 1.0) * 6e-8, 0);
    printf("Passing B and then A gives A x B, here for %d x %d times %d x %d.\n", m, k, k, n);

    checkCublas(cublasDestroy(handle));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    free(h_expected);
    return reportVerified();
}
