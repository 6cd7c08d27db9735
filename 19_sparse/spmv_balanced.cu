// SpMV, steps 5 and 6: load balance. A kernel ends when its slowest thread does, so share out long
// rows: first among a warp, and then by giving every block the same amount of work.
// Build: nvcc 19_sparse/spmv_balanced.cu -o spmv_balanced
#include "../common/common.h"
#include "check_rows.h"
#include "test_matrices.h"

enum { WARP = 32, THREADS = 256, EACH = 8, SHARE = THREADS * EACH };
static const unsigned ALL_LANES = 0xffffffffu;

// The host reference: y = A x, in double precision.
static void spmvOnHost(Csr a, const float *x, double *y) {
    for (int row = 0; row < a.rows; row++) {
        y[row] = 0;
        for (int e = a.rowStart[row]; e < a.rowStart[row + 1]; e++)
            y[row] += (double)a.value[e] * x[a.column[e]];
    }
}

// Every lane gets the total.
__device__ float warpSum(float value) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

// The loads coalesce, and a long row is 32 times as quick. But a short row leaves most lanes idle.
__global__ void spmvWarps(Csr a, const float *x, float *y) {
    int row = blockIdx.x * (THREADS / WARP) + threadIdx.x / WARP, lane = threadIdx.x % WARP;
    if (row >= a.rows) // The whole warp leaves together.
        return;
    float sum = 0;
    for (int e = a.rowStart[row] + lane; e < a.rowStart[row + 1]; e += WARP)
        sum += a.value[e] * x[a.column[e]];
    sum = warpSum(sum);
    if (lane == 0)
        y[row] = sum;
}

// Think of the work as one list: row 0's entries and its end, row 1's entries and its end, and so
// on. Ends count too, or one block could get a million empty rows.
// Row r begins at item rowStart[r] + r, and share s at item s * SHARE. This kernel finds the row
// that each share begins in. It runs once for a matrix, however many products follow.
__global__ void findFirstRows(Csr a, int *firstRow, int shares) {
    int share = blockIdx.x * blockDim.x + threadIdx.x;
    if (share > shares) // One more than there are, since a share ends where the next begins.
        return;
    int low = 0, high = a.rows;
    while (low < high) {
        int middle = high - (high - low) / 2;
        if (a.rowStart[middle] + middle <= share * SHARE)
            low = middle;
        else
            high = middle - 1;
    }
    firstRow[share] = low;
}

// Each lane of a warp brings a range, and gets its sum. The lanes add the long ones together.
__device__ float sumRange(const float *products, int from, int to) {
    int lane = threadIdx.x % WARP;
    bool isLong = to - from > WARP;
    float sum = 0;
    if (!isLong)
        for (int i = from; i < to; i++)
            sum += products[i];
    for (unsigned waiting = __ballot_sync(ALL_LANES, isLong); waiting; waiting &= waiting - 1) {
        int owner = __ffs(waiting) - 1; // The lowest set bit, which the loop then clears.
        int begin = __shfl_sync(ALL_LANES, from, owner), end = __shfl_sync(ALL_LANES, to, owner);
        float part = 0;
        for (int i = begin + lane; i < end; i += WARP)
            part += products[i];
        part = warpSum(part);
        if (lane == owner)
            sum = part;
    }
    return sum;
}

__global__ void __launch_bounds__(THREADS)
    spmvShares(Csr a, const int *firstRow, const float *__restrict__ x, float *__restrict__ y) {
    __shared__ float products[SHARE];
    int share = blockIdx.x, first = firstRow[share], last = firstRow[share + 1];
    int start = share * SHARE - first; // The items before this share, less the ends among them.
    int count = min((share + 1) * SHARE - last, a.entries) - start;

    // Multiply the share's entries, whatever their rows. __ldcs says that a value will not be read
    // again, which leaves more of the caches to x.
    int columns[EACH];
    float values[EACH];
    for (int k = 0; k < EACH; k++) {
        int i = k * THREADS + threadIdx.x;
        columns[k] = i < count ? __ldcs(&a.column[start + i]) : 0;
        values[k] = i < count ? __ldcs(&a.value[start + i]) : 0;
    }
    for (int k = 0; k < EACH; k++)
        products[k * THREADS + threadIdx.x] = values[k] * x[columns[k]];
    __syncthreads();

    // Add them up, a thread for each row. A warp stays whole while its first lane has a row.
    int lane = threadIdx.x % WARP, end = min(last + 1, a.rows);
    for (int row = first + threadIdx.x; row - lane < end; row += THREADS) {
        int from = row < end ? max(a.rowStart[row] - start, 0) : 0;
        int to = row < end ? min(a.rowStart[row + 1] - start, count) : 0;
        float sum = sumRange(products, from, to);
        if (row < end && (row == first || row == last)) // Other blocks may hold more of these two.
            atomicAdd(&y[row], sum);
        else if (row < end)
            y[row] = sum;
    }
}

static int sharesOf(Csr a) {
    return (a.rows + a.entries + SHARE - 1) / SHARE;
}

static int *planShares(Csr d_a) {
    int shares = sharesOf(d_a), *d_firstRow;
    CHECK(cudaMalloc(&d_firstRow, (shares + 1) * sizeof(int)));
    findFirstRows<<<shares / THREADS + 1, THREADS>>>(d_a, d_firstRow, shares);
    CHECK(cudaGetLastError());
    return d_firstRow;
}

enum { WARPS, SHARES, STEPS };
static const char *const stepNames[STEPS] = {"CSR, a warp a row", "CSR, equal shares"};

static void launchStep(int step, Csr d_a, const int *d_firstRow, const float *d_x, float *d_y) {
    if (step == WARPS)
        spmvWarps<<<(d_a.rows - 1) / (THREADS / WARP) + 1, THREADS>>>(d_a, d_x, d_y);
    else {
        CHECK(cudaMemsetAsync(d_y, 0, d_a.rows * sizeof(float)));
        spmvShares<<<sharesOf(d_a), THREADS>>>(d_a, d_firstRow, d_x, d_y);
    }
}

static void multiplyEachWay(Csr a, Options opt) {
    requireMemory(productBytes(a) + 20 * (size_t)a.rows, 2 * productBytes(a));
    float *h_x = newVector(a.columns, opt.seed);
    double *allowed = allowedErrors(a, h_x);
    double *expected = (double *)hostMalloc(a.rows * sizeof(double));
    spmvOnHost(a, h_x, expected);

    Csr d_a = copyCsrToDevice(a);
    float *d_x = (float *)copyToDevice(h_x, a.columns * sizeof(float)), *d_y;
    CHECK(cudaMalloc(&d_y, a.rows * sizeof(float)));
    poisonDevice(d_y, a.rows * sizeof(float));

    int *d_firstRow = planShares(d_a);
    for (int step = 0; step < STEPS; step++) {
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchStep(step, d_a, d_firstRow, d_x, d_y);
        checkRows(stepNames[step], expected, allowed, d_y, a.rows);
        printTiming(stepNames[step], &timer, productBytes(a));
    }

    CHECK(cudaFree(d_firstRow));
    freeDeviceCsr(d_a);
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    free(h_x);
    free(allowed);
    free(expected);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv,
                               "Multiplies a sparse matrix by a vector, whatever its rows' "
                               "lengths. --input is a Matrix Market file.",
                               "--n 1M|1000 --input --seed 1 --repeat 11 --json");
    useDevice(opt.device);
    for (int which = 0; which < countMatrices(opt); which++) {
        Csr a = makeMatrix(opt, which);
        multiplyEachWay(a, opt);
        freeCsr(a);
    }
    return reportVerified();
}
