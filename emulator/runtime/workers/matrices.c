// The instructions that need all 32 lanes: WMMA, mma.sync, ldmatrix and stmatrix. Each lane offers
// a record on its own stack, and when the last has come, one function serves them all. On a GPU a
// missing lane is undefined behaviour that often goes unnoticed; here it is named.
#include "checks/bad_address.h"
#include "cuemu/fragments.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "support/settings.h"
#include "workers/access.h"
#include "workers/collectives.h"
#include "workers/products.h"
#include "workers/spaces.h"
#include "workers/waiting.h"

enum { MATRIX_ALIGNMENT = 32, STRIDE_ALIGNMENT = 16, ROW_BYTES = 16, ROWS = 8 };

static void meetWholeWarp(const char *name, void *record, Serve serve, Pc pc) {
    requireKernel("the tensor cores");
    emuMeet(name, UINT32_MAX, (uintptr_t)record, (uintptr_t)serve, CUEMU_MEET_WHOLE_WARP, pc);
}

static void *recordOf(const Warp *warp, unsigned lane) {
    return (void *)warp->offers[lane].value;
}

// ---- Products ----

typedef struct {
    Fragments fragments;
    cuemuProduct product;
} Multiplication;

static void serveProduct(const Warp *warp, Lanes group) {
    const Fragments *lanes[WARP_SIZE] = {0};
    const Multiplication *first = recordOf(warp, firstLane(group));
    FOR_EACH_LANE(lane, group) {
        const Multiplication *own = recordOf(warp, lane);
        if (__builtin_memcmp(&own->product, &first->product, sizeof own->product) == 0)
            lanes[lane] = &own->fragments;
    }
    emuMultiplyFragments(first->product, lanes);
    if (emuWorker.counting)
        emuRecordProduct(&emuWorker.replay, first->product,
                         warp->threads[firstLane(group)].waitsAt);
}

// No lane has fewer than 8 bytes of sums, or of a WMMA factor in floating point.
static bool isUnset(const void *fragment) {
    uint64_t first;
    __builtin_memcpy(&first, fragment, sizeof first);
    return first == CUEMU_UNSET_FRAGMENT * UINT64_C(0x0101010101010101);
}

static void reportUnset(const char *name, Pc pc) {
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic = emuDiagnose(by, KIND_UNINITIALIZED_READ, pc, 0, 0);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "%s adds to an accumulator that was never set %s", name,
              emuInThread(by));
    emuAppend(&diagnostic->hint,
              "a fragment does not start at zero. Call wmma::fill_fragment on it first.");
}

void cuemuCheckFactors(const void *a, const void *b) {
    if (!emuSettings.checks || !(isUnset(a) || isUnset(b)))
        return;
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic = emuDiagnose(by, KIND_UNINITIALIZED_READ, CALLER(), 0, 0);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "mma_sync multiplies a %s fragment that was never loaded %s",
              isUnset(a) ? "matrix_a" : "matrix_b", emuInThread(by));
    emuAppend(&diagnostic->hint, "call wmma::load_matrix_sync on it first. If a guard skips that "
                                 "call, it must skip mma_sync too.");
}

void cuemuMultiply(const char *name, cuemuProduct product, void *d, const void *a, const void *b,
                   const void *c) {
    if (emuSettings.checks && isUnset(c))
        reportUnset(name, CALLER());
    meetWholeWarp(name, &(Multiplication){{d, a, b, c}, product}, serveProduct, CALLER());
}

// ---- WMMA's loads and stores. mma.h makes the accesses. ----

typedef struct {
    uintptr_t address;
    unsigned stride;
} Matrix;

static void requireOneMatrix(const Warp *warp, Lanes group) {
    const Matrix *first = recordOf(warp, firstLane(group));
    FOR_EACH_LANE(lane, emuSettings.checks ? group : 0) {
        const Matrix *other = recordOf(warp, lane);
        if (other->address == first->address && other->stride == first->stride)
            continue;
        Diagnostic *diagnostic = emuDiagnoseWholeWarp(warp, group, "the lanes disagree about this");
        if (!diagnostic)
            return;
        emuAppend(&diagnostic->detail, "lanes %u and %u pass different %s", firstLane(group), lane,
                  other->address == first->address ? "leading dimensions" : "pointers");
        emuAppend(&diagnostic->hint, "the whole warp moves one tile. Work out its place from the "
                                     "warp's number, threadIdx.x / 32, not from the thread's.");
        return;
    }
}

static void reportMisaligned(const char *name, Matrix matrix, size_t elementBytes, size_t alignment,
                             Pc pc) {
    const Running *by = &emuWorker.running;
    Diagnostic *diagnostic = emuDiagnose(by, KIND_MISALIGNED_ACCESS, pc, 0, 0);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "misaligned %s %s", name, emuInThread(by));
    if (matrix.stride * elementBytes % STRIDE_ALIGNMENT) {
        emuAppend(&diagnostic->detail, "the leading dimension is %u elements, or %zu bytes",
                  matrix.stride, matrix.stride * elementBytes);
        emuAppend(&diagnostic->hint, "it must be a multiple of %zu elements. Pad the rows.",
                  STRIDE_ALIGNMENT / elementBytes);
        return;
    }
    const Buffer *buffer = emuBufferAt(matrix.address);
    if (buffer)
        emuAppend(&diagnostic->detail, "the tile starts at byte %td of %s",
                  (ptrdiff_t)(matrix.address - buffer->base), emuBufferInFull(buffer));
    emuAppend(&diagnostic->hint, "it must start at a multiple of %zu bytes.", alignment);
}

void cuemuBeginMatrixAccess(const char *name, const void *address, unsigned stride,
                            size_t elementBytes, size_t lineElements) {
    Matrix matrix = {(uintptr_t)address, stride};
    meetWholeWarp(name, &matrix, requireOneMatrix, CALLER());
    // Tiles that are narrower than the alignment may still lie side by side.
    size_t alignment = MIN(MATRIX_ALIGNMENT, lineElements * elementBytes);
    if (emuSettings.checks &&
        (matrix.address % alignment || stride * elementBytes % STRIDE_ALIGNMENT))
        reportMisaligned(name, matrix, elementBytes, alignment, CALLER());
}

void cuemuEndMatrixAccess(const char *name) {
    meetWholeWarp(name, NULL, NULL, CALLER());
}

// ---- ldmatrix and stmatrix. Lane 8m + r gives the address of row r of matrix m. ----

typedef struct {
    uint16_t row[ROWS];
    uint16_t *pairs; // The lane's two elements of each matrix.
    unsigned count;
    bool transposed, loads;
} Rows;

static void exchangeRows(const Warp *warp, Lanes group) {
    FOR_EACH_LANE(lane, group) {
        const Rows *own = recordOf(warp, lane);
        for (unsigned i = 0; i < 2 * own->count; i++) {
            unsigned line = lane / 4, along = lane % 4 * 2 + i % 2;
            unsigned holder = i / 2 * ROWS + (own->transposed ? along : line);
            if (!(group & laneBit(holder)))
                continue;
            uint16_t *element =
                &((Rows *)recordOf(warp, holder))->row[own->transposed ? line : along];
            if (own->loads)
                own->pairs[i] = *element;
            else
                *element = own->pairs[i];
        }
    }
}

// Null for a lane whose address is not used.
static void *checkedRow(const Rows *rows, uint64_t address, Pc pc) {
    const Running *by = &emuWorker.running;
    if (threadNumber(by) % WARP_SIZE >= rows->count * ROWS)
        return NULL;
    void *row = emuSharedPointer(address, pc);
    Access access = {by, (uintptr_t)row, ROW_BYTES, pc, !rows->loads, STYLE_PLAIN};
    if (access.address % ROW_BYTES)
        emuFaultOnAlignment(&access, ROW_BYTES);
    emuDeviceAccess(&access);
    return row;
}

void cuemuLoadMatrices(unsigned *words, unsigned count, int transposed, uint64_t address) {
    Rows rows = {
        .pairs = (uint16_t *)words, .count = count, .transposed = transposed, .loads = true};
    meetWholeWarp("ldmatrix", NULL, NULL, CALLER());
    const void *row = checkedRow(&rows, address, CALLER());
    if (row)
        __builtin_memcpy(rows.row, row, ROW_BYTES);
    meetWholeWarp("ldmatrix", &rows, exchangeRows, CALLER());
}

void cuemuStoreMatrices(const unsigned *words, unsigned count, int transposed, uint64_t address) {
    Rows rows = {.pairs = (uint16_t *)words, .count = count, .transposed = transposed};
    meetWholeWarp("stmatrix", &rows, exchangeRows, CALLER());
    void *row = checkedRow(&rows, address, CALLER());
    if (row)
        __builtin_memcpy(row, rows.row, ROW_BYTES);
    meetWholeWarp("stmatrix", NULL, NULL, CALLER());
}
