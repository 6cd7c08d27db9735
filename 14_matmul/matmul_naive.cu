// Matrix multiply, steps 1 and 2: one thread for each element of C = A x B. The two kernels differ
// only in which thread takes which element, and that decides how many sectors a warp must fetch.
// Build: nvcc 14_matmul/matmul_naive.cu -o matmul_naive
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

// Row `row` of A (m x k) times column `col` of B (k x n): two loads for every multiply-add.
__device__ float rowTimesColumn(const float *a, const float *b, size_t row, size_t col, size_t n,
                                size_t k) {
    float sum = 0;
    for (size_t i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    return sum;
}

// Neighbouring threads go down a column of C, so a warp reads from 32 different rows of A at once.
__global__ void matmulNaive(const float *a, const float *b, float *c, size_t m, size_t n,
                            size_t k) {
    size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t row = thread % m, col = thread / m;
    if (col < n)
        c[row * n + col] = rowTimesColumn(a, b, row, col, n, k);
}

// Neighbouring threads go along a row: a warp reads one float of A, and 32 adjacent floats of B.
__global__ void matmulCoalesced(const float *a, const float *b, float *c, size_t m, size_t n,
                                size_t k) {
    size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t row = thread / n, col = thread % n;
    if (row < m)
        c[row * n + col] = rowTimesColumn(a, b, row, col, n, k);
}

static void launchNaive(const float *a, const float *b, float *c, size_t m, size_t n, size_t k) {
    matmulNaive<<<requireGrid((m * n + 255) / 256), 256>>>(a, b, c, m, n, k);
}

static void launchCoalesced(const float *a, const float *b, float *c, size_t m, size_t n,
                            size_t k) {
    matmulCoalesced<<<requireGrid((m * n + 255) / 256), 256>>>(a, b, c, m, n, k);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices with one thread for each result.",
                               "--m 4096|128 --n 4096|128 --k 4096|32 --seed 1 --repeat 3 --json");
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
        launchNaive(d_a, d_b, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    checkProduct("naive", &product, h_c);
    printFlops("naive", &timer, productFlops(m, n, k));

    poisonDevice(d_c, bytesC);
    timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchCoalesced(d_a, d_b, d_c, m, n, k);
    CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
    double error = checkProduct("coalesced", &product, h_c);
    printFlops("coalesced", &timer, productFlops(m, n, k));
    printLargestError(error);

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    return reportVerified();
}
