// Tensor cores on Hopper, steps 5 and 6: wgmma reads its factors straight from shared memory, and
// then TMA puts them there.
// Build: nvcc -gencode=arch=compute_90a,code=sm_90a 23_tensor_cores/matmul_wgmma.cu -o matmul_wgmma
#include "hopper.h"

// The host reference: one element of C = A x B^T in double precision, and how far off it may be.
static Expected dotOnHost(const bf16 *rowOfA, const bf16 *rowOfB, size_t k) {
    Expected sum = {0, 0};
    for (size_t i = 0; i < k; i++) {
        double term = (double)__bfloat162float(rowOfA[i]) * __bfloat162float(rowOfB[i]);
        sum.value += term;
        sum.slack += sumError(k) * fabs(term);
    }
    return sum;
}

typedef struct {
    Stage stages[2];
    uint64_t full[2]; // an mbarrier for each
} Shared;

#if BUILT_FOR_HOPPER
// The results leave through the stages, as in step 4.
__device__ __forceinline__ void storeSums(Matmul p, Corner at, Sums sums, bf16 *results) {
    __syncthreads();
    int warp = threadIdx.x / 32, top = at.top + warp * WARP_ROWS;
#pragma unroll
    for (int col = 0; col < COLS; col += DEPTH) {
        Tile box = tileOf(results + (warp * COLS + col) * WARP_ROWS, WARP_ROWS, true);
#pragma unroll
        for (int chunk = 0; chunk < DEPTH / CHUNK; chunk++)
            putSums(box, 0, chunk, sums[col / CHUNK + chunk]);
        storeTile(box, p.c + (size_t)top * p.n + at.left + col, p.n, p.m - top,
                  p.n - at.left - col);
    }
}
#endif

// Step 5. The copies are step 3's, whose swizzle is the one that wgmma knows.
__global__ void __launch_bounds__(MULTIPLYING) matmulWgmma(Matmul p) {
#if BUILT_FOR_HOPPER
    extern __shared__ __align__(1024) Shared shared[];
    Corner at = cornerOf(p, blockIdx.x, ROWS);
    Sums sums = {};
    fetchStage(&shared->stages[0], p, at, 0, true);
    for (int turn = 0; turn * DEPTH < p.k; turn++) {
        __pipeline_wait_prior(0);
        publishWrites();
        __syncthreads(); // This stage is complete, and nobody still reads the other.
        fetchStage(&shared->stages[(turn + 1) % 2], p, at, (turn + 1) * DEPTH, true);
        startMultiplying(sums, &shared->stages[turn % 2]);
        waitForSums(sums);
    }
    __pipeline_wait_prior(0); // The last stage was only zeros, and nobody used it.
    storeSums(p, at, sums, (bf16 *)shared->stages);
#endif
}

// Step 6. One thread asks for three boxes, in place of 12 copies by each of 256 threads. TMA reads
// the maps itself, so they must stay among the launch's parameters: __grid_constant__ says so.
__global__ void __launch_bounds__(MULTIPLYING)
    matmulTma(Matmul p, const __grid_constant__ Maps maps) {
#if BUILT_FOR_HOPPER
    extern __shared__ __align__(1024) Shared shared[];
    Corner at = cornerOf(p, blockIdx.x, ROWS);
    Sums sums = {};
    if (threadIdx.x == 0)
        startMbarriers(shared->full, 2, 1);
    for (int turn = -1; turn * DEPTH < p.k; turn++) {
        __syncthreads(); // Nobody still reads the stage that is filled next.
        int start = (turn + 1) * DEPTH;
        if (threadIdx.x == 0 && start < p.k) {
            Stage *stage = &shared->stages[(turn + 1) % 2];
            Mbarrier *full = &shared->full[(turn + 1) % 2];
            arriveExpecting(full, sizeof(Stage));
            loadBox(stage->a, &maps.a, at.top, start, full);
            for (int row = 0; row < COLS; row += BOX_ROWS)
                loadBox(stage->b + row * DEPTH, &maps.b, at.left + row, start, full);
        }
        if (turn >= 0) {
            waitForPhase(&shared->full[turn % 2], turn / 2);
            startMultiplying(sums, &shared->stages[turn % 2]);
            waitForSums(sums);
        }
    }
    storeSums(p, at, sums, (bf16 *)shared->stages);
#endif
}

enum { WGMMA, TMA, STEPS };
static const char *const stepNames[STEPS] = {"wgmma", "TMA"};

static void launchWgmma(int step, Matmul p, const Maps *maps) {
    const void *kernel = step == WGMMA ? (const void *)matmulWgmma : (const void *)matmulTma;
    CHECK(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
    if (step == WGMMA)
        matmulWgmma<<<countTiles(p, ROWS), MULTIPLYING, sizeof(Shared)>>>(p);
    else
        matmulTma<<<countTiles(p, ROWS), MULTIPLYING, sizeof(Shared)>>>(p, *maps);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices of bfloat16 with wgmma and TMA.",
                               "--m 4096 --n 4096 --k 4096 --seed 1 --repeat 11 --json");
    size_t m = opt.m, n = opt.n, k = opt.k;
    requireWholeChunks(m, n, k);
    useDevice(opt.device);
    requireHopper();
    size_t bytesIn = (m + n) * k * sizeof(bf16), bytesC = m * n * sizeof(bf16);
    requireMemory(bytesIn + bytesC + m * n * sizeof(Expected), bytesIn + bytesC);

    bf16 *h_in = (bf16 *)hostMalloc(bytesIn), *h_c = (bf16 *)hostMalloc(bytesC), *d_in, *d_c;
    Expected *expected = fillFactors(h_in, h_in + m * k, m, n, k, opt.seed, dotOnHost);
    CHECK(cudaMalloc(&d_in, bytesIn)); // A, and then B
    CHECK(cudaMalloc(&d_c, bytesC));
    CHECK(cudaMemcpy(d_in, h_in, bytesIn, cudaMemcpyHostToDevice));
    Matmul p = {d_in, d_in + m * k, d_c, (int)m, (int)n, (int)k};
    Maps maps = mapMatrices(p);

    double worst = 0;
    for (int step = 0; step < STEPS; step++) {
        poisonDevice(d_c, bytesC);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchWgmma(step, p, &maps);
        CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
        worst = fmax(worst, checkExpected(stepNames[step], expected, BF16, h_c, m * n));
        printFlops(stepNames[step], &timer, productFlops(m, n, k));
    }
    printToleranceUsed(worst);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_c));
    free(h_in);
    free(h_c);
    free(expected);
    return reportVerified();
}
