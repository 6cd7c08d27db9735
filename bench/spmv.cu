// Both matrices have 2^21 rows. The regular one is a 27-point stencil; the power-law one has rows
// of 0 to 2^19 entries, in scattered columns. GB/s counts the matrix as CSR, x and y, for every
// format. cuSPARSE runs with each of its algorithms for CSR and COO, and with sliced ELL where ELL
// fits. Converting a matrix and planning for it are not timed, for cuSPARSE as for us.
// Operations: spmv
#include <cusparse.h>

#include "harness.h"

#include "../19_sparse/check_rows.h"
#include "../19_sparse/test_matrices.h"

namespace formats {
#include "../19_sparse/spmv_formats.cu"
}
namespace balanced {
#include "../19_sparse/spmv_balanced.cu"
}

enum { ROWS = 1 << 21, SLICE = 256 };

// cuSPARSE's sliced ELL is an ELL for each SLICE rows, and marks padding with a column of -1.
static __global__ void sliceEll(formats::Ell ell, int *starts, int *column, float *value) {
    FOR_EACH_INDEX (from, ell.pitch * ell.width) {
        size_t row = from % ell.pitch, j = from / ell.pitch;
        size_t to = (row / SLICE * ell.width + j) * SLICE + row % SLICE;
        column[to] = ell.value[from] == 0 ? -1 : ell.column[from];
        value[to] = ell.value[from];
        if (from <= ell.pitch / SLICE)
            starts[from] = (int)from * SLICE * ell.width;
    }
}

// Adds cuSPARSE's algorithms to a case, and owns what they need.
class Cusparse {
  public:
    Cusparse(Case &spmv, formats::Formats d, float *x, float *y) : spmv(spmv) {
        Csr a = d.csr;
        const cusparseIndexType_t index = CUSPARSE_INDEX_32I;
        const cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
        CHECK_STATUS(cusparseCreate(&handle));
        CHECK_STATUS(cusparseCreateDnVec(&in, a.columns, x, CUDA_R_32F));
        CHECK_STATUS(cusparseCreateDnVec(&out, a.rows, y, CUDA_R_32F));
        cusparseSpMatDescr_t matrix;
        for (int second = 0; second <= 1; second++) {
            CHECK_STATUS(cusparseCreateCsr(&matrix, a.rows, a.columns, a.entries, a.rowStart,
                                           a.column, a.value, index, index, base, CUDA_R_32F));
            add(second ? "cuSPARSE CSR 2" : "cuSPARSE CSR 1", matrix,
                second ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1);
            CHECK_STATUS(cusparseCreateCoo(&matrix, a.rows, a.columns, a.entries, d.rowOfEntry,
                                           a.column, a.value, index, base, CUDA_R_32F));
            add(second ? "cuSPARSE COO 2" : "cuSPARSE COO 1", matrix,
                second ? CUSPARSE_SPMV_COO_ALG2 : CUSPARSE_SPMV_COO_ALG1);
        }
#if CUDART_VERSION >= 12020
        if (d.hasEll) {
            size_t slots = d.ell.pitch * d.ell.width;
            int *starts = (int *)allocate((ROWS / SLICE + 1) * sizeof(int));
            int *column = (int *)allocate(slots * sizeof(int));
            float *value = (float *)allocate(slots * sizeof(float));
            sliceEll<<<sweepBlocks(slots), SWEEP_THREADS>>>(d.ell, starts, column, value);
            CHECK_STATUS(cusparseCreateSlicedEll(&matrix, a.rows, a.columns, a.entries, slots,
                                                 SLICE, starts, column, value, index, index, base,
                                                 CUDA_R_32F));
            add("cuSPARSE sliced ELL", matrix, CUSPARSE_SPMV_SELL_ALG1);
        }
#endif
    }

    ~Cusparse() {
        for (cusparseSpMatDescr_t matrix : matrices)
            CHECK_STATUS(cusparseDestroySpMat(matrix));
        for (void *buffer : buffers)
            CHECK(cudaFree(buffer));
        CHECK_STATUS(cusparseDestroyDnVec(in));
        CHECK_STATUS(cusparseDestroyDnVec(out));
        CHECK_STATUS(cusparseDestroy(handle));
    }

  private:
    void *allocate(size_t bytes) {
        CHECK(cudaMalloc(&buffers.emplace_back(), bytes));
        return buffers.back();
    }

    void add(const char *name, cusparseSpMatDescr_t matrix, cusparseSpMVAlg_t algorithm) {
        matrices.push_back(matrix);
        auto call = [this, matrix, algorithm](auto function, auto last) {
            const float one = 1, zero = 0;
            CHECK_STATUS(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero,
                                  out, CUDA_R_32F, algorithm, last));
        };
        size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        void *scratch = allocate(bytes + 1);
#if CUDART_VERSION >= 12040
        call(cusparseSpMV_preprocess, scratch);
#endif
        spmv.peer(name, [=] { call(cusparseSpMV, scratch); });
    }

    Case &spmv;
    cusparseHandle_t handle;
    cusparseDnVecDescr_t in, out;
    std::vector<cusparseSpMatDescr_t> matrices;
    std::vector<void *> buffers;
};

static void runMatrix(const char *name, Csr a, double target) {
    float *h_x = newVector(a.columns, 1);
    double *allowed = allowedErrors(a, h_x);
    std::vector<double> expected(a.rows);
    formats::spmvOnHost(a, h_x, expected.data());
    Csr d_a = copyCsrToDevice(a);
    float *x = (float *)copyToDevice(h_x, a.columns * sizeof(float)), *y;
    CHECK(cudaMalloc(&y, a.rows * sizeof(float)));
    formats::Formats d = formats::makeFormats(a, d_a);
    int *firstRow = balanced::planShares(d_a);

    Case spmv("spmv", name, (double)productBytes(a), 2.0 * a.entries);
    spmv.target = target;
    auto format = [=](int step) { return [=] { formats::launchStep(step, d, x, y); }; };
    auto balance = [=](int step) {
        return [=] { balanced::launchStep(step, d_a, firstRow, x, y); };
    };
    for (int step = 0; step < (d.hasEll ? formats::ELL_PAIRS : formats::ELL); step++)
        spmv.step(formats::stepNames[step], format(step));
    if (d.hasEll)
        spmv.tuned(formats::stepNames[formats::ELL_PAIRS], format(formats::ELL_PAIRS));
    spmv.step(balanced::stepNames[balanced::WARPS], balance(balanced::WARPS));
    spmv.tuned(balanced::stepNames[balanced::SHARES], balance(balanced::SHARES));
    Cusparse cusparse(spmv, d, x, y);
    spmv.plainRead();
    spmv.run([=] { poisonDevice(y, a.rows * sizeof(float)); },
             [&] { checkRows("spmv", expected.data(), allowed, y, a.rows); });

    formats::freeFormats(d);
    freeDeviceCsr(d_a);
    CHECK(cudaFree(firstRow));
    CHECK(cudaFree(x));
    CHECK(cudaFree(y));
    free(h_x);
    free(allowed);
    freeCsr(a);
}

void runCases(const Torch *) {
    size_t bytes = (size_t)ROWS * 28 * (sizeof(int) + sizeof(float)); // the larger matrix
    if (!fitsInMemory("2^21", 2 * bytes, 4 * bytes))
        return;
    runMatrix("regular", regularMatrix(ROWS, 1), 1.0);
    runMatrix("power-law", powerLawMatrix(ROWS, 1), 0.9);
}
