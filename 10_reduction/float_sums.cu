// Float addition rounds, so a sum depends on its order. How far off may a right answer be?
// Build: nvcc 10_reduction/float_sums.cu -o float_sums
#include <float.h>

#include "../common/common.h"

enum { BLOCK = 256, RUNS = 3 };

// One addition is off by at most this fraction of its result: 2^-24, about 6e-8.
static const double ROUNDING = FLT_EPSILON / 2;

typedef struct {
    double sum, magnitudes; // of the values, and of their absolute values
    size_t n;
} Reference;

// `depth` is the most additions that any one value passes through on its way into the total.
static double honestTolerance(Reference exact, size_t depth) {
    double ofTheFloats = pow(1 + ROUNDING, (double)depth) - 1; // about depth * ROUNDING
    double ofTheReference = (double)exact.n * DBL_EPSILON;     // It rounds too, far less.
    return (ofTheFloats + ofTheReference) * exact.magnitudes;
}

// Returns a + b as a float, and notes what the rounding took away.
static float addAndNote(float a, float b, double *roundedAway) {
    float sum = a + b;
    *roundedAway += (double)a + b - sum;
    return sum;
}

// The tolerance alone is no check: where values cancel, even an answer of 0 can be within it. But
// the answer plus all that was rounded away must be the true sum, and that shows one lost value.
static void checkAndPrint(const char *order, float sum, double roundedAway, Reference exact,
                          size_t depth) {
    double tolerance = honestTolerance(exact, depth), error = fabs(sum - exact.sum);
    checkValue(order, exact.sum - roundedAway, sum, 0, honestTolerance(exact, 0));
    if (error > tolerance)
        exitWith(PRIMER_FAILED, "wrong result: %s: the error is above its bound", order);
    printf("  %-18s %16.6f  off by %8.2e, at worst %8.2e\n", order, sum, error, tolerance);
}

// The order is whichever thread gets there first. atomicAdd returns the total that it found.
__global__ void addAtomically(const float *values, size_t n, float *sum, float *found) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        found[i] = atomicAdd(sum, values[i]);
}

// Adds the upper half of the array to the lower. Repeated, this is a tree with a fixed order.
__global__ void fold(float *values, size_t n, size_t half) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i + half < n)
        values[i] += values[i + half];
}

static void sumOnHost(const float *values, Reference exact) {
    for (int backwards = 0; backwards < 2; backwards++) {
        float sum = 0;
        double roundedAway = 0;
        for (size_t i = 0; i < exact.n; i++)
            sum = addAndNote(sum, values[backwards ? exact.n - 1 - i : i], &roundedAway);
        checkAndPrint(backwards ? "host, backwards" : "host, forwards", sum, roundedAway, exact,
                      exact.n - 1);
    }
}

// The host reference of fold, repeated: what a tree rounds away. It destroys the values.
static double roundedAwayByTree(float *values, size_t n) {
    double roundedAway = 0;
    for (size_t left = n; left > 1; left = (left + 1) / 2)
        for (size_t low = 0, high = (left + 1) / 2; high < left; low++, high++)
            values[low] = addAndNote(values[low], values[high], &roundedAway);
    return roundedAway;
}

static void sumOnDevice(const float *h_values, Reference exact) {
    size_t n = exact.n, bytes = n * sizeof(float);
    float *h_scratch = (float *)hostMalloc(bytes), *d_values, *d_found, *d_sum, sum;
    CHECK(cudaMalloc(&d_values, bytes));
    CHECK(cudaMalloc(&d_found, bytes));
    CHECK(cudaMalloc(&d_sum, sizeof(float)));
    CHECK(cudaMemcpy(d_values, h_values, bytes, cudaMemcpyHostToDevice));

    for (int run = 0; run < RUNS; run++) {
        poisonDevice(d_found, bytes);
        CHECK(cudaMemset(d_sum, 0, sizeof(float)));
        addAtomically<<<requireGrid((n + BLOCK - 1) / BLOCK), BLOCK>>>(d_values, n, d_sum, d_found);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost));
        CHECK(cudaMemcpy(h_scratch, d_found, bytes, cudaMemcpyDeviceToHost));
        double roundedAway = 0;
        for (size_t i = 0; i < n; i++)
            addAndNote(h_scratch[i], h_values[i], &roundedAway);
        checkAndPrint("device, atomics", sum, roundedAway, exact, n - 1);
    }

    memcpy(h_scratch, h_values, bytes);
    double roundedAway = roundedAwayByTree(h_scratch, n);
    for (int run = 0; run < RUNS; run++) {
        CHECK(cudaMemcpy(d_values, h_values, bytes, cudaMemcpyHostToDevice)); // fold destroys them.
        size_t depth = 0;
        for (size_t left = n; left > 1; left = (left + 1) / 2, depth++) {
            size_t half = (left + 1) / 2;
            fold<<<requireGrid((half + BLOCK - 1) / BLOCK), BLOCK>>>(d_values, left, half);
            CHECK(cudaGetLastError());
        }
        CHECK(cudaMemcpy(&sum, d_values, sizeof sum, cudaMemcpyDeviceToHost));
        checkAndPrint("device, tree", sum, roundedAway, exact, depth);
        checkThat(sum == h_scratch[0], "a fixed order gives the same sum every time");
    }
    CHECK(cudaFree(d_values));
    CHECK(cudaFree(d_found));
    CHECK(cudaFree(d_sum));
    free(h_scratch);
}

static void compareOrders(const char *title, const float *values, size_t n) {
    Reference exact = {0, 0, n};
    for (size_t i = 0; i < n; i++) {
        exact.sum += values[i];
        exact.magnitudes += fabsf(values[i]);
    }
    printf("%s\n  %-18s %16.6f\n", title, "host, in double", exact.sum);
    sumOnHost(values, exact);
    sumOnDevice(values, exact);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Sums the same floats in different orders.",
                               "--n 1M|20011 --seed 1");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(float);
    requireMemory(2 * bytes, 2 * bytes);
    float *h_values = (float *)hostMalloc(bytes);

    fillFloatsBetween(h_values, n, opt.seed, 0, 1);
    compareOrders("Values from 0 to 1:", h_values, n);
    fillFloatsBetween(h_values, n, opt.seed, -1, 1);
    compareOrders("Values from -1 to 1, which mostly cancel:", h_values, n);

    free(h_values);
    return reportVerified();
}
