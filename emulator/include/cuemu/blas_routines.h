// cuBLAS's calls that take sizes. cublas_v2.h includes this twice: with a CUEMU_INT of int, and of
// int64_t for the names that end in _64.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define CUEMU_BLAS_COPIES(Verb)                                                                    \
    cublasStatus_t CUEMU_BLAS_NAME(Verb##Vector)(CUEMU_INT n, CUEMU_INT elementBytes,              \
                                                 const void *x, CUEMU_INT incx, void *y,           \
                                                 CUEMU_INT incy);                                  \
    cublasStatus_t CUEMU_BLAS_NAME(Verb##VectorAsync)(CUEMU_INT n, CUEMU_INT elementBytes,         \
                                                      const void *x, CUEMU_INT incx, void *y,      \
                                                      CUEMU_INT incy, cudaStream_t stream);        \
    cublasStatus_t CUEMU_BLAS_NAME(Verb##Matrix)(CUEMU_INT rows, CUEMU_INT columns,                \
                                                 CUEMU_INT elementBytes, const void *A,            \
                                                 CUEMU_INT lda, void *B, CUEMU_INT ldb);           \
    cublasStatus_t CUEMU_BLAS_NAME(Verb##MatrixAsync)(                                             \
        CUEMU_INT rows, CUEMU_INT columns, CUEMU_INT elementBytes, const void *A, CUEMU_INT lda,   \
        void *B, CUEMU_INT ldb, cudaStream_t stream);
CUEMU_BLAS_COPIES(Set)
CUEMU_BLAS_COPIES(Get)

// ---- Levels 1 to 3: S is for float, D for double and H for half ----

#define CUEMU_BLAS_GEMM(S, T)                                                                      \
    CUEMU_BLAS(S##gemm, CUEMU_GEMM_SHAPE, const T *alpha, const T *A, CUEMU_INT lda, const T *B,   \
               CUEMU_INT ldb, const T *beta, T *C, CUEMU_INT ldc);                                 \
    CUEMU_BLAS(S##gemmBatched, CUEMU_GEMM_SHAPE, const T *alpha, const T *const A[],               \
               CUEMU_INT lda, const T *const B[], CUEMU_INT ldb, const T *beta, T *const C[],      \
               CUEMU_INT ldc, CUEMU_INT batchCount);                                               \
    CUEMU_BLAS(S##gemmStridedBatched, CUEMU_GEMM_SHAPE, const T *alpha, const T *A, CUEMU_INT lda, \
               long long strideA, const T *B, CUEMU_INT ldb, long long strideB, const T *beta,     \
               T *C, CUEMU_INT ldc, long long strideC, CUEMU_INT batchCount);

#define CUEMU_BLAS_LEVELS(S, s, T)                                                                 \
    CUEMU_BLAS(I##s##amax, CUEMU_INT n, const T *x, CUEMU_INT incx, CUEMU_INT *result);            \
    CUEMU_BLAS(I##s##amin, CUEMU_INT n, const T *x, CUEMU_INT incx, CUEMU_INT *result);            \
    CUEMU_BLAS(S##asum, CUEMU_INT n, const T *x, CUEMU_INT incx, T *result);                       \
    CUEMU_BLAS(S##nrm2, CUEMU_INT n, const T *x, CUEMU_INT incx, T *result);                       \
    CUEMU_BLAS(S##dot, CUEMU_INT n, const T *x, CUEMU_INT incx, const T *y, CUEMU_INT incy,        \
               T *result);                                                                         \
    CUEMU_BLAS(S##axpy, CUEMU_INT n, const T *alpha, const T *x, CUEMU_INT incx, T *y,             \
               CUEMU_INT incy);                                                                    \
    CUEMU_BLAS(S##scal, CUEMU_INT n, const T *alpha, T *x, CUEMU_INT incx);                        \
    CUEMU_BLAS(S##copy, CUEMU_INT n, const T *x, CUEMU_INT incx, T *y, CUEMU_INT incy);            \
    CUEMU_BLAS(S##swap, CUEMU_INT n, T *x, CUEMU_INT incx, T *y, CUEMU_INT incy);                  \
    CUEMU_BLAS(S##rot, CUEMU_INT n, T *x, CUEMU_INT incx, T *y, CUEMU_INT incy, const T *c,        \
               const T *sine);                                                                     \
                                                                                                   \
    CUEMU_BLAS(S##gemv, cublasOperation_t trans, CUEMU_INT m, CUEMU_INT n, const T *alpha,         \
               const T *A, CUEMU_INT lda, const T *x, CUEMU_INT incx, const T *beta, T *y,         \
               CUEMU_INT incy);                                                                    \
    CUEMU_BLAS(S##symv, cublasFillMode_t uplo, CUEMU_INT n, const T *alpha, const T *A,            \
               CUEMU_INT lda, const T *x, CUEMU_INT incx, const T *beta, T *y, CUEMU_INT incy);    \
    CUEMU_BLAS(S##ger, CUEMU_INT m, CUEMU_INT n, const T *alpha, const T *x, CUEMU_INT incx,       \
               const T *y, CUEMU_INT incy, T *A, CUEMU_INT lda);                                   \
    CUEMU_BLAS(S##syr, cublasFillMode_t uplo, CUEMU_INT n, const T *alpha, const T *x,             \
               CUEMU_INT incx, T *A, CUEMU_INT lda);                                               \
    CUEMU_BLAS(S##syr2, cublasFillMode_t uplo, CUEMU_INT n, const T *alpha, const T *x,            \
               CUEMU_INT incx, const T *y, CUEMU_INT incy, T *A, CUEMU_INT lda);                   \
    CUEMU_BLAS(S##trmv, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,     \
               CUEMU_INT n, const T *A, CUEMU_INT lda, T *x, CUEMU_INT incx);                      \
    CUEMU_BLAS(S##trsv, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,     \
               CUEMU_INT n, const T *A, CUEMU_INT lda, T *x, CUEMU_INT incx);                      \
                                                                                                   \
    CUEMU_BLAS_GEMM(S, T)                                                                          \
    CUEMU_BLAS(S##symm, cublasSideMode_t side, cublasFillMode_t uplo, CUEMU_INT m, CUEMU_INT n,    \
               const T *alpha, const T *A, CUEMU_INT lda, const T *B, CUEMU_INT ldb,               \
               const T *beta, T *C, CUEMU_INT ldc);                                                \
    CUEMU_BLAS(S##syrk, cublasFillMode_t uplo, cublasOperation_t trans, CUEMU_INT n, CUEMU_INT k,  \
               const T *alpha, const T *A, CUEMU_INT lda, const T *beta, T *C, CUEMU_INT ldc);     \
    CUEMU_BLAS(S##syr2k, cublasFillMode_t uplo, cublasOperation_t trans, CUEMU_INT n, CUEMU_INT k, \
               const T *alpha, const T *A, CUEMU_INT lda, const T *B, CUEMU_INT ldb,               \
               const T *beta, T *C, CUEMU_INT ldc);                                                \
    CUEMU_BLAS(S##trmm, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,     \
               cublasDiagType_t diag, CUEMU_INT m, CUEMU_INT n, const T *alpha, const T *A,        \
               CUEMU_INT lda, const T *B, CUEMU_INT ldb, T *C, CUEMU_INT ldc);                     \
    CUEMU_BLAS(S##trsm, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,     \
               cublasDiagType_t diag, CUEMU_INT m, CUEMU_INT n, const T *alpha, const T *A,        \
               CUEMU_INT lda, T *B, CUEMU_INT ldb);                                                \
    CUEMU_BLAS(S##geam, cublasOperation_t transa, cublasOperation_t transb, CUEMU_INT m,           \
               CUEMU_INT n, const T *alpha, const T *A, CUEMU_INT lda, const T *beta, const T *B,  \
               CUEMU_INT ldb, T *C, CUEMU_INT ldc);                                                \
    CUEMU_BLAS(S##dgmm, cublasSideMode_t side, CUEMU_INT m, CUEMU_INT n, const T *A,               \
               CUEMU_INT lda, const T *x, CUEMU_INT incx, T *C, CUEMU_INT ldc);
// NOLINTEND(bugprone-macro-parentheses)

CUEMU_BLAS_LEVELS(S, s, float)
CUEMU_BLAS_LEVELS(D, d, double)
CUEMU_BLAS_GEMM(H, cuemuBlasHalf)

// ---- Mixed precision ----

CUEMU_BLAS(SgemmEx, CUEMU_GEMM_SHAPE, const float *alpha, const void *A, cudaDataType Atype,
           CUEMU_INT lda, const void *B, cudaDataType Btype, CUEMU_INT ldb, const float *beta,
           void *C, cudaDataType Ctype, CUEMU_INT ldc);
CUEMU_BLAS(GemmEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *A, cudaDataType Atype,
           CUEMU_INT lda, const void *B, cudaDataType Btype, CUEMU_INT ldb, const void *beta,
           void *C, cudaDataType Ctype, CUEMU_INT ldc, cublasComputeType_t computeType,
           cublasGemmAlgo_t algo);
CUEMU_BLAS(GemmBatchedEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *const A[],
           cudaDataType Atype, CUEMU_INT lda, const void *const B[], cudaDataType Btype,
           CUEMU_INT ldb, const void *beta, void *const C[], cudaDataType Ctype, CUEMU_INT ldc,
           CUEMU_INT batchCount, cublasComputeType_t computeType, cublasGemmAlgo_t algo);
CUEMU_BLAS(GemmStridedBatchedEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *A,
           cudaDataType Atype, CUEMU_INT lda, long long strideA, const void *B, cudaDataType Btype,
           CUEMU_INT ldb, long long strideB, const void *beta, void *C, cudaDataType Ctype,
           CUEMU_INT ldc, long long strideC, CUEMU_INT batchCount, cublasComputeType_t computeType,
           cublasGemmAlgo_t algo);
