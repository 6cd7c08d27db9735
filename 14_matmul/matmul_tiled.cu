// Matrix multiply, step 3: a block copies a tile of A and a tile of B to shared memory, where each
// float that it fetched serves 32 threads.
// Build: nvcc 14_matmul/matmul_tiled.cu -o matmul_tiled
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

enum { TILE = 32 };

// A block of TILE x TILE threads computes a tile of C, one element a thread.
__global__ void __launch_bounds__(TILE *TILE)
    matmulTiled(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];

    // Tiles are numbered along blockIdx.x alone, because blockIdx.y ends at 65,535.
    size_t tilesAcross = (n + TILE - 1) / TILE;
    unsigned x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.x / tilesAcross * TILE + y;
    size_t col = blockIdx.x % tilesAcross * TILE + x;

    // A thread outside C must not return early: it still has floats to fetch for the others.
    float sum = 0;
    for (size_t start = 0; start < k; start += TILE) {
        // Where a tile hangs over the edge of its matrix it gets zeros, which add nothing.
        tileA[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
        tileB[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : 0;
        __syncthreads(); // Nobody reads the tiles until they are complete.

        for (int i = 0; i < TILE; i++)
            sum += tileA[y][i] * tileB[i][x];
        __syncthreads(); // Nobody overwrites them while others still read.
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

static void launchTiled(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    size_t tiles = ((m + TILE - 1) / TILE) * ((n + TILE - 1) / TILE);
    matmulTiled<<<requireGrid(tiles), dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices through tiles in shared memory.",
                               "--m 4096|128 --n 4096|128 --k 4096|32 --seed 1 --repeat 11 --json");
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

    poisonDevice(d_c, bytesC);
    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchTiled(d_a, d_b, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    double error = checkProduct("tiled", &product, h_c);
    printFlops("tiled", &timer, productFlops(m, n, k));
    printLargestError(error);

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    return reportVerified();
}
