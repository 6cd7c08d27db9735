// Library calls that resemble mistakes, and are none.
#include "../cases.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <initializer_list>

static const float one = 1, zero = 0;

static cublasHandle_t newHandle(cudaStream_t stream = 0) {
    cublasHandle_t handle;
    REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
    REQUIRE(cublasSetStream(handle, stream) == CUBLAS_STATUS_SUCCESS);
    return handle;
}

CASE(onlyOneTriangleIsWritten) {
    float *a = blank<float>(4), *x = blank<float>(2), values[] = {3, 5};
    cudaMemcpy(a + 1, values, sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(x, values, sizeof values, cudaMemcpyHostToDevice);
    cublasStrsv(newHandle(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 2, a, 2, x, 1);
    REQUIRE(fetch(x + 1) == 5 - 3 * 3);
}

CASE(streamsShareTheRowsOfOneMatrix) {
    float *a = zeros<float>(16), *c = blank<float>(16);
    for (int top = 0; top < 4; top += 2)
        cublasSgemm(newHandle(newStream()), CUBLAS_OP_N, CUBLAS_OP_N, 2, 4, 4, &one, a + top, 4, a,
                    4, &zero, c + top, 4);
    REQUIRE(fetch(c + 15) == 0);
}

CASE(failuresAreHandled) {
    cublasHandle_t h = newHandle();
    cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
    float *a = zeros<float>(64), *c = zeros<float>(64);
    for (cublasStatus_t status : {cublasSgemm(h, N, T, 5, 7, 3, &one, a, 5, a, 3, &one, c, 5),
                                  cublasSgemm(h, N, N, 5, 7, 3, &one, a, 5, a, 3, &one, c, 4),
                                  cublasSgemm(h, N, N, -5, 7, 3, &one, a, 5, a, 3, &one, c, 5),
                                  cublasSgemm(h, N, N, 5, 7, 3, nullptr, a, 5, a, 3, &one, c, 5),
                                  cublasSgemv(h, N, 5, 7, &one, a, 5, a, 0, &one, c, 1),
                                  cublasSgeam(h, T, N, 5, 5, &one, c, 5, &one, a, 5, c, 5),
                                  cublasSetVector(4, sizeof one, &one, 0, c, 1)})
        REQUIRE(status == CUBLAS_STATUS_INVALID_VALUE);
    REQUIRE(cublasSgemm(h, T, N, 5, 7, 3, &one, a, 3, a, 3, &one, c, 5) == CUBLAS_STATUS_SUCCESS);
    REQUIRE(cublasSgemm(h, N, N, 0, 7, 3, &one, 0, 1, 0, 3, &one, 0, 1) == CUBLAS_STATUS_SUCCESS);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess);
}

// Large enough to be shared among the cores, and not made of whole tiles.
CASE(largeProduct) {
    const int n = 131;
    float *a = blank<float>(n * n), *c = blank<float>(n * n);
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, a, n * n);
    curandDestroyGenerator(generator); // Before anything has waited for it.
    cublasSgemm(newHandle(), CUBLAS_OP_N, CUBLAS_OP_T, n, n, n, &one, a, n, a, n, &zero, c, n);
    for (int i = 0; i < n; i++) {
        int j = i * 17 % n;
        float dot;
        cublasSdot(newHandle(), n, a + i, n, a + j, n, &dot);
        REQUIRE(dot > 1 && fetch(c + i + j * n) == dot);
    }
}

// In one chain of additions, each of the small terms would be lost.
CASE(longSumKeepsItsDigits) {
    static double x[1 << 12];
    for (double &term : x)
        term = &term == x ? 0x1p53 : 1;
    double *d_x = blank<double>(1 << 12), sum = 0;
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cublasDasum(newHandle(), 1 << 12, d_x, 1, &sum);
    REQUIRE(sum - 0x1p53 > 4000 && sum - 0x1p53 <= 4096);
}

// The sums are those of NVIDIA's library, from curandCreateGeneratorHost.
CASE(poissonNumbers) {
    const struct {
        curandRngType_t type;
        double mean;
        unsigned weightedSum;
    } known[] = {{CURAND_RNG_PSEUDO_XORWOW, 4, 1982664},
                 {CURAND_RNG_PSEUDO_MRG32K3A, 100, 49947389},
                 {CURAND_RNG_PSEUDO_PHILOX4_32_10, 1999.5, 1001295670}};
    unsigned counts[1000], *d_counts = blank<unsigned>(1000);
    for (auto each : known) {
        curandGenerator_t generator;
        curandCreateGenerator(&generator, each.type);
        curandSetPseudoRandomGeneratorSeed(generator, 1234);
        REQUIRE(curandGeneratePoisson(generator, d_counts, 1000, 0) == CURAND_STATUS_OUT_OF_RANGE);
        curandGeneratePoisson(generator, d_counts, 1000, each.mean);
        cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost);
        unsigned sum = 0;
        for (unsigned i = 0; i < 1000; i++)
            sum += (i + 1) * counts[i];
        REQUIRE(sum == each.weightedSum);
    }
}

// NVIDIA's samples name all of these in a header that they share.
static_assert(CUDA_C_8I == 7 && CUDA_C_32U == 13 && CUDA_R_64I == 24 && CUDA_R_8F_E5M2 == 29);

CASE(paddingIsNeverWritten) {
    float *x = blank<float>(2 * 10), row[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int i = 0; i < 2; i++)
        cudaMemcpy(x + 10 * i, row, sizeof row, cudaMemcpyHostToDevice);
    cufftHandle plan;
    cufftPlan2d(&plan, 2, 8, CUFFT_R2C);
    cufftExecR2C(plan, x, (cufftComplex *)x);
    cufftDestroy(plan);
    REQUIRE(fetch(x) == 16 && fetch(x + 19) == 0);
}

CASE(sumOfRandomNumbers) {
    float *x = blank<float>(100), sum = 0;
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
    curandGenerateUniform(generator, x, 100); // fills
    cublasSasum(newHandle(), 50, x, 2, &sum); // sums
    REQUIRE(sum > 0);
    REQUIRE(fetch(x) < sum);
}

#ifdef __CUEMU__ // nvcc has these only in device code, from sm_80.
// 1.5 * (1 + 2^-7) lies half way between two values, so the tiniest addend decides.
CASE(fusedBfloat16RoundsOnce) {
    nv_bfloat16 a = 1.5f, b = 1 + 0x1p-7f, tiny = 0x1p-100f;
    REQUIRE(float(__hfma(a, b, tiny)) == 1.5f + 0x2p-7f);
    REQUIRE(float(__hfma(a, b, -tiny)) == 1.5f + 0x1p-7f);
    REQUIRE(float(__hfma_relu(a, -b, tiny)) == 0 && float(__hfma_sat(a, b, tiny)) == 1);
}
#endif
