// Mistakes with half, cuRAND, cuBLAS and cuFFT.
// clang-format off
#include "../cases.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand_kernel.h>

static const float one = 1, zero = 0;
static const cublasOperation_t N = CUBLAS_OP_N;

static cublasHandle_t newHandle(cudaStream_t stream = 0) {
    cublasHandle_t handle;
    REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
    REQUIRE(cublasSetStream(handle, stream) == CUBLAS_STATUS_SUCCESS);
    return handle;
}

static cufftHandle newPlan(int n, cufftType type, int batch) {
    cufftHandle plan;
    REQUIRE(cufftPlan1d(&plan, n, type, batch) == CUFFT_SUCCESS);
    return plan;
}

static curandGenerator_t newGenerator() {
    curandGenerator_t generator;
    REQUIRE(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT) == CURAND_STATUS_SUCCESS);
    return generator;
}

CASE(hostMatrix) {
    float b[6] = {}, *a = zeros<float>(8), *c = blank<float>(12);
    cublasSgemm(newHandle(), N, N, 4, 3, 2, &one, a, 4, b, 2, &zero, c, 4); // hostMatrix: error host-memory-in-kernel /cublasSgemm was given host memory as B/
    cudaDeviceSynchronize();
}

CASE(faultIsSticky) {
    float x[4] = {};
    cublasHandle_t handle = newHandle();
    cublasSscal(handle, 4, &one, x, 1); // faultIsSticky: note host-memory-in-kernel /host memory as x/
    REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    REQUIRE(cublasSscal(handle, 0, &one, x, 1) == CUBLAS_STATUS_EXECUTION_FAILED);
}

CASE(hostArrayOfPointers) {
    float *a[] = {zeros<float>(1)}, *c[] = {zeros<float>(1)};
    cublasSgemmBatched(newHandle(), N, N, 1, 1, 1, &one, a, 1, a, 1, &one, c, 1, 1); // hostArrayOfPointers: error host-memory-in-kernel /cublasSgemmBatched was given host memory as A/
    cudaDeviceSynchronize();
}

CASE(rowMajorLeadingDimension) {
    float *a = zeros<float>(8), *b = zeros<float>(6), *c = blank<float>(12);
    cublasSgemm(newHandle(), N, N, 4, 3, 2, &one, a, 2, b, 3, &zero, c, 3); // rowMajorLeadingDimension: error failed-call /INVALID_VALUE.*lda is 2, but A is stored with 4 rows and 2 columns/
}

CASE(checkedLeadingDimension) {
    float *a = zeros<float>(8);
    if (cublasSgemv(newHandle(), N, 4, 2, &one, a, 2, a, 1, &zero, a, 1)) // checkedLeadingDimension: error failed-call /lda is 2/
        exit(1);
}

CASE(leadingDimensionTooLarge) {
    float *a = zeros<float>(8), *b = zeros<float>(6), *c = blank<float>(12);
    cublasSgemm(newHandle(), N, N, 4, 3, 2, &one, a, 4, b, 3, &zero, c, 4); // leadingDimensionTooLarge: error out-of-bounds /read in cublasSgemm.*B needs 8 elements.*holds 6 floats.*leading dimension/
    cudaDeviceSynchronize();
}

CASE(floatScalarsForHalf) {
    half *a = zeros<half>(4), *c = blank<half>(4);
    cublasGemmEx(newHandle(), N, N, 2, 2, 2, &one, a, CUDA_R_16F, 2, a, CUDA_R_16F, 2, &zero, c, CUDA_R_16F, 2, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT); // floatScalarsForHalf: warning failed-call /product by 0.*alpha and beta as half/
    cudaDeviceSynchronize();
}

CASE(halfScalarsForFloat) {
    half *a = zeros<half>(4), *c = blank<half>(4), scalars[] = {1.f, 0.f, 0.f, 0.f};
    cublasGemmEx(newHandle(), N, N, 2, 2, 2, scalars, a, CUDA_R_16F, 2, a, CUDA_R_16F, 2, scalars + 2, c, CUDA_R_16F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); // halfScalarsForFloat: warning failed-call /alpha and beta as float/
    cudaDeviceSynchronize();
}

CASE(betaReadsTheOutput) {
    float *a = zeros<float>(8), *b = zeros<float>(6), *c = blank<float>(12);
    cublasSgemm(newHandle(), N, N, 4, 3, 2, &one, a, 4, b, 2, &one, c, 4); // betaReadsTheOutput: error uninitialized-read /in cublasSgemm, as C.*element 0 of/
    cudaDeviceSynchronize();
}

CASE(productInPlace) {
    float *a = zeros<float>(4), *b = zeros<float>(4);
    cublasStrmm(newHandle(), CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_UNIT, 2, 2, &one, a, 2, b, 2, b, 2);
    cublasSgemm(newHandle(), N, N, 2, 2, 2, &one, a, 2, b, 2, &zero, b, 2); // productInPlace: error global-race /in cublasSgemm.*C is the same memory as B/
    cudaDeviceSynchronize();
}

CASE(sizeBeyond32Bits) {
    cublasSscal_64(newHandle(), (1LL << 32) + 1, &one, zeros<float>(4), 1); // sizeBeyond32Bits: error out-of-bounds /in cublasSscal_64.*needs 4294967297 elements/
    cudaDeviceSynchronize();
}

CASE(infoOnHost) {
    float *a = zeros<float>(1), **members = blank<float *>(1);
    int info;
    cudaMemcpy(members, &a, sizeof a, cudaMemcpyHostToDevice);
    cublasSgetrfBatched(newHandle(), 1, members, 1, NULL, &info, 1); // infoOnHost: error host-memory-in-kernel /cublasSgetrfBatched was given host memory as info/
    cudaDeviceSynchronize();
}

CASE(gapsStayUnwritten) {
    float *x = zeros<float>(4), *y = blank<float>(8), sum;
    cublasScopy(newHandle(), 4, x, 1, y, 2);
    cublasSasum(newHandle(), 4, y, 2, &sum);
    cublasSasum(newHandle(), 4, y, 1, &sum); // gapsStayUnwritten: error uninitialized-read /as x.*element 1 of/
}

CASE(alphaOnDevice) {
    float *x = zeros<float>(4);
    cublasSscal(newHandle(), 4, x, x, 1); // alphaOnDevice: error device-memory-on-host /as alpha.*cublasSetPointerMode/
}

CASE(freedVector) {
    float *x = zeros<float>(4), norm;
    cudaFree(x);
    cublasSnrm2(newHandle(), 4, x, 1, &norm); // freedVector: error use-after-free /in cublasSnrm2/
}

CASE(otherDevicesVector) {
    float *x = zeros<float>(4);
    cudaSetDevice(1);
    cublasSscal(newHandle(), 4, &one, x, 1); // otherDevicesVector: error illegal-address /device 0's memory on device 1 as x/
    cudaDeviceSynchronize();
    cudaSetDevice(0);
    cudaFree(x);
}

CASE(destroyedHandle) {
    cublasHandle_t handle = newHandle();
    cublasDestroy(handle);
    cublasSscal(handle, 4, &one, zeros<float>(4), 1); // destroyedHandle: error failed-call /NOT_INITIALIZED.*destroyed/
}

__global__ void fill(float *x) {
    x[threadIdx.x] = 1;
}
CASE(libraryRacesKernel) {
    float *x = zeros<float>(4);
    fill<<<1, 4, 0, newStream()>>>(x);
    cublasSscal(newHandle(newStream()), 4, &one, x, 1); // libraryRacesKernel: error stream-race /in cublasSscal.*kernel fill/
    cudaDeviceSynchronize();
}

__global__ void overwrite(float *x) { x[threadIdx.x] = 1; } // kernelRacesLibrary: error stream-race /cublasScopy reads it/
CASE(kernelRacesLibrary) {
    float *x = zeros<float>(4), *y = blank<float>(4);
    cublasScopy(newHandle(newStream()), 4, x, 1, y, 1);
    overwrite<<<1, 4, 0, newStream()>>>(x);
    cudaDeviceSynchronize();
}

CASE(hostReadsTooEarly) {
    float *x;
    cudaMallocHost(&x, 4 * sizeof *x);
    curandGenerateUniform(newGenerator(), x, 4);
    REQUIRE(x[3] > 0); // hostReadsTooEarly: error missing-wait /pending library call.*curandGenerateUniform writes/
    cudaDeviceSynchronize();
}

CASE(unpaddedInPlace) {
    float *x = zeros<float>(64);
    cufftExecR2C(newPlan(64, CUFFT_R2C, 1), x, (cufftComplex *)x); // unpaddedInPlace: error out-of-bounds /write in cufftExecR2C.*odata needs 33 elements/
    cudaDeviceSynchronize();
}

CASE(partOfBatchUnwritten) {
    cufftComplex *x = blank<cufftComplex>(16);
    cudaMemset(x, 0, 8 * sizeof *x);
    cufftExecC2C(newPlan(8, CUFFT_C2C, 2), x, x, CUFFT_FORWARD); // partOfBatchUnwritten: error uninitialized-read /as idata.*element 8 of/
    cudaDeviceSynchronize();
}

CASE(planOfAnotherType) {
    cufftComplex *x = zeros<cufftComplex>(8);
    cufftExecC2R(newPlan(8, CUFFT_R2C, 1), x, (float *)x); // planOfAnotherType: error failed-call /the plan is for CUFFT_R2C/
}

CASE(oddCountOfNormals) {
    curandGenerateNormal(newGenerator(), blank<float>(5), 5, 0, 1); // oddCountOfNormals: error failed-call /LENGTH_NOT_MULTIPLE.*5 is odd/
}

CASE(countInBytes) {
    curandGenerateUniform(newGenerator(), blank<float>(5), 5 * sizeof(float)); // countInBytes: error out-of-bounds /needs 20 elements/
    cudaDeviceSynchronize();
}

CASE(missingGenerator) {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MTGP32); // missingGenerator: error unsupported /Mersenne/
}

__global__ void drawUnset(curandState *states, float *x) {
    x[threadIdx.x] = curand_uniform(&states[threadIdx.x]); // stateNeverSetUp: error uninitialized-read /in kernel drawUnset/
}
CASE(stateNeverSetUp) {
    drawUnset<<<1, 4>>>(blank<curandState>(4), blank<float>(4));
    cudaDeviceSynchronize();
}

__global__ void drawShared(curandState *state, float *x) {
    x[threadIdx.x] = curand_uniform(state); // oneStateForAll: error global-race /drawShared/
}
CASE(oneStateForAll) {
    drawShared<<<1, 64>>>(zeros<curandState>(1), blank<float>(64));
    cudaDeviceSynchronize();
}

__global__ void repeatLow(half2 *x) { x->y = x->x; } // oddPair: error misaligned-access /multiple of 4/
CASE(oddPair) {
    repeatLow<<<1, 1>>>((half2 *)(zeros<half>(4) + 1));
    cudaDeviceSynchronize();
}
