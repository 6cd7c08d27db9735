// Tensor cores, step 1: WMMA, the C++ interface in which a warp multiplies 16 x 16 matrices.
// The factors are half and the result is float, which works on every GPU from the V100 and T4 on.
// Build: nvcc 23_tensor_cores/matmul_wmma.cu -o matmul_wmma
#include <mma.h>

#include "factors.h"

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

enum {
    SIDE = 16,         // of a fragment
    OWN = 2,           // A warp owns OWN x OWN fragments of C,
    TILE = 64,         // and a block TILE x TILE elements.
    DEEP = 32,         // One round advances this far along k.
    PADDED = DEEP + 8, // Rows start in different banks, and still at multiples of 16 bytes.
    WARPS_ACROSS = TILE / (OWN * SIDE),
    THREADS = 32 * WARPS_ACROSS * WARPS_ACROSS,
};

// WMMA has no bounds guard. So tiles pass through shared memory, with zeros beyond the edges.
__device__ void fetchTile(half tile[][PADDED], const half *matrix, size_t rows, size_t k,
                          size_t top, size_t start) {
    for (unsigned i = threadIdx.x; i < TILE * DEEP; i += THREADS) {
        size_t row = top + i / DEEP, col = start + i % DEEP;
        tile[i / DEEP][i % DEEP] = row < rows && col < k ? matrix[row * k + col] : __float2half(0);
    }
}

__global__ void __launch_bounds__(THREADS)
    matmulWmma(const half *a, const half *b, float *c, size_t m, size_t n, size_t k) {
#if __CUDA_ARCH__ >= 700
    using namespace nvcuda::wmma;
    __shared__ __align__(32) half tileA[TILE][PADDED], tileB[TILE][PADDED];
    __shared__ __align__(32) float tileC[TILE][TILE];
    size_t tilesAcross = (n + TILE - 1) / TILE;
    size_t top = blockIdx.x / tilesAcross * TILE, left = blockIdx.x % tilesAcross * TILE;
    unsigned warp = threadIdx.x / 32;
    unsigned y = warp / WARPS_ACROSS * OWN * SIDE, x = warp % WARPS_ACROSS * OWN * SIDE;

    fragment<matrix_a, SIDE, SIDE, SIDE, half, row_major> fromA[OWN];
    fragment<matrix_b, SIDE, SIDE, SIDE, half, col_major> fromB[OWN]; // B's rows are its columns.
    fragment<accumulator, SIDE, SIDE, SIDE, float> sums[OWN][OWN];
    for (int r = 0; r < OWN; r++)
        for (int s = 0; s < OWN; s++)
            fill_fragment(sums[r][s], 0.0f);

    for (size_t start = 0; start < k; start += DEEP) {
        fetchTile(tileA, a, m, k, top, start);
        fetchTile(tileB, b, n, k, left, start);
        __syncthreads();
        for (int i = 0; i < DEEP; i += SIDE) {
            for (int j = 0; j < OWN; j++) {
                load_matrix_sync(fromA[j], &tileA[y + j * SIDE][i], PADDED);
                load_matrix_sync(fromB[j], &tileB[x + j * SIDE][i], PADDED);
            }
            for (int r = 0; r < OWN; r++)
                for (int s = 0; s < OWN; s++)
                    mma_sync(sums[r][s], fromA[r], fromB[s], sums[r][s]);
        }
        __syncthreads();
    }

    for (int r = 0; r < OWN; r++)
        for (int s = 0; s < OWN; s++)
            store_matrix_sync(&tileC[y + r * SIDE][x + s * SIDE], sums[r][s], TILE, mem_row_major);
    __syncthreads();
    for (unsigned i = threadIdx.x; i < TILE * TILE; i += THREADS)
        if (top + i / TILE < m && left + i % TILE < n)
            c[(top + i / TILE) * n + left + i % TILE] = tileC[i / TILE][i % TILE];
#endif
}

static void launchWmma(const half *a, const half *b, float *c, size_t m, size_t n, size_t k) {
    size_t tiles = ((m + TILE - 1) / TILE) * ((n + TILE - 1) / TILE);
    matmulWmma<<<requireGrid(tiles), THREADS>>>(a, b, c, m, n, k);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices of half with WMMA.",
                               "--m 4096|128 --n 4096|128 --k 4096|64 --seed 1 --repeat 11 --json");
    useDevice(opt.device);
    requireKernelFor((const void *)matmulWmma, 7, 0, "tensor cores");
    size_t m = opt.m, n = opt.n, k = opt.k;
    size_t bytesIn = (m + n) * k * sizeof(half), bytesC = m * n * sizeof(float);
    requireMemory(2 * bytesIn + bytesC + m * n * sizeof(Expected), bytesIn + bytesC);

    bf16 *factors = (bf16 *)hostMalloc(bytesIn); // A, and then B
    half *h_in = (half *)hostMalloc(bytesIn), *d_in;
    float *h_c = (float *)hostMalloc(bytesC), *d_c;
    Expected *expected = fillFactors(factors, factors + m * k, m, n, k, opt.seed, dotOnHost);
    for (size_t i = 0; i < (m + n) * k; i++)
        h_in[i] = __float2half(__bfloat162float(factors[i]));
    CHECK(cudaMalloc(&d_in, bytesIn));
    CHECK(cudaMalloc(&d_c, bytesC));
    CHECK(cudaMemcpy(d_in, h_in, bytesIn, cudaMemcpyHostToDevice));

    poisonDevice(d_c, bytesC);
    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchWmma(d_in, d_in + m * k, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    double worst = checkExpected("WMMA", expected, FP32, h_c, m * n);
    printFlops("WMMA", &timer, productFlops(m, n, k));
    printToleranceUsed(worst);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_c));
    free(factors);
    free(h_in);
    free(h_c);
    free(expected);
    return reportVerified();
}
