// How a cuBLAS call describes its arguments as a Job. Each builder notes the first illegal value,
// and emuSubmitBlas then refuses the call, so a routine reads as its formula.
#ifndef CUEMU_LIBRARIES_CUBLAS_CALLS_H
#define CUEMU_LIBRARIES_CUBLAS_CALLS_H

#include "api/copies.h"
#include "cublas_v2.h"
#include "libraries/library.h"
#include "libraries/matrices.h"

// Starts a call whose matrices and scalars have this type, unless they are given another.
cublasStatus_t emuBeginBlas(cublasHandle_t handle, cudaDataType type);
#define BEGIN(type)                                                                                \
    ENTER();                                                                                       \
    PASS_ON(emuBeginBlas(handle, type))

cublasStatus_t emuSubmitBlasTask(void (*task)(const void *job), const void *job, size_t bytes);
cublasStatus_t emuSubmitBlas(void (*task)(const void *job), Job job);
cublasStatus_t emuSubmitReduction(void (*task)(const void *job), Job job, void *result,
                                  cudaDataType type);

// Returns the value, which must lie between these two.
int64_t emuBlasArgument(const char *name, int64_t value, int64_t least, int64_t most);
#define SIZE(n) ((CUEMU_INT)emuBlasArgument(#n, n, 0, INT64_MAX))
#define CHOICE(value, last) emuBlasArgument(#value, (int)(value), 0, last)
#define TRANSPOSES(op) (CHOICE(op, CUBLAS_OP_C) != CUBLAS_OP_N)

// `rows` and `columns` are those after the transposition.
Matrix emuBlasMatrix(const char *name, const void *data, bool transposed, int64_t rows,
                     int64_t columns, const char *leadingName, int64_t leading);
#define MATRIX(A, transposed, rows, columns, lda)                                                  \
    emuBlasMatrix(#A, A, transposed, rows, columns, #lda, lda)

// Level 1 takes any length and increment. The others refuse an increment of 0.
Matrix emuBlasVector(const char *name, const void *data, int64_t length, const char *incrementName,
                     int64_t increment, bool isLevel1);
#define VECTOR1(x, n, incx) emuBlasVector(#x, x, n, #incx, incx, true)
#define VECTOR(x, n, incx) emuBlasVector(#x, x, n, #incx, incx, false)

Scalar emuBlasScalar(const char *name, const void *pointer);
#define SCALAR(alpha) emuBlasScalar(#alpha, alpha)

// Warns if scalars that came through void pointers seem to have been of another type.
void emuDoubtScalars(Scalar alpha, Scalar beta);

// `copy` has the direction and the stream. The steps are in elements.
cublasStatus_t emuCopyBlasMatrix(Copy copy, int64_t rows, int64_t columns, int64_t elementBytes,
                                 const void *from, int64_t fromStep, void *to, int64_t toStep);

#endif
