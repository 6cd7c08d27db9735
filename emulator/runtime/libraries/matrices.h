// The linear algebra behind cuBLAS. A vector is a matrix of one column and a scalar one of one
// element, so a few tasks serve every level and type. They work in double and round once, at the
// end.
#ifndef CUEMU_LIBRARIES_MATRICES_H
#define CUEMU_LIBRARIES_MATRICES_H

#include "library_types.h"
#include "streams/tasks.h"

typedef struct {
    const char *name; // The parameter's, for messages.
    char *data;       // Its lowest address.
    cudaDataType type;
    ptrdiff_t rows, columns; // As stored: column after column.
    ptrdiff_t leading;       // Negative for a vector that runs backward.
    bool isVector;           // Stored as one row, with its increment as the leading dimension.
    bool transposed;
    Part part;         // What is stored. The rest is zero,
    bool symmetric;    // or its mirror image.
    bool unitDiagonal; // The diagonal is not stored either.
    long long stride;  // From one member of a batch to the next.
    bool indirect;     // Instead, `data` is an array of pointers to the members.
} Matrix;

// A value, unless `source.data` says where on the device it will be.
typedef struct {
    double value;
    Matrix source;
} Scalar;

typedef struct {
    Matrix a, b, c;
    Scalar alpha, beta;
    size_t batch;
    bool mayOverlap;   // Of a product that BLAS defines in place.
    bool resultOnHost; // Of a reduction.
} Job;

size_t emuTypeBytes(cudaDataType type);
double emuLoadNumber(const void *address, cudaDataType type);

// For tasks. The row i and the column j are those after the transposition.
double emuGet(const Matrix *m, ptrdiff_t i, ptrdiff_t j);
void emuPut(const Matrix *m, ptrdiff_t i, ptrdiff_t j, double value);
Operand emuOperandOf(const Matrix *m, Use use);
bool emuSelectMember(Matrix *m, size_t member); // False after a mistake, as from USE.
void emuSubstitute(const Matrix *a, const Matrix *c, double alpha); // The work of emuSolve.

// Tasks, whose argument is a Job. As in BLAS, what is multiplied by a scalar 0 is not read.
void emuMultiply(const void *job);  // c = alpha a b + beta c, for each member of the batch
void emuSolve(const void *job);     // c = alpha inverse(a) c, for a triangular a
void emuCombine(const void *job);   // c = alpha a + beta b
void emuScale(const void *job);     // a = alpha a, even for 0
void emuScaleRows(const void *job); // c = diagonal(b) a
void emuRotate(const void *job);    // (a, b) = (alpha a + beta b, alpha b - beta a)
void emuSwap(const void *job);      // (a, b) = (b, a)

// These reduce the vector a to c.
void emuDot(const void *job); // With b.
void emuSumOfSizes(const void *job);
void emuNorm(const void *job);
void emuIndexOfLargest(const void *job); // From 1, as in Fortran.
void emuIndexOfSmallest(const void *job);

#endif
