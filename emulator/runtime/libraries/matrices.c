// Only the product is written for speed, since programs check their own kernels against it at large
// sizes. Each element's sum runs in one order, so the result does not depend on the cores.
#include "libraries/matrices.h"

#include "counters/totals.h"
#include "cuemu/small_float_bits.h"
#include "support/cores.h"

#include <math.h>

// ---- Elements ----

size_t emuTypeBytes(cudaDataType type) {
    return type == CUDA_R_64F || type == CUDA_R_64I    ? 8
           : type == CUDA_R_8I                         ? 1
           : type == CUDA_R_16F || type == CUDA_R_16BF ? 2
                                                       : 4;
}

double emuLoadNumber(const void *address, cudaDataType type) {
    switch (type) {
    case CUDA_R_32F:
        return *(const float *)address;
    case CUDA_R_64F:
        return *(const double *)address;
    case CUDA_R_8I:
        return *(const int8_t *)address;
    case CUDA_R_32I:
        return *(const int32_t *)address;
    default:
        return cuemuWidenSmall(*(const uint16_t *)address, type == CUDA_R_16F ? 10 : 7);
    }
}

static ptrdiff_t rowsOf(const Matrix *m) {
    return m->transposed ? m->columns : m->rows;
}

static ptrdiff_t columnsOf(const Matrix *m) {
    return m->transposed ? m->rows : m->columns;
}

static bool isStored(const Matrix *m, ptrdiff_t i, ptrdiff_t j) {
    return m->part == PART_ALL || i == j || (i < j) == ((m->part == PART_UPPER) != m->transposed);
}

static void *addressOf(const Matrix *m, ptrdiff_t i, ptrdiff_t j) {
    ptrdiff_t row = m->transposed ? j : i, column = m->transposed ? i : j;
    if (m->leading < 0)
        column -= m->columns - 1;
    return m->data + (row + column * m->leading) * (ptrdiff_t)emuTypeBytes(m->type);
}

double emuGet(const Matrix *m, ptrdiff_t i, ptrdiff_t j) {
    if (m->unitDiagonal && i == j)
        return 1;
    if (isStored(m, i, j))
        return emuLoadNumber(addressOf(m, i, j), m->type);
    return m->symmetric ? emuLoadNumber(addressOf(m, j, i), m->type) : 0;
}

void emuPut(const Matrix *m, ptrdiff_t i, ptrdiff_t j, double value) {
    void *address = addressOf(m, i, j);
    if (m->type == CUDA_R_32F)
        *(float *)address = (float)value;
    else if (m->type == CUDA_R_64F)
        *(double *)address = value;
    else if (m->type == CUDA_R_32I)
        *(int32_t *)address = (int32_t)(int64_t)value;
    else if (m->type == CUDA_R_64I)
        *(int64_t *)address = (int64_t)value;
    else
        *(uint16_t *)address = cuemuRoundToSmall(value, m->type == CUDA_R_16F ? 10 : 7, cuemu_rn);
}

// ---- Operands ----

Operand emuOperandOf(const Matrix *m, Use use) {
    return (Operand){
        m->name,
        use,
        m->data,
        emuTypeBytes(m->type),
        m->rows,
        m->columns,
        labs(m->leading),
        m->part,
        m->unitDiagonal,
        m->isVector
            ? "check the count and the increment, and that the buffer's size was given in bytes."
            : "cuBLAS stores a matrix column after column, and the leading dimension is the "
              "distance between columns: usually the number of rows, before any transposition."};
}

static Operand inputOf(const Matrix *m, double factor) {
    return emuOperandOf(m, factor != 0 ? USE_READ : USE_NONE);
}

static bool readScalar(const Scalar *scalar, double *value) {
    if (scalar->source.data && !USE(emuOperandOf(&scalar->source, USE_READ)))
        return false;
    *value = scalar->source.data ? emuGet(&scalar->source, 0, 0) : scalar->value;
    return true;
}

static bool readScalars(const Job *job, double *alpha, double *beta) {
    return readScalar(&job->alpha, alpha) && readScalar(&job->beta, beta);
}

bool emuSelectMember(Matrix *m, size_t member) {
    char **pointer = (char **)m->data + member;
    if (m->indirect && !USE(arrayOperand(m->name, USE_READ, pointer, sizeof *pointer, 1)))
        return false;
    m->data =
        m->indirect ? *pointer : m->data + m->stride * (long long)(member * emuTypeBytes(m->type));
    return true;
}

// ---- The product ----

typedef double Pair __attribute__((vector_size(16)));
enum { TILE = 4, TILES_PER_PIECE = 8, WORTH_SHARING = 1 << 20 };

typedef struct {
    const Matrix *c;
    double alpha, beta;
    ptrdiff_t depth;
    double *left, *right;
} Product;

// Bands of TILE rows, each stored column after column and filled up with zeros.
static double *pack(Matrix m, ptrdiff_t depth) {
    double *bands = emuAllocate((roundUp(rowsOf(&m), TILE) * depth + 1) * sizeof *bands);
    for (ptrdiff_t top = 0; top < rowsOf(&m); top += TILE)
        for (ptrdiff_t k = 0; k < depth; k++)
            for (ptrdiff_t i = top; i < MIN(top + TILE, rowsOf(&m)); i++)
                bands[top * depth + k * TILE + i - top] = emuGet(&m, i, k);
    return bands;
}

static void multiplyTile(const Product *product, ptrdiff_t top, ptrdiff_t left) {
    const Pair *a = (const Pair *)(product->left + top * product->depth);
    const double *b = product->right + left * product->depth;
    Pair sums[TILE][TILE / 2] = {0};
    for (ptrdiff_t k = 0; k < product->depth; k++, a += TILE / 2, b += TILE) {
#pragma GCC unroll 4
        for (int j = 0; j < TILE; j++) {
            sums[j][0] += a[0] * b[j];
            sums[j][1] += a[1] * b[j];
        }
    }
    double tile[TILE][TILE]; // A copy, so that the sums can stay in registers.
    memcpy(tile, sums, sizeof tile);
    const Matrix *c = product->c;
    for (ptrdiff_t j = left; j < MIN(left + TILE, columnsOf(c)); j++)
        for (ptrdiff_t i = top; i < MIN(top + TILE, rowsOf(c)); i++)
            if (isStored(c, i, j))
                emuPut(c, i, j,
                       product->alpha * tile[j - left][i - top] +
                           (product->beta != 0 ? product->beta * emuGet(c, i, j) : 0));
}

static void multiplyPiece(void *argument, size_t piece) {
    const Product *product = argument;
    ptrdiff_t first = (ptrdiff_t)piece * TILES_PER_PIECE * TILE;
    ptrdiff_t end = MIN(first + TILES_PER_PIECE * TILE, columnsOf(product->c));
    for (ptrdiff_t top = 0; top < rowsOf(product->c); top += TILE)
        for (ptrdiff_t left = first; left < end; left += TILE)
            multiplyTile(product, top, left);
}

static void multiply(Matrix a, Matrix b, const Matrix *c, double alpha, double beta) {
    ptrdiff_t depth = alpha != 0 ? columnsOf(&a) : 0;
    b.transposed = !b.transposed;
    Product product = {c, alpha, beta, depth, pack(a, depth), pack(b, depth)};
    size_t pieces = roundUp(columnsOf(c), TILES_PER_PIECE * TILE) / (TILES_PER_PIECE * TILE);
    if (c->rows * c->columns * depth >= WORTH_SHARING)
        emuForEachOnCores(pieces, multiplyPiece, &product);
    else
        for (size_t piece = 0; piece < pieces; piece++)
            multiplyPiece(&product, piece);
    free(product.left);
    free(product.right);
}

void emuMultiply(const void *arguments) {
    const Job *job = arguments;
    double alpha, beta;
    if (!readScalars(job, &alpha, &beta))
        return;
    for (size_t member = 0; member < job->batch; member++) {
        Matrix a = job->a, b = job->b, c = job->c;
        if (!emuSelectMember(&a, member) || !emuSelectMember(&b, member) ||
            !emuSelectMember(&c, member) ||
            !USE(inputOf(&a, alpha), inputOf(&b, alpha),
                 emuOperandOf(&c, beta != 0 ? USE_UPDATE : USE_WRITE)))
            return;
        if (!job->mayOverlap && alpha != 0 && columnsOf(&a) &&
            (c.data == a.data || c.data == b.data))
            emuReportOverwrittenInput(c.name, c.data == a.data ? a.name : b.name);
        multiply(a, b, &c, alpha, beta);
    }
}

// ---- The other tasks ----

void emuSubstitute(const Matrix *a, const Matrix *c, double alpha) {
    ptrdiff_t n = rowsOf(c);
    bool isUpper = isStored(a, 0, 1);
    double *x = emuAllocate((n + 1) * sizeof *x);
    for (ptrdiff_t j = 0; j < columnsOf(c); j++) {
        for (ptrdiff_t done = 0; done < n && alpha != 0; done++) {
            ptrdiff_t i = isUpper ? n - 1 - done : done, first = isUpper ? i + 1 : 0;
            double rest = alpha * emuGet(c, i, j);
            for (ptrdiff_t k = first; k < first + done; k++)
                rest -= emuGet(a, i, k) * x[k];
            x[i] = rest / emuGet(a, i, i);
        }
        for (ptrdiff_t i = 0; i < n; i++)
            emuPut(c, i, j, x[i]);
    }
    free(x);
}

void emuSolve(const void *arguments) {
    const Job *job = arguments;
    double alpha;
    if (readScalar(&job->alpha, &alpha) &&
        USE(inputOf(&job->a, alpha), emuOperandOf(&job->c, alpha != 0 ? USE_UPDATE : USE_WRITE)))
        emuSubstitute(&job->a, &job->c, alpha);
}

#define FOR_EACH_ELEMENT(m)                                                                        \
    for (ptrdiff_t j = 0; j < columnsOf(m); j++)                                                   \
        for (ptrdiff_t i = 0; i < rowsOf(m); i++)

void emuCombine(const void *arguments) {
    const Job *job = arguments;
    double alpha, beta;
    if (!readScalars(job, &alpha, &beta) ||
        !USE(inputOf(&job->a, alpha), inputOf(&job->b, beta), emuOperandOf(&job->c, USE_WRITE)))
        return;
    FOR_EACH_ELEMENT(&job->c) {
        double a = alpha != 0 ? emuGet(&job->a, i, j) : 0;
        emuPut(&job->c, i, j, beta != 0 ? fma(alpha, a, beta * emuGet(&job->b, i, j)) : alpha * a);
    }
}

void emuScale(const void *arguments) {
    const Job *job = arguments;
    double alpha;
    if (!readScalar(&job->alpha, &alpha) || !USE(emuOperandOf(&job->a, USE_UPDATE)))
        return;
    FOR_EACH_ELEMENT(&job->a) {
        emuPut(&job->a, i, j, alpha * emuGet(&job->a, i, j));
    }
}

void emuScaleRows(const void *arguments) {
    const Job *job = arguments;
    if (!USE(emuOperandOf(&job->a, USE_READ), emuOperandOf(&job->b, USE_READ),
             emuOperandOf(&job->c, USE_WRITE)))
        return;
    FOR_EACH_ELEMENT(&job->c) {
        emuPut(&job->c, i, j, emuGet(&job->b, i, 0) * emuGet(&job->a, i, j));
    }
}

static void exchange(const Job *job, bool rotates) {
    double cosine, sine;
    if (!readScalars(job, &cosine, &sine) ||
        !USE(emuOperandOf(&job->a, USE_UPDATE), emuOperandOf(&job->b, USE_UPDATE)))
        return;
    FOR_EACH_ELEMENT(&job->a) {
        double a = emuGet(&job->a, i, j), b = emuGet(&job->b, i, j);
        emuPut(&job->a, i, j, rotates ? cosine * a + sine * b : b);
        emuPut(&job->b, i, j, rotates ? cosine * b - sine * a : a);
    }
}

void emuRotate(const void *job) {
    exchange(job, true);
}

void emuSwap(const void *job) {
    exchange(job, false);
}

// ---- Reductions ----

enum { LONGEST_CHAIN = 32 };

static bool beginReduction(const Job *job) {
    return USE(emuOperandOf(&job->a, USE_READ), emuOperandOf(&job->b, USE_READ),
               emuOperandOf(&job->c, job->resultOnHost ? USE_NONE : USE_WRITE));
}

static void endReduction(const Job *job, double result) {
    emuPut(&job->c, 0, 0, result);
    if (job->resultOnHost) { // A GPU copies it there.
        emuCopies.toHost++;
        emuCopies.bytesToHost += emuTypeBytes(job->c.type);
        emuCopies.bytesFromKernels += emuTypeBytes(job->c.type);
    }
}

// The first element of the largest size if `sign` is 1, and of the smallest if it is -1.
static ptrdiff_t findExtreme(const Matrix *x, double sign) {
    ptrdiff_t best = 0;
    for (ptrdiff_t i = 1; i < rowsOf(x); i++)
        if (sign * fabs(emuGet(x, i, 0)) > sign * fabs(emuGet(x, best, 0)))
            best = i;
    return best;
}

// Of x[i] y[i], each scaled, or with no y of the sizes of x[i]. A long sum is made of its halves:
// one long chain would lose digits that a GPU's tree keeps.
static double sumOver(const Matrix *x, const Matrix *y, double scale, ptrdiff_t first,
                      ptrdiff_t end) {
    if (end - first > LONGEST_CHAIN) {
        ptrdiff_t middle = first + (end - first) / 2;
        return sumOver(x, y, scale, first, middle) + sumOver(x, y, scale, middle, end);
    }
    double sum = 0;
    for (ptrdiff_t i = first; i < end; i++)
        sum += y ? emuGet(x, i, 0) * scale * (emuGet(y, i, 0) * scale) : fabs(emuGet(x, i, 0));
    return sum;
}

void emuDot(const void *arguments) {
    const Job *job = arguments;
    if (beginReduction(job))
        endReduction(job, sumOver(&job->a, &job->b, 1, 0, rowsOf(&job->a)));
}

void emuSumOfSizes(const void *arguments) {
    const Job *job = arguments;
    if (beginReduction(job))
        endReduction(job, sumOver(&job->a, NULL, 1, 0, rowsOf(&job->a)));
}

void emuNorm(const void *arguments) {
    const Job *job = arguments;
    if (!beginReduction(job))
        return;
    // A power of two that keeps the squares within range.
    double largest = rowsOf(&job->a) ? fabs(emuGet(&job->a, findExtreme(&job->a, 1), 0)) : 0;
    double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
    endReduction(job, sqrt(sumOver(&job->a, &job->a, scale, 0, rowsOf(&job->a))) / scale);
}

static void reduceToIndex(const Job *job, double sign) {
    if (beginReduction(job))
        endReduction(job, rowsOf(&job->a) ? (double)findExtreme(&job->a, sign) + 1 : 0);
}

void emuIndexOfLargest(const void *job) {
    reduceToIndex(job, 1);
}

void emuIndexOfSmallest(const void *job) {
    reduceToIndex(job, -1);
}
