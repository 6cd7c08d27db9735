// cuBLAS. The inputs are small whole numbers, so every result is exact whatever the order of its
// sum. A digest covers the whole output buffer, with the parts that must be left alone.
//   nvcc cublas.cu -lcublas
#include "digest.h"

#include <cublas_v2.h>
#include <math.h>

#define STATUS(...) printf("%s -> %s\n", #__VA_ARGS__, cublasGetStatusName(__VA_ARGS__))

constexpr int COUNT = 4096, LD = 12;
constexpr cublasOperation_t N = CUBLAS_OP_N, TR = CUBLAS_OP_T;
cublasHandle_t h;

template <class T> struct Data : Results<T> {
    unsigned seed;
    explicit Data(unsigned seed) : Results<T>(COUNT), seed(seed) {
        reset();
    }
    operator T *() const {
        return this->device;
    }
    // From -3 to 3, with 1 or -1 on the diagonal of a matrix of LD rows, so that it can be solved.
    void reset() {
        std::vector<T> host(COUNT);
        for (unsigned i = 0, x = seed; i < COUNT; i++, x = x * 1664525 + 1013904223)
            host[i] = T(i % (LD + 1) ? int(x >> 16) % 7 - 3 : int(x >> 20 & 2) - 1);
        MUST(cudaMemcpy(*this, host.data(), COUNT * sizeof(T), cudaMemcpyHostToDevice));
    }
    void show(const char *label, cublasStatus_t status) {
        std::vector<float> values;
        for (T value : download(this->device, COUNT))
            values.push_back(float(value) + 0.0f); // The sign of a zero depends on the order.
        printf("%d ", status);
        printDigest(label, values);
        reset();
    }
};

#define TRY(out, name, ...) out.show(#name, pick<T>(cublasS##name, cublasD##name)(h, __VA_ARGS__))
template <class T, class S, class D> auto pick(S forFloat, D forDouble) {
    if constexpr (sizeof(T) == sizeof(float))
        return (void)forDouble, forFloat;
    else
        return (void)forFloat, forDouble;
}

template <class T> void tryLevel1(const Data<T> &a, Data<T> &c, int n, int inc) {
    T alpha = 2, beta = -3, sum = -1, norm = -1, dot = -1;
    int largest = -1, smallest = -1;
    pick<T>(cublasIsamax, cublasIdamax)(h, n, a, inc, &largest);
    pick<T>(cublasIsamin, cublasIdamin)(h, n, a, inc, &smallest);
    pick<T>(cublasSasum, cublasDasum)(h, n, a, inc, &sum);
    pick<T>(cublasSnrm2, cublasDnrm2)(h, n, a, inc, &norm);
    pick<T>(cublasSdot, cublasDdot)(h, n, a, inc, c, 2, &dot);
    printf("n %d, increment %d: %d %d %g %.3f %g\n", n, inc, largest, smallest, sum, norm, dot);
    TRY(c, axpy, n, &alpha, a, inc, c, 2);
    TRY(c, scal, n, &alpha, c, inc);
    TRY(c, copy, n, a, 2, c, inc);
    TRY(c, swap, n, c, inc, c + COUNT / 2, 1);
    TRY(c, rot, n, c, inc, c + COUNT / 2, 1, &alpha, &beta);
}

// The bits of `choice` make the choices. Each routine meets every mixture of those that it has.
template <class T> void tryLevels2And3(const Data<T> &a, const Data<T> &b, Data<T> &c, int choice) {
    T alpha = 2, beta = -3;
    cublasOperation_t op = choice & 1 ? TR : N, other = choice & 2 ? CUBLAS_OP_C : N;
    auto uplo = cublasFillMode_t(choice >> 1 & 1);
    auto side = cublasSideMode_t(choice >> 2 & 1);
    auto diag = cublasDiagType_t(choice >> 3 & 1);
    int inc = choice & 2 ? -2 : 1;
    printf("choice %d\n", choice);
    TRY(c, trmm, side, uplo, op, diag, 5, 7, &alpha, a, LD, b, 6, c, 9);
    TRY(c, trsm, side, uplo, op, diag, 5, 7, &alpha, a, LD, c, 9);
    if (choice & 4) {
        TRY(c, trmv, uplo, op, diag, 7, a, LD, c, inc);
        TRY(c, trsv, uplo, op, diag, 7, a, LD, c, inc);
    }
    if (choice < 8 && op == N) {
        TRY(c, symm, side, uplo, 5, 7, &alpha, a, LD, b, 6, &beta, c, 9);
        TRY(c, dgmm, side, 5, 7, a, LD, b, inc, c, 9);
    }
    if (choice >= 4)
        return;
    TRY(c, gemv, op, 5, 7, &alpha, a, LD, b, inc, &beta, c, 3);
    TRY(c, symv, uplo, 7, &alpha, a, LD, b, 3, &beta, c, inc);
    TRY(c, ger, 5, 7, &alpha, a, inc, b, 3, c, 9);
    TRY(c, syr, uplo, 7, &alpha, a, inc, c, 9);
    TRY(c, syr2, uplo, 7, &alpha, a, inc, b, 3, c, 9);
    TRY(c, syrk, uplo, op, 5, 7, &alpha, a, LD, &beta, c, 9);
    TRY(c, syr2k, uplo, op, 5, 7, &alpha, a, LD, b, 8, &beta, c, 9);
    TRY(c, geam, op, other, 5, 7, &alpha, a, LD, &beta, b, 8, c, 9);
    TRY(c, gemm, op, other, 37, 45, 29, &alpha, a, 50, b, 47, &beta, c, 39);
    TRY(c, gemmStridedBatched, op, other, 5, 7, 3, &alpha, a, LD, 100, b, 8, 0, &beta, c, 9, 70, 4);
}

template <class T> void tryAll(std::initializer_list<int> choices) {
    Data<T> a(1), b(2), c(3);
    tryLevel1(a, c, 600, 1);
    tryLevel1(a, c, 99, 3);
    tryLevel1(a, c, 99, -3);
    tryLevel1(a, c, 0, 1);
    for (int choice : choices)
        tryLevels2And3(a, b, c, choice);

    T alpha = 2, zero = 0, *host[] = {a + 8, a, b, b + 400, c + 800, c};
    Results<T *> pointers(6);
    MUST(cudaMemcpy(pointers.device, host, sizeof host, cudaMemcpyHostToDevice));
    TRY(c, gemmBatched, N, TR, 5, 7, 3, &alpha, pointers.device, LD, pointers.device + 2, 8, &alpha,
        pointers.device + 4, 9, 2);
    MUST(cudaMemset(c, 0xff, 35 * sizeof(T))); // NaN, which a beta of 0 must not read.
    TRY(c, gemm, N, N, 5, 7, 3, &alpha, a, LD, b, 8, &zero, c, 5);
    TRY(c, gemm, N, N, 5, 7, 0, &alpha, a, LD, b, 8, &alpha, c, 5);
    TRY(c, gemv, N, 5, 0, &alpha, a, LD, b, 1, &alpha, c, 1);
    TRY(c, geam, TR, N, 5, 7, &alpha, a, LD, &zero, nullptr, 5, c, 5);
}

template <class In, class Out, class Scalar>
void tryMixed(const char *label, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
    Data<In> a(1), b(2);
    Data<Out> c(3);
    Scalar alpha = 2, beta = -1;
    c.show(label, cublasGemmEx(h, TR, N, 16, 24, 8, &alpha, a, in, 16, b, in, 32, &beta, c, out, 16,
                               compute, CUBLAS_GEMM_DEFAULT));
    c.show(label, cublasGemmStridedBatchedEx(h, TR, N, 16, 8, 8, &alpha, a, in, 16, 256, b, in, 32,
                                             512, &beta, c, out, 16, 128, 3, compute,
                                             CUBLAS_GEMM_DEFAULT_TENSOR_OP));
}

void tryHalves() {
    tryMixed<half, half, half>("half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    tryMixed<half, half, float>("half by float", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    tryMixed<half, float, float>("half to float", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    tryMixed<nv_bfloat16, nv_bfloat16, float>("bfloat16", CUDA_R_16BF, CUDA_R_16BF,
                                              CUBLAS_COMPUTE_32F);
    tryMixed<nv_bfloat16, float, float>("bfloat16 to float", CUDA_R_16BF, CUDA_R_32F,
                                        CUBLAS_COMPUTE_32F);
    tryMixed<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    tryMixed<signed char, int, int>("int8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    tryMixed<float, half, float>("float to half", CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    Data<half> a(1), b(2), c(3);
    half two = 2;
    float three = 3;
    c.show("Hgemm", cublasHgemm(h, N, TR, 5, 7, 3, &two, a, LD, b, 8, &two, c, 9));
    c.show("SgemmEx", cublasSgemmEx(h, N, N, 5, 7, 3, &three, a, CUDA_R_16F, LD, b, CUDA_R_16F, 8,
                                    &three, c, CUDA_R_16F, 9));
    c.show("older GemmEx",
           cublasGemmEx(h, N, N, 5, 7, 3, &three, a, CUDA_R_16F, LD, b, CUDA_R_16F, 8, &three, c,
                        CUDA_R_16F, 9, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
}

void tryWideSizes() {
    Data<float> a(1), b(2), c(3);
    float alpha = 2, host[3] = {1, 2, 3};
    int64_t largest = -1;
    c.show("gemm_64", cublasSgemm_64(h, N, TR, 5, 7, 3, &alpha, a, LD, b, 8, &alpha, c, 9));
    c.show("SetVector_64", cublasSetVector_64(3, sizeof(float), host, 1, c, 2));
    c.show("copy_v2", cublasScopy_v2(h, 9, a, 1, c, 2));
    STATUS(cublasIsamax_64(h, 99, a, 3, &largest));
    printf("at %lld\n", (long long)largest);
}

// The first matrix needs two swaps of rows, and its factors are exact. The second is singular.
template <class T> void tryFactors() {
    T host[] = {1, 2, 4, 5, 1, 4, 6, 5, 8, 1, 2, 4, 2, 4, 8, 1, 1, 2};
    Data<T> a(1), c(2);
    Results<T *> members(3);
    Results<int> pivots(6), info(2);
    T *pointers[] = {a, a + 9, c}, **A = members.device, **C = A + 2;
    MUST(cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice));
    MUST(cudaMemcpy(A, pointers, sizeof pointers, cudaMemcpyHostToDevice));
    int *P = pivots.device, status = -1;
    pick<T>(cublasSgetrfBatched, cublasDgetrfBatched)(h, 3, A, 3, P, info.device, 2);
    info.print("getrf's info", 2);
    pick<T>(cublasSgetriBatched, cublasDgetriBatched)(h, 3, A, 3, P, C, 4, info.device, 1);
    c.print("inverse", 12, " %.5f");
    for (cublasOperation_t op : {N, TR}) {
        c.reset();
        pick<T>(cublasSgetrsBatched, cublasDgetrsBatched)(h, op, 3, 2, A, 3, P, C, 3, &status, 1);
        printf("%d ", status);
        c.print("solutions", 6, " %.5f");
    }
    a.print("factors", 9, " %g");
    pivots.print("pivots", 3);
}

void tryStreamsAndCopies() {
    Data<float> a(1), c(3);
    float host[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, alpha = 2;
    c.show("SetMatrix", cublasSetMatrix(2, 3, sizeof(float), host, 4, c, 5));
    c.show("SetVector", cublasSetVector(4, sizeof(float), host, 3, c, 2));
    STATUS(cublasGetMatrix(2, 2, sizeof(float), a, 7, host, 3));
    STATUS(cublasGetVector(3, sizeof(float), a, 2, host + 6, 1));
    printDigest("copied back", std::vector<float>(host, host + 12));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    MUST(cudaStreamCreate(&stream));
    STATUS(cublasSetStream(h, stream));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    STATUS(cublasSaxpy(h, 100, &alpha, a, 1, c, 1));
    MUST(cudaStreamEndCapture(stream, &graph));
    alpha = 100; // It was read at the call.
    MUST(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    MUST(cudaGraphLaunch(executable, stream));
    MUST(cudaGraphLaunch(executable, stream));
    STATUS(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    STATUS(cublasSdot(h, 100, a, 1, c, 1, c + 200));
    c.show("in a stream", cublasSscal(h, 100, c + 200, c, 1));
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
    cublasSetStream(h, nullptr);
}

// For an illegal argument, a GPU's cuBLAS also prints a line. emulator_checks tries those.
void tryStatuses() {
    float x = 1;
    STATUS(cublasSscal(nullptr, 1, &x, &x, 1));
    for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16})
        puts(cublasGetStatusString(cublasStatus_t(status)));
}

int main() {
    STATUS(cublasCreate(&h));
    tryAll<float>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
    tryAll<double>({0, 3, 6, 13});
    tryHalves();
    tryWideSizes();
    tryFactors<float>();
    tryFactors<double>();
    tryStreamsAndCopies();
    tryStatuses();
    STATUS(cublasDestroy(h));
}
