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

typedef enum {
    CUBLAS_OP_N,
    CUBLAS_OP_T,
    CUBLAS_OP_C,
    CUBLAS_OP_HERMITAN = CUBLAS_OP_C
} cublasOperation_t;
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

// clang-format off
#define CUEMU_FIRST_ALGORITHMS(X)                                                                  \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define CUEMU_ALGORITHMS(X) CUEMU_FIRST_ALGORITHMS(X) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23)
// clang-format on
#define CUEMU_ALGORITHM(n) CUBLAS_GEMM_ALGO##n = n,
#define CUEMU_TENSOR_ALGORITHM(n) CUBLAS_GEMM_ALGO##n##_TENSOR_OP = 100 + n,
typedef enum {
    CUEMU_ALGORITHMS(CUEMU_ALGORITHM)              // All are the same here.
    CUEMU_FIRST_ALGORITHMS(CUEMU_TENSOR_ALGORITHM) //
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99
} cublasGemmAlgo_t;

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

// ---- Handles ----

const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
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

// NOLINTEND(bugprone-macro-parentheses)

// ---- Copies and routines, in both widths ----

#define CUEMU_BLAS(name, ...)                                                                      \
    cublasStatus_t CUEMU_BLAS_NAME(name)(cublasHandle_t handle, __VA_ARGS__)
#define CUEMU_GEMM_SHAPE                                                                           \
    cublasOperation_t transa, cublasOperation_t transb, CUEMU_INT m, CUEMU_INT n, CUEMU_INT k

#define CUEMU_INT int64_t
#define CUEMU_BLAS_NAME(name) cublas##name##_64
#include "cuemu/blas_routines.h"
#undef CUEMU_INT
#undef CUEMU_BLAS_NAME

#define CUEMU_INT int
#define CUEMU_BLAS_NAME(name) cublas##name
#include "cuemu/blas_routines.h"

// NVIDIA's header makes most names macros for ones that end in _v2, and some programs use those.
#pragma push_macro("CUEMU_BLAS")
#undef CUEMU_BLAS
#define CUEMU_BLAS(name, ...)                                                                      \
    cublasStatus_t cublas##name##_v2(cublasHandle_t handle, __VA_ARGS__) __asm__("cublas" #name)
CUEMU_BLAS_LEVELS(S, s, float)
CUEMU_BLAS_LEVELS(D, d, double)
#pragma pop_macro("CUEMU_BLAS")
#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasGetStream_v2 cublasGetStream
#define cublasSetPointerMode_v2 cublasSetPointerMode
#define cublasGetPointerMode_v2 cublasGetPointerMode
#define cublasGetVersion_v2 cublasGetVersion

// ---- LU factors of small matrices, in batches. The pivots may be null. ----

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define CUEMU_BLAS_FACTORS(S, T)                                                                   \
    CUEMU_BLAS(S##getrfBatched, int n, T *const A[], int lda, int *P, int *info, int batchSize);   \
    CUEMU_BLAS(S##getriBatched, int n, const T *const A[], int lda, const int *P, T *const C[],    \
               int ldc, int *info, int batchSize);                                                 \
    CUEMU_BLAS(S##getrsBatched, cublasOperation_t trans, int n, int nrhs, const T *const A[],      \
               int lda, const int *P, T *const B[], int ldb, int *info, int batchSize);
// NOLINTEND(bugprone-macro-parentheses)
CUEMU_BLAS_FACTORS(S, float)
CUEMU_BLAS_FACTORS(D, double)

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

#endif
