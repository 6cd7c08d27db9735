// Matrix multiply, the last step: call the library. First in plain FP32, like our kernels, and then
// on the tensor cores in TF32, which is faster and keeps fewer digits.
// Build: nvcc 14_matmul/matmul_cublas.cu -o matmul_cublas -lcublas
#include <cublas_v2.h>

#include "product.h"

// The host reference: C = A x B, in double precision. A is m x k, and B is k x n.
static void matmulOnHost(const float *a, const float *b, double *c, size_t m, size_t n, size_t k) {
    for (size_t row = 0; row < m; row++)
        for (size_t col = 0; col < n; col++) {
            double sum = 0;
            for (size_t i = 0; i < k; i++)
                sum += (double)a[row * k + i] * b[i * n + col];
            c[row * n + col] = sum;
        }
}

// cuBLAS has status codes of its own, which CHECK does not know.
static void checkCublas(cublasStatus_t status, const char *call) {
    if (status != CUBLAS_STATUS_SUCCESS)
        exitWith(PRIMER_FAILED, "%s failed: %s", call, cublasGetStatusString(status));
}

// cuBLAS stores matrices column by column, so it sees each of ours as its transpose. Nothing needs
// moving: the transpose of A x B is (B transposed) x (A transposed), so pass B first.
static void launchCublas(cublasHandle_t handle, const float *a, const float *b, float *c, int64_t m,
                         int64_t n, int64_t k) {
    const float alpha = 1, beta = 0; // It computes C = alpha * A x B + beta * C.
    checkCublas(
        cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, b, n, a, k, &beta, c, n),
        "cublasSgemm_64");
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices with cuBLAS.",
                               "--m 4096|128 --n 4096|128 --k 4096|32 --seed 1 --repeat 11 --json");
    useDevice(opt.device);
    size_t m = opt.m, n = opt.n, k = opt.k;
    size_t bytesA = m * k * sizeof(float), bytesB = k * n * sizeof(float);
    size_t bytesC = m * n * sizeof(float);
    requireMemory(bytesA + bytesB + bytesC, bytesA + bytesB + bytesC);

    float *h_a = (float *)hostMalloc(bytesA), *h_b = (float *)hostMalloc(bytesB);
    float *h_c = (float *)hostMalloc(bytesC);
    Product product = fillFactors(h_a, h_b, m, n, k, opt.seed, matmulOnHost);

    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytesA));
    CHECK(cudaMalloc(&d_b, bytesB));
    CHECK(cudaMalloc(&d_c, bytesC));
    CHECK(cudaMemcpy(d_a, h_a, bytesA, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytesB, cudaMemcpyHostToDevice));

    cublasHandle_t handle; // Slow to create: make one, and keep it.
    checkCublas(cublasCreate(&handle), "cublasCreate");

    poisonDevice(d_c, bytesC);
    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchCublas(handle, d_a, d_b, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    double error = checkProduct("cuBLAS, FP32", &product, h_c);
    printFlops("cuBLAS, FP32", &timer, productFlops(m, n, k));
    printLargestError(error);

    // TF32 rounds every input to 11 significant bits, so it needs a wider tolerance. GPUs below
    // compute capability 8.0 have no TF32, and run FP32 again.
    checkCublas(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH), "cublasSetMathMode");
    product.tolerance += 2.0 / 1024;
    poisonDevice(d_c, bytesC);
    timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchCublas(handle, d_a, d_b, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    error = checkProduct("cuBLAS, TF32 allowed", &product, h_c);
    printFlops("cuBLAS, TF32 allowed", &timer, productFlops(m, n, k));
    printLargestError(error);

    checkCublas(cublasDestroy(handle), "cublasDestroy");
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    return reportVerified();
}
