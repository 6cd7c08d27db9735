// cuBLAS. docs/emulator-libraries.md lists what is here. Also valid C.
#ifndef CUEMU_CUBLAS_V2_H
#define CUEMU_CUBLAS_V2_H

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "library_types.h"

#include <stdint.h>

// Programs test these.
#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130100

#ifdef __cplusplus
typedef __half cuemuBlasHalf;
extern "C" {
#else
typedef __half_raw cuemuBlasHalf;
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define CUEMU_BLAS_STATUSES(X)                                                                     \
    X(SUCCESS, 0, "success")                                                                       \
    X(NOT_INITIALIZED, 1, "the library was not initialized")                                       \
    X(ALLOC_FAILED, 3, "the resource allocation failed")                                           \
    X(INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function")            \
    X(ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device")   \
    X(MAPPING_ERROR, 11, "an access to GPU memory space failed")                                   \
    X(EXECUTION_FAILED, 13, "the function failed to launch on the GPU")                            \
    X(INTERNAL_ERROR, 14, "an internal operation failed")                                          \
    X(NOT_SUPPORTED, 15, "the requested functionality is not supported")                           \
    X(LICENSE_ERROR, 16, "the license check failed")
#define CUEMU_BLAS_STATUS(name, number, text) CUBLAS_STATUS_##name = number,
typedef enum { CUEMU_BLAS_STATUSES(CUEMU_BLAS_STATUS) } cublasStatus_t;
CUEMU_NOTICE_DISCARDED(cublasStatus_t)

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum {
    CUBLAS_FILL_MODE_LOWER,
    CUBLAS_FILL_MODE_UPPER,
    CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_64F_PEDANTIC,
    CUBLAS_COMPUTE_32I,
    CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

typedef enum {
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_ALGO0 = 0,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP = 100
} cublasGemmAlgo_t;

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

// ---- Handles and copies ----

const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes);

#define CUEMU_BLAS_SETTINGS(X)                                                                     \
    X(Stream, cudaStream_t, stream)                                                                \
    X(PointerMode, cublasPointerMode_t, pointerMode)                                               \
    X(MathMode, cublasMath_t, mathMode)                                                            \
    X(AtomicsMode, cublasAtomicsMode_t, atomicsMode)
#define CUEMU_BLAS_SETTING(Name, Type, name)                                                       \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type name);                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *name);
CUEMU_BLAS_SETTINGS(CUEMU_BLAS_SETTING)

#define CUEMU_BLAS_COPIES(Verb)                                                                    \
    cublasStatus_t cublas##Verb##Vector(int n, int elementBytes, const void *x, int incx, void *y, \
                                        int incy);                                                 \
    cublasStatus_t cublas##Verb##VectorAsync(int n, int elementBytes, const void *x, int incx,     \
                                             void *y, int incy, cudaStream_t stream);              \
    cublasStatus_t cublas##Verb##Matrix(int rows, int columns, int elementBytes, const void *A,    \
                                        int lda, void *B, int ldb);                                \
    cublasStatus_t cublas##Verb##MatrixAsync(int rows, int columns, int elementBytes,              \
                                             const void *A, int lda, void *B, int ldb,             \
                                             cudaStream_t stream);
CUEMU_BLAS_COPIES(Set)
CUEMU_BLAS_COPIES(Get)

// ---- Levels 1 to 3: S is for float, D for double and H for half ----

#define CUEMU_BLAS(name, ...) cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__)
#define CUEMU_GEMM_SHAPE cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k

// clang-format off
#define CUEMU_BLAS_GEMM(S, T)                                                                      \
    CUEMU_BLAS(S##gemm, CUEMU_GEMM_SHAPE, const T *alpha, const T *A, int lda, const T *B,         \
               int ldb, const T *beta, T *C, int ldc);                                             \
    CUEMU_BLAS(S##gemmBatched, CUEMU_GEMM_SHAPE, const T *alpha, const T *const A[], int lda,      \
               const T *const B[], int ldb, const T *beta, T *const C[], int ldc, int batchCount); \
    CUEMU_BLAS(S##gemmStridedBatched, CUEMU_GEMM_SHAPE, const T *alpha, const T *A, int lda,       \
               long long strideA, const T *B, int ldb, long long strideB, const T *beta, T *C,     \
               int ldc, long long strideC, int batchCount);

#define CUEMU_BLAS_LEVELS(S, s, T)                                                                 \
    CUEMU_BLAS(I##s##amax, int n, const T *x, int incx, int *result);                              \
    CUEMU_BLAS(I##s##amin, int n, const T *x, int incx, int *result);                              \
    CUEMU_BLAS(S##asum, int n, const T *x, int incx, T *result);                                   \
    CUEMU_BLAS(S##nrm2, int n, const T *x, int incx, T *result);                                   \
    CUEMU_BLAS(S##dot, int n, const T *x, int incx, const T *y, int incy, T *result);              \
    CUEMU_BLAS(S##axpy, int n, const T *alpha, const T *x, int incx, T *y, int incy);              \
    CUEMU_BLAS(S##scal, int n, const T *alpha, T *x, int incx);                                    \
    CUEMU_BLAS(S##copy, int n, const T *x, int incx, T *y, int incy);                              \
    CUEMU_BLAS(S##swap, int n, T *x, int incx, T *y, int incy);                                    \
    CUEMU_BLAS(S##rot, int n, T *x, int incx, T *y, int incy, const T *c, const T *sine);          \
                                                                                                   \
    CUEMU_BLAS(S##gemv, cublasOperation_t trans, int m, int n, const T *alpha, const T *A,         \
               int lda, const T *x, int incx, const T *beta, T *y, int incy);                      \
    CUEMU_BLAS(S##symv, cublasFillMode_t uplo, int n, const T *alpha, const T *A, int lda,         \
               const T *x, int incx, const T *beta, T *y, int incy);                               \
    CUEMU_BLAS(S##ger, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy,   \
               T *A, int lda);                                                                     \
    CUEMU_BLAS(S##syr, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx, T *A,   \
               int lda);                                                                           \
    CUEMU_BLAS(S##syr2, cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx,        \
               const T *y, int incy, T *A, int lda);                                               \
    CUEMU_BLAS(S##trmv, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,     \
               int n, const T *A, int lda, T *x, int incx);                                        \
    CUEMU_BLAS(S##trsv, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,     \
               int n, const T *A, int lda, T *x, int incx);                                        \
                                                                                                   \
    CUEMU_BLAS_GEMM(S, T)                                                                          \
    CUEMU_BLAS(S##symm, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n,                \
               const T *alpha, const T *A, int lda, const T *B, int ldb, const T *beta, T *C,      \
               int ldc);                                                                           \
    CUEMU_BLAS(S##syrk, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,              \
               const T *alpha, const T *A, int lda, const T *beta, T *C, int ldc);                 \
    CUEMU_BLAS(S##syr2k, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,             \
               const T *alpha, const T *A, int lda, const T *B, int ldb, const T *beta, T *C,      \
               int ldc);                                                                           \
    CUEMU_BLAS(S##trmm, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,     \
               cublasDiagType_t diag, int m, int n, const T *alpha, const T *A, int lda,           \
               const T *B, int ldb, T *C, int ldc);                                                \
    CUEMU_BLAS(S##trsm, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,     \
               cublasDiagType_t diag, int m, int n, const T *alpha, const T *A, int lda, T *B,     \
               int ldb);                                                                           \
    CUEMU_BLAS(S##geam, cublasOperation_t transa, cublasOperation_t transb, int m, int n,          \
               const T *alpha, const T *A, int lda, const T *beta, const T *B, int ldb, T *C,      \
               int ldc);                                                                           \
    CUEMU_BLAS(S##dgmm, cublasSideMode_t side, int m, int n, const T *A, int lda, const T *x,      \
               int incx, T *C, int ldc);
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

CUEMU_BLAS_LEVELS(S, s, float)
CUEMU_BLAS_LEVELS(D, d, double)
CUEMU_BLAS_GEMM(H, cuemuBlasHalf)

// ---- Mixed precision ----

CUEMU_BLAS(SgemmEx, CUEMU_GEMM_SHAPE, const float *alpha, const void *A, cudaDataType Atype,
           int lda, const void *B, cudaDataType Btype, int ldb, const float *beta, void *C,
           cudaDataType Ctype, int ldc);
CUEMU_BLAS(GemmEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *A, cudaDataType Atype, int lda,
           const void *B, cudaDataType Btype, int ldb, const void *beta, void *C,
           cudaDataType Ctype, int ldc, cublasComputeType_t computeType, cublasGemmAlgo_t algo);
CUEMU_BLAS(GemmBatchedEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *const A[],
           cudaDataType Atype, int lda, const void *const B[], cudaDataType Btype, int ldb,
           const void *beta, void *const C[], cudaDataType Ctype, int ldc, int batchCount,
           cublasComputeType_t computeType, cublasGemmAlgo_t algo);
CUEMU_BLAS(GemmStridedBatchedEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *A,
           cudaDataType Atype, int lda, long long strideA, const void *B, cudaDataType Btype,
           int ldb, long long strideB, const void *beta, void *C, cudaDataType Ctype, int ldc,
           long long strideC, int batchCount, cublasComputeType_t computeType,
           cublasGemmAlgo_t algo);

#ifdef __cplusplus
}

// Before CUDA 11 the compute type was a cudaDataType. The runtime takes either.
#define CUEMU_BLAS_OLDER(name, ...)                                                                \
    inline __attribute__((always_inline)) CUEMU_BLAS(                                              \
        name, CUEMU_GEMM_SHAPE, __VA_ARGS__, cudaDataType computeType, cublasGemmAlgo_t algo)
CUEMU_BLAS_OLDER(GemmEx, const void *alpha, const void *A, cudaDataType Atype, int lda,
                 const void *B, cudaDataType Btype, int ldb, const void *beta, void *C,
                 cudaDataType Ctype, int ldc) {
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta,
                        C, Ctype, ldc, cublasComputeType_t(computeType), algo);
}
CUEMU_BLAS_OLDER(GemmBatchedEx, const void *alpha, const void *const A[], cudaDataType Atype,
                 int lda, const void *const B[], cudaDataType Btype, int ldb, const void *beta,
                 void *const C[], cudaDataType Ctype, int ldc, int batchCount) {
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb,
                               beta, C, Ctype, ldc, batchCount, cublasComputeType_t(computeType),
                               algo);
}
CUEMU_BLAS_OLDER(GemmStridedBatchedEx, const void *alpha, const void *A, cudaDataType Atype,
                 int lda, long long strideA, const void *B, cudaDataType Btype, int ldb,
                 long long strideB, const void *beta, void *C, cudaDataType Ctype, int ldc,
                 long long strideC, int batchCount) {
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda,
                                      strideA, B, Btype, ldb, strideB, beta, C, Ctype, ldc, strideC,
                                      batchCount, cublasComputeType_t(computeType), algo);
}
#endif

// NVIDIA's header makes each name a macro for one that ends in _v2, and some programs use those.
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasGetStream_v2 cublasGetStream
#define cublasSetPointerMode_v2 cublasSetPointerMode
#define cublasSaxpy_v2 cublasSaxpy
#define cublasSscal_v2 cublasSscal
#define cublasSdot_v2 cublasSdot
#define cublasSnrm2_v2 cublasSnrm2
#define cublasSgemv_v2 cublasSgemv
#define cublasSgemm_v2 cublasSgemm
#define cublasDaxpy_v2 cublasDaxpy
#define cublasDscal_v2 cublasDscal
#define cublasDdot_v2 cublasDdot
#define cublasDnrm2_v2 cublasDnrm2
#define cublasDgemv_v2 cublasDgemv
#define cublasDgemm_v2 cublasDgemm

#endif
