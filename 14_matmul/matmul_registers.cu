// Matrix multiply, step 4: each thread keeps 8 x 8 results in registers. It reads 8 + 8 floats from
// shared memory for 64 multiply-adds, where the tiled kernel read 2 for 1.
// Build: nvcc 14_matmul/matmul_registers.cu -o matmul_registers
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

enum {
    SIDE = 16,         // A block is SIDE x SIDE threads,
    OWN = 8,           // each of which owns OWN x OWN results,
    SPAN = SIDE * OWN, // so together they compute SPAN x SPAN elements of C.
};

// The second bound asks for few enough registers that two blocks fit on an SM.
__global__ void __launch_bounds__(SIDE *SIDE, 2)
    matmulRegisters(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    __shared__ float tileA[SPAN][SIDE], tileB[SIDE][SPAN];

    // A thread's rows and columns lie SIDE apart, so that neighbouring threads still touch
    // neighbouring floats: loads and stores coalesce, and the inner loop has no bank conflicts.
    size_t tilesAcross = (n + SPAN - 1) / SPAN;
    unsigned x = threadIdx.x, y = threadIdx.y;
    size_t firstRow = blockIdx.x / tilesAcross * SPAN + y;
    size_t firstCol = blockIdx.x % tilesAcross * SPAN + x;

    // An array stays in registers only if every index is a constant, so its loops are unrolled.
    float sums[OWN][OWN] = {};
    for (size_t start = 0; start < k; start += SIDE) {
#pragma unroll
        for (int j = 0; j < SPAN; j += SIDE) {
            size_t row = firstRow + j, col = firstCol + j;
            tileA[y + j][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
            tileB[y][x + j] = start + y < k && col < n ? b[(start + y) * n + col] : 0;
        }
        __syncthreads();

        for (int i = 0; i < SIDE; i++) {
            float fromA[OWN], fromB[OWN];
#pragma unroll
            for (int j = 0; j < OWN; j++) {
                fromA[j] = tileA[y + j * SIDE][i];
                fromB[j] = tileB[i][x + j * SIDE];
            }
#pragma unroll
            for (int r = 0; r < OWN; r++)
#pragma unroll
                for (int s = 0; s < OWN; s++)
                    sums[r][s] += fromA[r] * fromB[s];
        }
        __syncthreads();
    }

#pragma unroll
    for (int r = 0; r < OWN; r++)
#pragma unroll
        for (int s = 0; s < OWN; s++) {
            size_t row = firstRow + r * SIDE, col = firstCol + s * SIDE;
            if (row < m && col < n)
                c[row * n + col] = sums[r][s];
        }
}

static void launchRegisters(const float *a, const float *b, float *c, size_t m, size_t n,
                            size_t k) {
    size_t tiles = ((m + SPAN - 1) / SPAN) * ((n + SPAN - 1) / SPAN);
    matmulRegisters<<<requireGrid(tiles), dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices with 8 x 8 results in each thread.",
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
        launchRegisters(d_a, d_b, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    double error = checkProduct("register-tiled", &product, h_c);
    printFlops("register-tiled", &timer, productFlops(m, n, k));
    printLargestError(error);

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    return reportVerified();
}
