// Tensor cores, steps 2 to 4: mma.sync and ldmatrix on bfloat16, then a swizzle that ends the bank
// conflicts, then a pipeline that hides the waits.
// Build: nvcc -arch=sm_80 23_tensor_cores/matmul_mma.cu -o matmul_mma
#include "stage.h"
#include "warp_mma.h"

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

enum { OWN = 64 }; // A warp owns OWN x OWN elements of C: 128 sums in each lane.

typedef float Sums[OWN / 16][OWN / 8][4];

typedef struct {
    unsigned a[OWN / 16][4], b[OWN / 16][4];
} Operands;

// Where this warp's elements begin in the block's tile.
__device__ __forceinline__ Corner ownCorner(void) {
    int warp = threadIdx.x / 32;
    Corner own = {warp / (COLS / OWN) * OWN, warp % (COLS / OWN) * OWN};
    return own;
}

// Reads what the warp needs for 16 steps along k, from column `col` of the stage on.
__device__ __forceinline__ Operands readOperands(Stage *stage, int col, bool swizzled) {
    Operands operands;
#pragma unroll
    for (int j = 0; j < OWN / 16; j++) {
        loadLeft(operands.a[j], tileOf(stage->a, ROWS, swizzled), ownCorner().top + 16 * j, col);
        loadRight(operands.b[j], tileOf(stage->b, COLS, swizzled), ownCorner().left + 16 * j, col);
    }
    return operands;
}

// Chapter 14's outer product, with small matrices in place of numbers.
__device__ __forceinline__ void addProducts(Sums sums, const Operands *operands) {
#pragma unroll
    for (int s = 0; s < OWN / 8; s++)
#pragma unroll
        for (int i = 0; i < OWN / 16; i++) {
            int r = s % 2 ? OWN / 16 - 1 - i : i; // Back and forth: one factor always stays.
            mma(sums[r][s], operands->a[r], &operands->b[s / 2][s % 2 * 2]);
        }
}

// The results leave through shared memory, which no warp may still be reading.
__device__ __forceinline__ void storeSums(Matmul p, Corner at, Sums sums, bf16 *shared) {
    Tile tile = {shared + threadIdx.x / 32 * OWN * OWN, OWN, OWN, true};
#pragma unroll
    for (int r = 0; r < OWN / 16; r++)
#pragma unroll
        for (int s = 0; s < OWN / 8; s++)
            putSums(tile, 16 * r, s, sums[r][s]);
    int top = at.top + ownCorner().top, left = at.left + ownCorner().left;
    storeTile(tile, p.c + (size_t)top * p.n + left, p.n, p.m - top, p.n - left);
}

// Steps 2 and 3: copy a stage, wait for it, and multiply.
__global__ void __launch_bounds__(MULTIPLYING) matmulMma(Matmul p, bool swizzled) {
    extern __shared__ __align__(128) Stage stages[];
    Corner at = cornerOf(p, blockIdx.x, ROWS);
    Sums sums = {};
    for (int start = 0; start < p.k; start += DEPTH) {
        fetchStage(stages, p, at, start, swizzled);
        __pipeline_wait_prior(0);
        __syncthreads();
#pragma unroll
        for (int col = 0; col < DEPTH; col += 16) {
            Operands operands = readOperands(stages, col, swizzled);
            addProducts(sums, &operands);
        }
        __syncthreads();
    }
    storeSums(p, at, sums, (bf16 *)stages);
}

// Step 4: later stages arrive, and the next operands are read, while these are multiplied.
template <int COUNT> __global__ void __launch_bounds__(MULTIPLYING, 1) matmulPipelined(Matmul p) {
    extern __shared__ __align__(128) Stage stages[];
    Corner at = cornerOf(p, blockIdx.x, ROWS);
    for (int ahead = 0; ahead < COUNT - 1; ahead++)
        fetchStage(&stages[ahead], p, at, ahead * DEPTH, true);
    __pipeline_wait_prior(COUNT - 2);
    __syncthreads();

    // Copies and reads both need shared memory. With a stage to spare, the copies go in parts.
    const int slices = DEPTH / 16, parts = COUNT > 2 ? slices : 1;
    Sums sums = {};
    int reading = 0, filling = COUNT - 1;
    Operands next = readOperands(&stages[reading], 0, true);
    for (int start = 0; start < p.k; start += DEPTH)
#pragma unroll
        for (int slice = 0; slice < slices; slice++) {
            Operands now = next;
            if (slice == slices - 1) { // The next operands are in the next stage.
                __pipeline_wait_prior(COUNT - 2);
                __syncthreads(); // It is complete, and nobody still reads this one.
                filling = reading;
                reading = reading + 1 == COUNT ? 0 : reading + 1;
            }
            next = readOperands(&stages[reading], (slice + 1) % slices * 16, true);
            for (int part = 0; part < parts; part++)
                if (min(part, slices - 2) == slice) // All begin before the last slice's wait.
                    fetchStage(&stages[filling], p, at, start + (COUNT - 1) * DEPTH, true, part,
                               parts);
            addProducts(sums, &now);
        }
    __pipeline_wait_prior(0); // The last stages were only zeros, and nobody used them.
    __syncthreads();
    storeSums(p, at, sums, (bf16 *)stages);
}

enum { PLAIN, SWIZZLED, TWO_STAGES, ALL_STAGES, STEPS };
static const char *const stepNames[STEPS] = {"mma.sync", "swizzled", "two stages", "pipelined"};

static void launchMma(int step, Matmul p) {
    int room = deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / (int)sizeof(Stage);
    int count = step != ALL_STAGES ? 2 : room >= 4 ? 4 : room >= 3 ? 3 : 2;
    size_t bytes = count * sizeof(Stage); // The results alone need more than one stage.
    if (step == PLAIN || step == SWIZZLED) {
        CHECK(cudaFuncSetAttribute(matmulMma, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
        matmulMma<<<countTiles(p, ROWS), MULTIPLYING, bytes>>>(p, step == SWIZZLED);
    } else {
        void (*kernels[])(Matmul) = {matmulPipelined<2>, matmulPipelined<3>, matmulPipelined<4>};
        void (*kernel)(Matmul) = kernels[count - 2];
        CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
        kernel<<<countTiles(p, ROWS), MULTIPLYING, bytes>>>(p);
    }
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Multiplies matrices of bfloat16 with mma.sync.",
                     "--m 4096|128 --n 4096|256 --k 4096|128 --seed 1 --repeat 11 --json");
    size_t m = opt.m, n = opt.n, k = opt.k;
    requireWholeChunks(m, n, k);
    useDevice(opt.device);
    requireKernelFor((const void *)matmulMma, 8, 0, "bfloat16 tensor cores and cp.async");
    size_t bytesIn = (m + n) * k * sizeof(bf16), bytesC = m * n * sizeof(bf16);
    requireMemory(bytesIn + bytesC + m * n * sizeof(Expected), bytesIn + bytesC);

    bf16 *h_in = (bf16 *)hostMalloc(bytesIn), *h_c = (bf16 *)hostMalloc(bytesC), *d_in, *d_c;
    Expected *expected = fillFactors(h_in, h_in + m * k, m, n, k, opt.seed, dotOnHost);
    CHECK(cudaMalloc(&d_in, bytesIn)); // A, and then B
    CHECK(cudaMalloc(&d_c, bytesC));
    CHECK(cudaMemcpy(d_in, h_in, bytesIn, cudaMemcpyHostToDevice));
    Matmul p = {d_in, d_in + m * k, d_c, (int)m, (int)n, (int)k};

    double worst = 0;
    for (int step = 0; step < STEPS; step++) {
        poisonDevice(d_c, bytesC);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchMma(step, p);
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
