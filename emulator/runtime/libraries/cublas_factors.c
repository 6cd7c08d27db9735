// cuBLAS's LU factors of a batch of matrices, and the solutions and inverses that follow from them.
// As in LAPACK, L lies below the diagonal and U on and above it, and rows count from 1.
#include "libraries/cublas_calls.h"

#include <math.h>

// Of one member. `pivots` and `info` are in no use if their data is null.
typedef struct {
    Matrix a, c, pivots, info;
} System;

typedef struct {
    System first;
    size_t batch;
    void (*work)(const System *system);
} Systems;

static void swapRows(const Matrix *m, ptrdiff_t i, ptrdiff_t other) {
    for (ptrdiff_t j = 0; other >= 0 && other < m->rows && j < m->columns; j++) {
        double value = emuGet(m, i, j);
        emuPut(m, i, j, emuGet(m, other, j));
        emuPut(m, other, j, value);
    }
}

static void applyPivots(const System *s, bool backward) {
    for (ptrdiff_t done = 0; s->pivots.data && done < s->a.rows; done++) {
        ptrdiff_t i = backward ? s->a.rows - 1 - done : done;
        swapRows(&s->c, i, (ptrdiff_t)emuGet(&s->pivots, i, 0) - 1);
    }
}

// Sets info to the first row of U with 0 on the diagonal, if there is one.
static void tellIfSingular(const System *s) {
    ptrdiff_t i = 0;
    while (i < s->a.rows && emuGet(&s->a, i, i) != 0)
        i++;
    emuPut(&s->info, 0, 0, i < s->a.rows ? (double)i + 1 : 0);
}

static Operand pivotsOf(const System *s, Use use) {
    return emuOperandOf(&s->pivots, s->pivots.data ? use : USE_NONE);
}

static void factor(const System *s) {
    const Matrix *a = &s->a;
    if (!USE(emuOperandOf(a, USE_UPDATE), pivotsOf(s, USE_WRITE),
             emuOperandOf(&s->info, USE_WRITE)))
        return;
    for (ptrdiff_t k = 0; k < a->rows; k++) {
        ptrdiff_t largest = k;
        for (ptrdiff_t i = k + 1; s->pivots.data && i < a->rows; i++)
            if (fabs(emuGet(a, i, k)) > fabs(emuGet(a, largest, k)))
                largest = i;
        if (s->pivots.data)
            emuPut(&s->pivots, k, 0, (double)largest + 1);
        swapRows(a, k, largest);
        for (ptrdiff_t i = k + 1; emuGet(a, k, k) != 0 && i < a->rows; i++) {
            double multiple = emuGet(a, i, k) / emuGet(a, k, k);
            emuPut(a, i, k, multiple);
            for (ptrdiff_t j = k + 1; j < a->rows; j++)
                emuPut(a, i, j, emuGet(a, i, j) - multiple * emuGet(a, k, j));
        }
    }
    tellIfSingular(s);
}

static void substitute(const System *s) {
    Matrix lower = s->a, upper = s->a;
    lower.part = PART_LOWER;
    lower.unitDiagonal = true;
    upper.part = PART_UPPER;
    if (!s->a.transposed)
        applyPivots(s, false);
    emuSubstitute(s->a.transposed ? &upper : &lower, &s->c, 1);
    emuSubstitute(s->a.transposed ? &lower : &upper, &s->c, 1);
    if (s->a.transposed)
        applyPivots(s, true);
}

static void solve(const System *s) {
    if (USE(emuOperandOf(&s->a, USE_READ), pivotsOf(s, USE_READ), emuOperandOf(&s->c, USE_UPDATE)))
        substitute(s);
}

static void invert(const System *s) {
    if (!USE(emuOperandOf(&s->a, USE_READ), pivotsOf(s, USE_READ), emuOperandOf(&s->c, USE_WRITE),
             emuOperandOf(&s->info, USE_WRITE)))
        return;
    if (s->c.data == s->a.data)
        emuReportOverwrittenInput("C", "A");
    for (ptrdiff_t j = 0; j < s->c.columns; j++)
        for (ptrdiff_t i = 0; i < s->c.rows; i++)
            emuPut(&s->c, i, j, i == j);
    substitute(s);
    tellIfSingular(s);
}

static void workOnEach(const void *arguments) {
    const Systems *systems = arguments;
    for (size_t member = 0; member < systems->batch; member++) {
        System s = systems->first;
        Matrix *parts[] = {&s.a, &s.c, &s.pivots, &s.info};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if ((parts[i]->data || parts[i]->indirect) && !emuSelectMember(parts[i], member))
                return;
        systems->work(&s);
    }
}

static Matrix integers(const char *name, const int *data, int count) {
    Matrix matrix = emuBlasVector(name, data, count, "", 1, true);
    matrix.type = CUDA_R_32I;
    matrix.stride = count;
    return matrix;
}

static cublasStatus_t submit(void (*work)(const System *), Matrix a, Matrix c, const int *P,
                             int *info, int batchSize) {
    a.indirect = true;
    c.indirect = c.name != NULL;
    Systems systems = {
        {a, c, integers("P", P, (int)a.rows), integers("info", info, 1)}, SIZE(batchSize), work};
    return emuSubmitBlasTask(workOnEach, &systems, sizeof systems);
}

static cublasStatus_t clearInfo(int *info) {
    if (!info)
        return REFUSE(CUBLAS_STATUS_INVALID_VALUE, "pass the address of an int.", "info is null");
    emuUseOnHost("info", info, sizeof *info, true, "unlike getrf's, this info is one host int.");
    *info = 0;
    return CUBLAS_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE_FACTORS(S, T, type)                                                                 \
    CUEMU_BLAS(S##getrfBatched, int n, T *const A[], int lda, int *P, int *info, int batchSize) {  \
        BEGIN(type);                                                                               \
        return submit(factor, MATRIX(A, false, SIZE(n), n, lda), (Matrix){0}, P, info, batchSize); \
    }                                                                                              \
    CUEMU_BLAS(S##getriBatched, int n, const T *const A[], int lda, const int *P, T *const C[],    \
               int ldc, int *info, int batchSize) {                                                \
        BEGIN(type);                                                                               \
        Matrix a = MATRIX(A, false, SIZE(n), n, lda);                                              \
        return submit(invert, a, MATRIX(C, false, n, n, ldc), P, info, batchSize);                 \
    }                                                                                              \
    CUEMU_BLAS(S##getrsBatched, cublasOperation_t trans, int n, int nrhs, const T *const A[],      \
               int lda, const int *P, T *const B[], int ldb, int *info, int batchSize) {           \
        BEGIN(type);                                                                               \
        PASS_ON(clearInfo(info));                                                                  \
        Matrix a = MATRIX(A, TRANSPOSES(trans), SIZE(n), n, lda);                                  \
        return submit(solve, a, MATRIX(B, false, n, SIZE(nrhs), ldb), P, NULL, batchSize);         \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_FACTORS(S, float, CUDA_R_32F)
DEFINE_FACTORS(D, double, CUDA_R_64F)
