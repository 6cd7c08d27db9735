// A sparse matrix times a vector (SpMV), steps 1 to 4: three ways to store the matrix, and the
// kernel that each suggests. For a tiny matrix, such as example.mtx, it prints the CSR arrays too.
// Build: nvcc 19_sparse/spmv_formats.cu -o spmv_formats
#include "../common/common.h"
#include "check_rows.h"
#include "test_matrices.h"

enum { BLOCK = 256, FEW_ENTRIES = 20 };

// The host reference: y = A x, in double precision.
static void spmvOnHost(Csr a, const float *x, double *y) {
    for (int row = 0; row < a.rows; row++) {
        y[row] = 0;
        for (int e = a.rowStart[row]; e < a.rowStart[row + 1]; e++)
            y[row] += (double)a.value[e] * x[a.column[e]];
    }
}

// COO is a list of (row, column, value). A thread takes one entry, and others share its row.
__global__ void spmvCoo(int entries, const int *row, const int *column, const float *value,
                        const float *x, float *y) {
    int e = blockIdx.x * blockDim.x + threadIdx.x;
    if (e < entries)
        atomicAdd(&y[row[e]], value[e] * x[column[e]]);
}

// CSR says where each row starts. A thread takes a row, and its neighbours read a whole row away.
__global__ void spmvCsr(Csr a, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.rows)
        return;
    float sum = 0;
    for (int e = a.rowStart[row]; e < a.rowStart[row + 1]; e++)
        sum += a.value[e] * x[a.column[e]];
    y[row] = sum;
}

// ELL pads every row to the longest, and stores all the rows' first entries, then all their second.
typedef struct {
    int rows, width;
    size_t pitch; // from a row's entry to its next: `rows`, rounded up to keep the loads aligned
    int *column;
    float *value; // Padding is a 0 in column 0.
} Ell;

__global__ void spmvEll(Ell a, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.rows)
        return;
    float sum = 0;
#pragma unroll 4
    for (int j = 0; j < a.width; j++)
        sum += a.value[j * a.pitch + row] * x[a.column[j * a.pitch + row]];
    y[row] = sum;
}

// A load from x must wait for its column. Two rows a thread keep twice the bytes in flight.
__global__ void spmvEllPairs(Ell a, const float *x, float *y) {
    int row = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (row >= a.rows)
        return;
    float first = 0, second = 0;
#pragma unroll 4
    for (int j = 0; j < a.width; j++) {
        int2 columns = *(const int2 *)&a.column[j * a.pitch + row];
        float2 values = *(const float2 *)&a.value[j * a.pitch + row];
        first += values.x * x[columns.x];
        second += values.y * x[columns.y];
    }
    if (row + 1 < a.rows)
        *(float2 *)&y[row] = make_float2(first, second);
    else
        y[row] = first;
}

// The other formats are made from CSR, on the device, by a thread for each row.
__global__ void listRows(Csr a, int *rowOfEntry) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < a.rows)
        for (int e = a.rowStart[row]; e < a.rowStart[row + 1]; e++)
            rowOfEntry[e] = row;
}

__global__ void padRows(Csr a, Ell ell) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= (int)ell.pitch)
        return;
    int start = a.rowStart[min(row, a.rows)], length = a.rowStart[min(row + 1, a.rows)] - start;
    for (int j = 0; j < ell.width; j++) {
        ell.column[j * ell.pitch + row] = j < length ? a.column[start + j] : 0;
        ell.value[j * ell.pitch + row] = j < length ? a.value[start + j] : 0;
    }
}

static unsigned blocksFor(int threads) {
    return threads > 0 ? (threads + BLOCK - 1) / BLOCK : 1; // A grid cannot be empty.
}

// All three on the device. COO shares its columns and values with CSR.
typedef struct {
    Csr csr;
    int *rowOfEntry;
    Ell ell;
    bool hasEll; // not if padding would make it much larger
} Formats;

static Formats makeFormats(Csr a, Csr d_a) {
    Ell ell = {a.rows, lengthOf(a, longestRow(a)), ((size_t)a.rows + 31) / 32 * 32, NULL, NULL};
    size_t slots = ell.pitch * ell.width;
    Formats d = {d_a, NULL, ell, slots <= 4 * (size_t)a.entries + 4096};
    CHECK(cudaMalloc(&d.rowOfEntry, a.entries * sizeof(int)));
    listRows<<<blocksFor(a.rows), BLOCK>>>(d_a, d.rowOfEntry);
    if (d.hasEll) {
        CHECK(cudaMalloc(&d.ell.column, slots * sizeof(int)));
        CHECK(cudaMalloc(&d.ell.value, slots * sizeof(float)));
        padRows<<<blocksFor(a.rows), BLOCK>>>(d_a, d.ell);
    }
    CHECK(cudaGetLastError());
    return d;
}

static void freeFormats(Formats d) {
    CHECK(cudaFree(d.rowOfEntry));
    CHECK(cudaFree(d.ell.column));
    CHECK(cudaFree(d.ell.value));
}

enum { COO, CSR, ELL, ELL_PAIRS, STEPS };
static const char *const stepNames[STEPS] = {"COO, a thread an entry", "CSR, a thread a row",
                                             "ELL, a thread a row", "ELL, a thread two rows"};

static void launchStep(int step, Formats d, const float *d_x, float *d_y) {
    Csr a = d.csr;
    if (step == COO) {
        CHECK(cudaMemsetAsync(d_y, 0, a.rows * sizeof(float)));
        spmvCoo<<<blocksFor(a.entries), BLOCK>>>(a.entries, d.rowOfEntry, a.column, a.value, d_x,
                                                 d_y);
    } else if (step == CSR)
        spmvCsr<<<blocksFor(a.rows), BLOCK>>>(a, d_x, d_y);
    else if (step == ELL)
        spmvEll<<<blocksFor(a.rows), BLOCK>>>(d.ell, d_x, d_y);
    else
        spmvEllPairs<<<blocksFor((a.rows + 1) / 2), BLOCK>>>(d.ell, d_x, d_y);
}

static void printCsr(Csr a) {
    printf("  rowStart");
    for (int row = 0; row <= a.rows; row++)
        printf(" %d", a.rowStart[row]);
    printf("\n  column  ");
    for (int e = 0; e < a.entries; e++)
        printf(" %d", a.column[e]);
    printf("\n  value   ");
    for (int e = 0; e < a.entries; e++)
        printf(" %g", a.value[e]);
    printf("\n");
}

static void multiplyEachWay(Csr a, Options opt) {
    if (a.rows <= FEW_ENTRIES && a.entries <= FEW_ENTRIES)
        printCsr(a);
    requireMemory(productBytes(a) + 20 * (size_t)a.rows, 2 * productBytes(a));
    float *h_x = newVector(a.columns, opt.seed);
    double *allowed = allowedErrors(a, h_x);
    double *expected = (double *)hostMalloc(a.rows * sizeof(double));
    spmvOnHost(a, h_x, expected);

    Csr d_a = copyCsrToDevice(a);
    float *d_x = (float *)copyToDevice(h_x, a.columns * sizeof(float)), *d_y;
    CHECK(cudaMalloc(&d_y, a.rows * sizeof(float)));
    poisonDevice(d_y, a.rows * sizeof(float));

    Formats d = makeFormats(a, d_a);
    for (int step = 0; step < (d.hasEll ? STEPS : ELL); step++) {
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchStep(step, d, d_x, d_y);
        checkRows(stepNames[step], expected, allowed, d_y, a.rows);
        printTiming(stepNames[step], &timer, productBytes(a));
    }
    if (!d.hasEll)
        printf("  ELL is left out: padding would make it %.0f times as large.\n",
               (double)d.ell.pitch * d.ell.width / a.entries);

    freeFormats(d);
    freeDeviceCsr(d_a);
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    free(h_x);
    free(allowed);
    free(expected);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv,
                               "Multiplies a sparse matrix by a vector, as COO, CSR and ELL. "
                               "--input is a Matrix Market file.",
                               "--n 1M|1000 --input --seed 1 --repeat 11 --json");
    useDevice(opt.device);
    for (int which = 0; which < countMatrices(opt); which++) {
        Csr a = makeMatrix(opt, which);
        multiplyEachWay(a, opt);
        freeCsr(a);
    }
    return reportVerified();
}
