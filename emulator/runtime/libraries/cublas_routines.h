// The routines of levels 1 to 3, but for GEMM. cublas.c includes this once for float and once for
// double, with T, its cudaDataType TYPE, and NAME and INDEX_NAME to add its letter.

// ---- Level 1. Those with one vector do nothing unless its increment is positive. ----

ROUTINE(INDEX_NAME(amax), int n, const T *x, int incx, int *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuIndexOfLargest, (Job){.a = FORWARD(x, n, incx)}, result,
                              CUDA_R_32I);
}

ROUTINE(INDEX_NAME(amin), int n, const T *x, int incx, int *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuIndexOfSmallest, (Job){.a = FORWARD(x, n, incx)}, result,
                              CUDA_R_32I);
}

ROUTINE(NAME(asum), int n, const T *x, int incx, T *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuSumOfSizes, (Job){.a = FORWARD(x, n, incx)}, result, TYPE);
}

ROUTINE(NAME(nrm2), int n, const T *x, int incx, T *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuNorm, (Job){.a = FORWARD(x, n, incx)}, result, TYPE);
}

ROUTINE(NAME(dot), int n, const T *x, int incx, const T *y, int incy, T *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuDot, (Job){.a = VECTOR1(x, n, incx), .b = VECTOR1(y, n, incy)},
                              result, TYPE);
}

ROUTINE(NAME(axpy), int n, const T *alpha, const T *x, int incx, T *y, int incy) {
    BEGIN(TYPE);
    Matrix sum = VECTOR1(y, n, incy);
    return SUBMIT(emuCombine, VECTOR1(x, n, incx), sum, sum, .alpha = SCALAR(alpha), .beta = ONE);
}

ROUTINE(NAME(scal), int n, const T *alpha, T *x, int incx) {
    BEGIN(TYPE);
    return SUBMIT(emuScale, FORWARD(x, n, incx), .alpha = SCALAR(alpha));
}

ROUTINE(NAME(copy), int n, const T *x, int incx, T *y, int incy) {
    BEGIN(TYPE);
    return SUBMIT(emuCombine, VECTOR1(x, n, incx), .c = VECTOR1(y, n, incy), .alpha = ONE);
}

ROUTINE(NAME(swap), int n, T *x, int incx, T *y, int incy) {
    BEGIN(TYPE);
    return SUBMIT(emuSwap, VECTOR1(x, n, incx), .b = VECTOR1(y, n, incy));
}

ROUTINE(NAME(rot), int n, T *x, int incx, T *y, int incy, const T *c, const T *s) {
    BEGIN(TYPE);
    return SUBMIT(emuRotate, VECTOR1(x, n, incx), VECTOR1(y, n, incy), .alpha = SCALAR(c),
                  .beta = SCALAR(s));
}

// ---- Level 2 ----

ROUTINE(NAME(gemv), cublasOperation_t trans, int m, int n, const T *alpha, const T *A, int lda,
        const T *x, int incx, const T *beta, T *y, int incy) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, false, SIZE(m), SIZE(n), lda);
    a.transposed = TRANSPOSES(trans);
    int inputs = a.transposed ? m : n, outputs = !inputs ? 0 : a.transposed ? n : m;
    return multiply(a, VECTOR(x, inputs, incx), VECTOR(y, outputs, incy), SCALAR(alpha),
                    SCALAR(beta));
}

ROUTINE(NAME(symv), cublasFillMode_t uplo, int n, const T *alpha, const T *A, int lda, const T *x,
        int incx, const T *beta, T *y, int incy) {
    BEGIN(TYPE);
    Matrix a = symmetric(MATRIX(A, false, SIZE(n), n, lda), uplo);
    return multiply(a, VECTOR(x, n, incx), VECTOR(y, n, incy), SCALAR(alpha), SCALAR(beta));
}

ROUTINE(NAME(ger), int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *A,
        int lda) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, false, SIZE(m), SIZE(n), lda);
    return multiply(VECTOR(x, m, incx), transpose(VECTOR(y, n, incy)), a, SCALAR(alpha), ONE);
}

ROUTINE(NAME(syr), cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx, T *A,
        int lda) {
    BEGIN(TYPE);
    Matrix a = symmetric(MATRIX(A, false, SIZE(n), n, lda), uplo), column = VECTOR(x, n, incx);
    return multiply(column, transpose(column), a, SCALAR(alpha), ONE);
}

ROUTINE(NAME(syr2), cublasFillMode_t uplo, int n, const T *alpha, const T *x, int incx, const T *y,
        int incy, T *A, int lda) {
    BEGIN(TYPE);
    Matrix a = symmetric(MATRIX(A, false, SIZE(n), n, lda), uplo);
    return multiplyBothWays(VECTOR(x, n, incx), VECTOR(y, n, incy), a, SCALAR(alpha), ONE);
}

ROUTINE(NAME(trmv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, int n,
        const T *A, int lda, T *x, int incx) {
    BEGIN(TYPE);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), SIZE(n), n, lda), uplo, diag);
    return multiply(a, VECTOR(x, n, incx), VECTOR(x, n, incx), ONE, ZERO);
}

ROUTINE(NAME(trsv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, int n,
        const T *A, int lda, T *x, int incx) {
    BEGIN(TYPE);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), SIZE(n), n, lda), uplo, diag);
    return SUBMIT(emuSolve, a, .c = VECTOR(x, n, incx), .alpha = ONE);
}

// ---- Level 3 ----

ROUTINE(NAME(symm), cublasSideMode_t side, cublasFillMode_t uplo, int m, int n, const T *alpha,
        const T *A, int lda, const T *B, int ldb, const T *beta, T *C, int ldc) {
    BEGIN(TYPE);
    int order = orderOn(side, m, n);
    Matrix a = symmetric(MATRIX(A, false, order, order, lda), uplo),
           b = MATRIX(B, false, m, n, ldb);
    return multiply(a, onLeft(side, b), onLeft(side, MATRIX(C, false, m, n, ldc)), SCALAR(alpha),
                    SCALAR(beta));
}

ROUTINE(NAME(syrk), cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const T *alpha,
        const T *A, int lda, const T *beta, T *C, int ldc) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, TRANSPOSES(trans), SIZE(n), SIZE(k), lda);
    return multiply(a, transpose(a), symmetric(MATRIX(C, false, n, n, ldc), uplo), SCALAR(alpha),
                    SCALAR(beta));
}

ROUTINE(NAME(syr2k), cublasFillMode_t uplo, cublasOperation_t trans, int n, int k, const T *alpha,
        const T *A, int lda, const T *B, int ldb, const T *beta, T *C, int ldc) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, TRANSPOSES(trans), SIZE(n), SIZE(k), lda),
           b = MATRIX(B, a.transposed, n, k, ldb);
    return multiplyBothWays(a, b, symmetric(MATRIX(C, false, n, n, ldc), uplo), SCALAR(alpha),
                            SCALAR(beta));
}

ROUTINE(NAME(trmm), cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
        cublasDiagType_t diag, int m, int n, const T *alpha, const T *A, int lda, const T *B,
        int ldb, T *C, int ldc) {
    BEGIN(TYPE);
    int order = orderOn(side, m, n);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), order, order, lda), uplo, diag),
           b = MATRIX(B, false, m, n, ldb);
    return multiply(onLeft(side, a), onLeft(side, b), onLeft(side, MATRIX(C, false, m, n, ldc)),
                    SCALAR(alpha), ZERO);
}

ROUTINE(NAME(trsm), cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
        cublasDiagType_t diag, int m, int n, const T *alpha, const T *A, int lda, T *B, int ldb) {
    BEGIN(TYPE);
    int order = orderOn(side, m, n);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), order, order, lda), uplo, diag);
    return SUBMIT(emuSolve, onLeft(side, a), .c = onLeft(side, MATRIX(B, false, m, n, ldb)),
                  .alpha = SCALAR(alpha));
}

ROUTINE(NAME(geam), cublasOperation_t transa, cublasOperation_t transb, int m, int n,
        const T *alpha, const T *A, int lda, const T *beta, const T *B, int ldb, T *C, int ldc) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, TRANSPOSES(transa), SIZE(m), SIZE(n), lda);
    Matrix b = MATRIX(B, TRANSPOSES(transb), m, n, ldb), c = MATRIX(C, false, m, n, ldc);
    PASS_ON(checkInPlace(&a, &c));
    PASS_ON(checkInPlace(&b, &c));
    return SUBMIT(emuCombine, a, b, c, .alpha = SCALAR(alpha), .beta = SCALAR(beta));
}

ROUTINE(NAME(dgmm), cublasSideMode_t side, int m, int n, const T *A, int lda, const T *x, int incx,
        T *C, int ldc) {
    BEGIN(TYPE);
    Matrix diagonal = VECTOR1(x, orderOn(side, m, n), incx), a = MATRIX(A, false, m, n, lda);
    return SUBMIT(emuScaleRows, onLeft(side, a), diagonal,
                  .c = onLeft(side, MATRIX(C, false, m, n, ldc)));
}

#undef T
#undef TYPE
#undef NAME
#undef INDEX_NAME
