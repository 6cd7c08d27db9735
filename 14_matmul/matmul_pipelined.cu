// Matrix multiply, step 5: never wait for a load. The loop is in pipeline.h, because step 6 runs it
// too, and this file gives it tiles that suit large matrices.
// Build: nvcc -arch=native 14_matmul/matmul_pipelined.cu -o matmul_pipelined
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

// 128 x 256 results a block, 16 x 8 of them a thread, and 8 steps along k in each stage.
#define TILING (Tiling{128, 256, 16, 8, 8, false})

// Two kernels from one body: in each, `width` is a constant.
__global__ void __launch_bounds__(256, 1)
    matmulAligned(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    multiplyTile(TILING, a, b, c, m, n, k, k, 4);
}

__global__ void __launch_bounds__(256, 1)
    matmulUnaligned(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    multiplyTile(TILING, a, b, c, m, n, k, k, 1);
}

static void launchPipelined(const float *a, const float *b, float *c, size_t m, size_t n,
                            size_t k) {
    unsigned tiles = requireGrid(tilesOf(TILING, m, n));
    if (rowsAreAligned(b, c, n))
        matmulAligned<<<tiles, threadsOf(TILING), sharedBytesOf(TILING)>>>(a, b, c, m, n, k);
    else
        matmulUnaligned<<<tiles, threadsOf(TILING), sharedBytesOf(TILING)>>>(a, b, c, m, n, k);
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Multiplies matrices while the next tiles are on their way.",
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
        launchPipelined(d_a, d_b, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    double error = checkProduct("pipelined", &product, h_c);
    printFlops("pipelined", &timer, productFlops(m, n, k));
    printLargestError(error);

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    return reportVerified();
}
