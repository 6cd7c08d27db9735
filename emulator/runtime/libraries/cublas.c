// cuBLAS's routines. Most are one product in disguise: of a matrix with a vector, of a matrix that
// is stored by halves, or transposed so that what stood on the right stands on the left.
#include "libraries/cublas_calls.h"

typedef CUEMU_INT Int; // cublas_64.c compiles this file again, with a wider one.
#define INDEX_TYPE (sizeof(Int) == 8 ? CUDA_R_64I : CUDA_R_32I)
#define SUBMIT(task, ...) emuSubmitBlas(task, (Job){__VA_ARGS__})
#define FORWARD(x, n, incx) VECTOR1(x, (incx) > 0 ? (n) : 0, incx)
#define ONE ((Scalar){.value = 1})

static Matrix transpose(Matrix matrix) {
    matrix.transposed = !matrix.transposed;
    return matrix;
}

static Matrix onLeft(cublasSideMode_t side, Matrix matrix) {
    return side == CUBLAS_SIDE_LEFT ? matrix : transpose(matrix);
}

// Of the square matrix that stands on this side of an m by n one.
static Int orderOn(cublasSideMode_t side, Int m, Int n) {
    Int rows = SIZE(m), columns = SIZE(n);
    return CHOICE(side, CUBLAS_SIDE_RIGHT) == CUBLAS_SIDE_LEFT ? rows : columns;
}

static Matrix triangular(Matrix matrix, cublasFillMode_t uplo, cublasDiagType_t diag) {
    matrix.part =
        CHOICE(uplo, CUBLAS_FILL_MODE_UPPER) == CUBLAS_FILL_MODE_UPPER ? PART_UPPER : PART_LOWER;
    matrix.unitDiagonal = CHOICE(diag, CUBLAS_DIAG_UNIT) == CUBLAS_DIAG_UNIT;
    return matrix;
}

static Matrix symmetric(Matrix matrix, cublasFillMode_t uplo) {
    matrix.symmetric = true;
    return triangular(matrix, uplo, CUBLAS_DIAG_NON_UNIT);
}

static cublasStatus_t multiply(Matrix a, Matrix b, Matrix c, Scalar alpha, Scalar beta) {
    return SUBMIT(emuMultiply, a, b, c, alpha, beta, .batch = c.rows && c.columns);
}

// c = alpha a b for a triangular a. Here alone, c may be b.
static cublasStatus_t multiplyInPlace(Matrix a, Matrix b, Matrix c, Scalar alpha) {
    return SUBMIT(emuMultiply, a, b, c, alpha, .batch = c.rows && c.columns, .mayOverlap = true);
}

// c = alpha (a b' + b a') + beta c
static cublasStatus_t multiplyBothWays(Matrix a, Matrix b, Matrix c, Scalar alpha, Scalar beta) {
    PASS_ON(multiply(a, transpose(b), c, alpha, beta));
    return multiply(b, transpose(a), c, alpha, ONE);
}

static cublasStatus_t checkInPlace(const Matrix *input, const Matrix *output) {
    if (input->data == output->data && (input->transposed || input->leading != output->leading))
        return REFUSE(
            CUBLAS_STATUS_INVALID_VALUE, "give the result a buffer of its own.",
            "C is %s, which must then have the same leading dimension and not be transposed",
            input->name);
    return CUBLAS_STATUS_SUCCESS;
}

#define T float
#define TYPE CUDA_R_32F
#define NAME(name) S##name
#define INDEX_NAME(name) Is##name
#include "libraries/cublas_routines.h"

#define T double
#define TYPE CUDA_R_64F
#define NAME(name) D##name
#define INDEX_NAME(name) Id##name
#include "libraries/cublas_routines.h"

// ---- GEMM ----

typedef struct {
    Int count;
    bool indirect;
    long long strideA, strideB, strideC;
} Batch;

typedef struct {
    cudaDataType scalars, a, b, c;
    bool isMixed; // Then the compiler may not have checked the scalars.
} Types;

static cudaDataType scalarsFor(cublasComputeType_t computeType) {
    switch (computeType) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return CUDA_R_16F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return CUDA_R_32I;
    default: // The smaller values are the cudaDataType that older programs pass.
        return computeType < CUBLAS_COMPUTE_16F ? (cudaDataType)computeType : CUDA_R_32F;
    }
}

static cublasStatus_t checkTypes(Types types) {
    static const cudaDataType allowed[][3] = {
        // Scalars, A and B, C.
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},  {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
        {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},  {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
        {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F}, {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
        {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},  {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
        {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I}};
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        if (types.scalars == allowed[i][0] && types.a == allowed[i][1] && types.b == types.a &&
            types.c == allowed[i][2])
            return CUBLAS_STATUS_SUCCESS;
    if (types.c == CUDA_C_32F || types.c == CUDA_C_64F)
        cuemuUnsupported("complex numbers in cuBLAS");
    return REFUSE(CUBLAS_STATUS_NOT_SUPPORTED,
                  "A and B have one type. C has that type too, or float if the compute type is "
                  "CUBLAS_COMPUTE_32F.",
                  "cuBLAS has no product with these types of A, B, C and computation");
}

static Matrix inBatch(Matrix matrix, cudaDataType type, long long stride, bool indirect) {
    matrix.type = type;
    matrix.stride = stride;
    matrix.indirect = indirect;
    return matrix;
}

static cublasStatus_t gemm(cublasHandle_t handle, CUEMU_GEMM_SHAPE, const void *alpha,
                           const void *A, Int lda, const void *B, Int ldb, const void *beta,
                           const void *C, Int ldc, Types types, Batch batch) {
    PASS_ON(emuBeginBlas(handle, types.scalars));
    PASS_ON(checkTypes(types));
    Matrix a = inBatch(MATRIX(A, TRANSPOSES(transa), SIZE(m), SIZE(k), lda), types.a, batch.strideA,
                       batch.indirect);
    Matrix b = inBatch(MATRIX(B, TRANSPOSES(transb), k, SIZE(n), ldb), types.b, batch.strideB,
                       batch.indirect);
    Matrix c = inBatch(MATRIX(C, false, m, n, ldc), types.c, batch.strideC, batch.indirect);
    Int batchCount = (Int)emuBlasArgument("batchCount", batch.count, 0, INT64_MAX);
    Job job = {a, b, c, SCALAR(alpha), SCALAR(beta), .batch = m && n ? batchCount : 0};
    if (types.isMixed)
        emuDoubtScalars(job.alpha, job.beta);
    return emuSubmitBlas(emuMultiply, job);
}

#define GEMM(types, ...)                                                                           \
    ENTER();                                                                                       \
    return gemm(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc, types,       \
                (Batch){__VA_ARGS__})
#define ALL(type) ((Types){type, type, type, type, false})
#define MIXED(scalars) ((Types){scalars, Atype, Btype, Ctype, true})

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE_GEMM(S, T, type)                                                                    \
    CUEMU_BLAS(S##gemm, CUEMU_GEMM_SHAPE, const T *alpha, const T *A, Int lda, const T *B,         \
               Int ldb, const T *beta, T *C, Int ldc) {                                            \
        GEMM(ALL(type), .count = 1);                                                               \
    }                                                                                              \
    CUEMU_BLAS(S##gemmBatched, CUEMU_GEMM_SHAPE, const T *alpha, const T *const A[], Int lda,      \
               const T *const B[], Int ldb, const T *beta, T *const C[], Int ldc,                  \
               Int batchCount) {                                                                   \
        GEMM(ALL(type), batchCount, .indirect = true);                                             \
    }                                                                                              \
    CUEMU_BLAS(S##gemmStridedBatched, CUEMU_GEMM_SHAPE, const T *alpha, const T *A, Int lda,       \
               long long strideA, const T *B, Int ldb, long long strideB, const T *beta, T *C,     \
               Int ldc, long long strideC, Int batchCount) {                                       \
        GEMM(ALL(type), batchCount, false, strideA, strideB, strideC);                             \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_GEMM(S, float, CUDA_R_32F)
DEFINE_GEMM(D, double, CUDA_R_64F)
DEFINE_GEMM(H, cuemuBlasHalf, CUDA_R_16F)

CUEMU_BLAS(SgemmEx, CUEMU_GEMM_SHAPE, const float *alpha, const void *A, cudaDataType Atype,
           Int lda, const void *B, cudaDataType Btype, Int ldb, const float *beta, void *C,
           cudaDataType Ctype, Int ldc) {
    GEMM(MIXED(CUDA_R_32F), .count = 1);
}

CUEMU_BLAS(GemmEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *A, cudaDataType Atype, Int lda,
           const void *B, cudaDataType Btype, Int ldb, const void *beta, void *C,
           cudaDataType Ctype, Int ldc, cublasComputeType_t computeType, cublasGemmAlgo_t algo) {
    (void)algo;
    GEMM(MIXED(scalarsFor(computeType)), .count = 1);
}

CUEMU_BLAS(GemmBatchedEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *const A[],
           cudaDataType Atype, Int lda, const void *const B[], cudaDataType Btype, Int ldb,
           const void *beta, void *const C[], cudaDataType Ctype, Int ldc, Int batchCount,
           cublasComputeType_t computeType, cublasGemmAlgo_t algo) {
    (void)algo;
    GEMM(MIXED(scalarsFor(computeType)), batchCount, .indirect = true);
}

CUEMU_BLAS(GemmStridedBatchedEx, CUEMU_GEMM_SHAPE, const void *alpha, const void *A,
           cudaDataType Atype, Int lda, long long strideA, const void *B, cudaDataType Btype,
           Int ldb, long long strideB, const void *beta, void *C, cudaDataType Ctype, Int ldc,
           long long strideC, Int batchCount, cublasComputeType_t computeType,
           cublasGemmAlgo_t algo) {
    (void)algo;
    GEMM(MIXED(scalarsFor(computeType)), batchCount, false, strideA, strideB, strideC);
}

// ---- Copies. A vector is a matrix of one row. ----

#define DEFINE_COPIES(Verb, Async, how, ...)                                                       \
    cublasStatus_t CUEMU_BLAS_NAME(Verb##Vector##Async)(                                           \
        Int n, Int elementBytes, const void *x, Int incx, void *y, Int incy, ##__VA_ARGS__) {      \
        ENTER();                                                                                   \
        return emuCopyBlasMatrix(how, 1, n, elementBytes, x, incx, y, incy);                       \
    }                                                                                              \
    cublasStatus_t CUEMU_BLAS_NAME(Verb##Matrix##Async)(Int rows, Int columns, Int elementBytes,   \
                                                        const void *A, Int lda, void *B, Int ldb,  \
                                                        ##__VA_ARGS__) {                           \
        ENTER();                                                                                   \
        return emuCopyBlasMatrix(how, rows, columns, elementBytes, A, lda, B, ldb);                \
    }
#define IN_STREAM(direction) ((Copy){.kind = (direction), .stream = stream, .async = true})
DEFINE_COPIES(Set, , (Copy){.kind = cudaMemcpyHostToDevice})
DEFINE_COPIES(Get, , (Copy){.kind = cudaMemcpyDeviceToHost})
DEFINE_COPIES(Set, Async, IN_STREAM(cudaMemcpyHostToDevice), cudaStream_t stream)
DEFINE_COPIES(Get, Async, IN_STREAM(cudaMemcpyDeviceToHost), cudaStream_t stream)
