// Matrix multiply, step 6: give every SM work. A small product has too few large tiles for that, so
// make more blocks: with smaller tiles, or by cutting k into slices that are added up afterwards.
// Build: nvcc -arch=native 14_matmul/matmul_planned.cu -o matmul_planned
#include "pipeline.h"
#include "product.h"

// The host reference: C = A x B, in double precision. A is m x k, and B is k x n.
static void matmulOnHost(const float *a, const float *b, double *c, size_t m, size_t n, size_t k) {
    for (size_t row = 0; row < m; row++)
        for (size_t col = 0; col < n; col++) {
            double sum = 0;
            for (size_t i = 0; i < k; i++)
                sum += (double)a[row * k + i] * b[i * n + col];
            c[row * n + col] = sum;
        }
}

// Block (x, y) sums slice y of k for tile x, and each slice has an m x n result of its own.
__device__ __forceinline__ void multiplySlice(Tiling tiling, const float *a, const float *b,
                                              float *c, size_t m, size_t n, size_t k, size_t slice,
                                              int width) {
    size_t first = blockIdx.y * slice;
    multiplyTile(tiling, a + first, b + first * n, c + blockIdx.y * m * n, m, n, k,
                 min(slice, k - first), width);
}

// In a fixed order, so that every run gives the same bits. Atomics would not.
__global__ void addSlices(const float *partial, float *c, size_t elements, unsigned slices) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= elements)
        return;
    float sum = 0;
#pragma unroll 8
    for (unsigned s = 0; s < slices; s++)
        sum += partial[s * elements + i];
    c[i] = sum;
}

// rows, cols, ownRows, ownCols, depth, wideStores. A small tile is soon used up, so its stages are
// deeper. LARGE has no registers to spare for lining its sums up in fours.
#define LARGE (Tiling{128, 256, 16, 8, 8, false})
#define MEDIUM (Tiling{64, 128, 8, 8, 16, true})
#define NARROW (Tiling{64, 64, 8, 8, 16, true})
#define SMALL (Tiling{32, 64, 4, 4, 32, true})

// The compiler must know the tiling and the width, so each pair is a kernel of its own.
#define KERNEL(name, tiling, threads, width)                                                       \
    __global__ void __launch_bounds__(threads, 1) name(                                            \
        const float *a, const float *b, float *c, size_t m, size_t n, size_t k, size_t slice) {    \
        multiplySlice(tiling, a, b, c, m, n, k, slice, width);                                     \
    }
KERNEL(largeAligned, LARGE, 256, 4)
KERNEL(largeUnaligned, LARGE, 256, 1)
KERNEL(mediumAligned, MEDIUM, 128, 4)
KERNEL(mediumUnaligned, MEDIUM, 128, 1)
KERNEL(narrowAligned, NARROW, 64, 4)
KERNEL(narrowUnaligned, NARROW, 64, 1)
KERNEL(smallAligned, SMALL, 128, 4)
KERNEL(smallUnaligned, SMALL, 128, 1)

typedef void (*Kernel)(const float *, const float *, float *, size_t, size_t, size_t, size_t);

// The last two fields, and the constants in estimateCycles, were fitted to timings on an H100.
typedef struct {
    Tiling tiling;
    Kernel aligned, unaligned;
    double speed;   // on a full card, beside LARGE's: a smaller tile reuses less of what it loads
    int storeSteps; // what storing the results costs, in steps along k
} Variant;

enum { VARIANTS = 4 };
static const Variant variants[VARIANTS] = {
    {LARGE, largeAligned, largeUnaligned, 1.00, 64},
    {MEDIUM, mediumAligned, mediumUnaligned, 0.95, 0},
    {NARROW, narrowAligned, narrowUnaligned, 0.85, 0},
    {SMALL, smallAligned, smallUnaligned, 0.70, 0},
};

typedef struct {
    const Variant *variant;
    size_t slice; // steps along k; the last slice may have fewer
    unsigned slices;
} Plan;

static Plan makePlan(const Variant *variant, size_t k, size_t mostSlices) {
    size_t slice = ((k + mostSlices - 1) / mostSlices + 31) / 32 * 32; // whole stages
    Plan plan = {variant, slice, (unsigned)((k + slice - 1) / slice)};
    return plan;
}

// The kernel ends when the busiest SM does. Each of its 4 schedulers starts one warp's
// multiply-add in a cycle.
static double estimateCycles(Plan plan, size_t m, size_t n, int sms) {
    Tiling tiling = plan.variant->tiling;
    double blocksOnSm = ceil((double)(tilesOf(tiling, m, n) * plan.slices) / sms);
    double warpsOnScheduler = ceil(blocksOnSm * threadsOf(tiling) / 32 / 4);
    double steps = (double)plan.slice + plan.variant->storeSteps;
    double turns = fmax(warpsOnScheduler, 1.05); // A lone warp has no other to cover its waits.
    double cycles = turns * tiling.ownRows * tiling.ownCols * steps / plan.variant->speed;
    if (plan.slices > 1) // A second launch, in which an SM adds about 6 floats a cycle.
        cycles += 5000 + (double)(plan.slices * m * n) / sms / 6;
    return cycles;
}

// Slices need scratch memory, so they are tried only up to 8 blocks for each SM.
static Plan choosePlan(size_t m, size_t n, size_t k, int sms) {
    Plan best = makePlan(variants, k, 1);
    for (const Variant *variant = variants; variant < variants + VARIANTS; variant++) {
        size_t mostSlices = 8 * (size_t)sms / tilesOf(variant->tiling, m, n);
        for (size_t slices = 1; slices == 1 || slices <= mostSlices; slices++) {
            Plan plan = makePlan(variant, k, slices);
            if (estimateCycles(plan, m, n, sms) < estimateCycles(best, m, n, sms))
                best = plan;
        }
    }
    return best;
}

static size_t scratchBytes(Plan plan, size_t m, size_t n) {
    return plan.slices > 1 ? plan.slices * m * n * sizeof(float) : 0;
}

static void launchPlan(Plan plan, const float *a, const float *b, float *c, float *partial,
                       size_t m, size_t n, size_t k) {
    Tiling tiling = plan.variant->tiling;
    float *out = plan.slices > 1 ? partial : c;
    Kernel kernel = rowsAreAligned(b, out, n) ? plan.variant->aligned : plan.variant->unaligned;
    dim3 grid(requireGrid(tilesOf(tiling, m, n)), plan.slices);
    kernel<<<grid, threadsOf(tiling), sharedBytesOf(tiling)>>>(a, b, out, m, n, k, plan.slice);
    if (plan.slices > 1)
        addSlices<<<requireGrid((m * n + 255) / 256), 256>>>(partial, c, m * n, plan.slices);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices with tiles that suit their size.",
                               "--m 1024|128 --n 1024|256 --k 1024|32 --seed 1 --repeat 11 --json");
    useDevice(opt.device);
    size_t m = opt.m, n = opt.n, k = opt.k;
    size_t bytesA = m * k * sizeof(float), bytesB = k * n * sizeof(float);
    size_t bytesC = m * n * sizeof(float);
    requireMemory(bytesA + bytesB + bytesC, bytesA + bytesB + bytesC);

    float *h_a = (float *)hostMalloc(bytesA), *h_b = (float *)hostMalloc(bytesB);
    float *h_c = (float *)hostMalloc(bytesC);
    Product product = fillFactors(h_a, h_b, m, n, k, opt.seed, matmulOnHost);

    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytesA));
    CHECK(cudaMalloc(&d_b, bytesB));
    CHECK(cudaMalloc(&d_c, bytesC));
    CHECK(cudaMemcpy(d_a, h_a, bytesA, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytesB, cudaMemcpyHostToDevice));

    int sms = deviceAttribute(cudaDevAttrMultiProcessorCount);
    Plan chosen = choosePlan(m, n, k, sms);
    float *d_partial;
    CHECK(cudaMalloc(&d_partial, scratchBytes(chosen, m, n)));

    printf("Blocks for %d SMs, with each tiling and then with the chosen plan:\n", sms);
    for (int v = 0; v <= VARIANTS; v++) {
        Plan plan = v < VARIANTS ? makePlan(&variants[v], k, 1) : chosen;
        Tiling tiling = plan.variant->tiling;
        char label[64];
        snprintf(label, sizeof label, "%4zu: %d x %d, %u slice%s",
                 tilesOf(tiling, m, n) * plan.slices, tiling.rows, tiling.cols, plan.slices,
                 plan.slices == 1 ? "" : "s");
        poisonDevice(d_c, bytesC);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchPlan(plan, d_a, d_b, d_c, d_partial, m, n, k);
        CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
        checkProduct(label, &product, h_c);
        printFlops(label, &timer, productFlops(m, n, k));
    }

    CHECK(cudaFree(d_partial));
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    return reportVerified();
}
