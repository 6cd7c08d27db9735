// The routines of levels 1 to 3, but for GEMM. cublas.c includes this once for float and once for
// double, with T, its cudaDataType TYPE, and NAME and INDEX_NAME to add its letter.

// ---- Level 1. Those with one vector do nothing unless its increment is positive. ----

CUEMU_BLAS(INDEX_NAME(amax), Int n, const T *x, Int incx, Int *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuIndexOfLargest, (Job){.a = FORWARD(x, n, incx)}, result,
                              INDEX_TYPE);
}

CUEMU_BLAS(INDEX_NAME(amin), Int n, const T *x, Int incx, Int *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuIndexOfSmallest, (Job){.a = FORWARD(x, n, incx)}, result,
                              INDEX_TYPE);
}

CUEMU_BLAS(NAME(asum), Int n, const T *x, Int incx, T *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuSumOfSizes, (Job){.a = FORWARD(x, n, incx)}, result, TYPE);
}

CUEMU_BLAS(NAME(nrm2), Int n, const T *x, Int incx, T *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuNorm, (Job){.a = FORWARD(x, n, incx)}, result, TYPE);
}

CUEMU_BLAS(NAME(dot), Int n, const T *x, Int incx, const T *y, Int incy, T *result) {
    BEGIN(TYPE);
    return emuSubmitReduction(emuDot, (Job){.a = VECTOR1(x, n, incx), .b = VECTOR1(y, n, incy)},
                              result, TYPE);
}

CUEMU_BLAS(NAME(axpy), Int n, const T *alpha, const T *x, Int incx, T *y, Int incy) {
    BEGIN(TYPE);
    Matrix sum = VECTOR1(y, n, incy);
    return SUBMIT(emuCombine, VECTOR1(x, n, incx), sum, sum, .alpha = SCALAR(alpha), .beta = ONE);
}

CUEMU_BLAS(NAME(scal), Int n, const T *alpha, T *x, Int incx) {
    BEGIN(TYPE);
    return SUBMIT(emuScale, FORWARD(x, n, incx), .alpha = SCALAR(alpha));
}

CUEMU_BLAS(NAME(copy), Int n, const T *x, Int incx, T *y, Int incy) {
    BEGIN(TYPE);
    return SUBMIT(emuCombine, VECTOR1(x, n, incx), .c = VECTOR1(y, n, incy), .alpha = ONE);
}

CUEMU_BLAS(NAME(swap), Int n, T *x, Int incx, T *y, Int incy) {
    BEGIN(TYPE);
    return SUBMIT(emuSwap, VECTOR1(x, n, incx), .b = VECTOR1(y, n, incy));
}

CUEMU_BLAS(NAME(rot), Int n, T *x, Int incx, T *y, Int incy, const T *c, const T *s) {
    BEGIN(TYPE);
    return SUBMIT(emuRotate, VECTOR1(x, n, incx), VECTOR1(y, n, incy), .alpha = SCALAR(c),
                  .beta = SCALAR(s));
}

// ---- Level 2 ----

CUEMU_BLAS(NAME(gemv), cublasOperation_t trans, Int m, Int n, const T *alpha, const T *A, Int lda,
           const T *x, Int incx, const T *beta, T *y, Int incy) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, false, SIZE(m), SIZE(n), lda);
    a.transposed = TRANSPOSES(trans);
    Int inputs = a.transposed ? m : n, outputs = !inputs ? 0 : a.transposed ? n : m;
    return multiply(a, VECTOR(x, inputs, incx), VECTOR(y, outputs, incy), SCALAR(alpha),
                    SCALAR(beta));
}

CUEMU_BLAS(NAME(symv), cublasFillMode_t uplo, Int n, const T *alpha, const T *A, Int lda,
           const T *x, Int incx, const T *beta, T *y, Int incy) {
    BEGIN(TYPE);
    Matrix a = symmetric(MATRIX(A, false, SIZE(n), n, lda), uplo);
    return multiply(a, VECTOR(x, n, incx), VECTOR(y, n, incy), SCALAR(alpha), SCALAR(beta));
}

CUEMU_BLAS(NAME(ger), Int m, Int n, const T *alpha, const T *x, Int incx, const T *y, Int incy,
           T *A, Int lda) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, false, SIZE(m), SIZE(n), lda);
    return multiply(VECTOR(x, m, incx), transpose(VECTOR(y, n, incy)), a, SCALAR(alpha), ONE);
}

CUEMU_BLAS(NAME(syr), cublasFillMode_t uplo, Int n, const T *alpha, const T *x, Int incx, T *A,
           Int lda) {
    BEGIN(TYPE);
    Matrix a = symmetric(MATRIX(A, false, SIZE(n), n, lda), uplo), column = VECTOR(x, n, incx);
    return multiply(column, transpose(column), a, SCALAR(alpha), ONE);
}

CUEMU_BLAS(NAME(syr2), cublasFillMode_t uplo, Int n, const T *alpha, const T *x, Int incx,
           const T *y, Int incy, T *A, Int lda) {
    BEGIN(TYPE);
    Matrix a = symmetric(MATRIX(A, false, SIZE(n), n, lda), uplo);
    return multiplyBothWays(VECTOR(x, n, incx), VECTOR(y, n, incy), a, SCALAR(alpha), ONE);
}

CUEMU_BLAS(NAME(trmv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, Int n,
           const T *A, Int lda, T *x, Int incx) {
    BEGIN(TYPE);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), SIZE(n), n, lda), uplo, diag);
    return multiplyInPlace(a, VECTOR(x, n, incx), VECTOR(x, n, incx), ONE);
}

CUEMU_BLAS(NAME(trsv), cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, Int n,
           const T *A, Int lda, T *x, Int incx) {
    BEGIN(TYPE);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), SIZE(n), n, lda), uplo, diag);
    return SUBMIT(emuSolve, a, .c = VECTOR(x, n, incx), .alpha = ONE);
}

// ---- Level 3 ----

CUEMU_BLAS(NAME(symm), cublasSideMode_t side, cublasFillMode_t uplo, Int m, Int n, const T *alpha,
           const T *A, Int lda, const T *B, Int ldb, const T *beta, T *C, Int ldc) {
    BEGIN(TYPE);
    Int order = orderOn(side, m, n);
    Matrix a = symmetric(MATRIX(A, false, order, order, lda), uplo),
           b = MATRIX(B, false, m, n, ldb);
    return multiply(a, onLeft(side, b), onLeft(side, MATRIX(C, false, m, n, ldc)), SCALAR(alpha),
                    SCALAR(beta));
}

CUEMU_BLAS(NAME(syrk), cublasFillMode_t uplo, cublasOperation_t trans, Int n, Int k, const T *alpha,
           const T *A, Int lda, const T *beta, T *C, Int ldc) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, TRANSPOSES(trans), SIZE(n), SIZE(k), lda);
    return multiply(a, transpose(a), symmetric(MATRIX(C, false, n, n, ldc), uplo), SCALAR(alpha),
                    SCALAR(beta));
}

CUEMU_BLAS(NAME(syr2k), cublasFillMode_t uplo, cublasOperation_t trans, Int n, Int k,
           const T *alpha, const T *A, Int lda, const T *B, Int ldb, const T *beta, T *C, Int ldc) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, TRANSPOSES(trans), SIZE(n), SIZE(k), lda),
           b = MATRIX(B, a.transposed, n, k, ldb);
    return multiplyBothWays(a, b, symmetric(MATRIX(C, false, n, n, ldc), uplo), SCALAR(alpha),
                            SCALAR(beta));
}

CUEMU_BLAS(NAME(trmm), cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
           cublasDiagType_t diag, Int m, Int n, const T *alpha, const T *A, Int lda, const T *B,
           Int ldb, T *C, Int ldc) {
    BEGIN(TYPE);
    Int order = orderOn(side, m, n);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), order, order, lda), uplo, diag),
           b = MATRIX(B, false, m, n, ldb);
    return multiplyInPlace(onLeft(side, a), onLeft(side, b),
                           onLeft(side, MATRIX(C, false, m, n, ldc)), SCALAR(alpha));
}

CUEMU_BLAS(NAME(trsm), cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
           cublasDiagType_t diag, Int m, Int n, const T *alpha, const T *A, Int lda, T *B,
           Int ldb) {
    BEGIN(TYPE);
    Int order = orderOn(side, m, n);
    Matrix a = triangular(MATRIX(A, TRANSPOSES(trans), order, order, lda), uplo, diag);
    return SUBMIT(emuSolve, onLeft(side, a), .c = onLeft(side, MATRIX(B, false, m, n, ldb)),
                  .alpha = SCALAR(alpha));
}

CUEMU_BLAS(NAME(geam), cublasOperation_t transa, cublasOperation_t transb, Int m, Int n,
           const T *alpha, const T *A, Int lda, const T *beta, const T *B, Int ldb, T *C, Int ldc) {
    BEGIN(TYPE);
    Matrix a = MATRIX(A, TRANSPOSES(transa), SIZE(m), SIZE(n), lda);
    Matrix b = MATRIX(B, TRANSPOSES(transb), m, n, ldb), c = MATRIX(C, false, m, n, ldc);
    PASS_ON(checkInPlace(&a, &c));
    PASS_ON(checkInPlace(&b, &c));
    return SUBMIT(emuCombine, a, b, c, .alpha = SCALAR(alpha), .beta = SCALAR(beta));
}

CUEMU_BLAS(NAME(dgmm), cublasSideMode_t side, Int m, Int n, const T *A, Int lda, const T *x,
           Int incx, T *C, Int ldc) {
    BEGIN(TYPE);
    Matrix diagonal = VECTOR1(x, orderOn(side, m, n), incx), a = MATRIX(A, false, m, n, lda);
    return SUBMIT(emuScaleRows, onLeft(side, a), diagonal,
                  .c = onLeft(side, MATRIX(C, false, m, n, ldc)));
}

#undef T
#undef TYPE
#undef NAME
#undef INDEX_NAME
