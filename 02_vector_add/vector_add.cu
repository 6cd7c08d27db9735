// first_add.cu again, with what later programs have too: options, any size, and a stricter check.
// Build: nvcc 02_vector_add/vector_add.cu -o vector_add
#include "../common/common.h"

static void addOnHost(const float *a, const float *b, float *sum, size_t n) {
    for (size_t i = 0; i < n; i++)
        sum[i] = a[i] + b[i];
}

// The loop is gone: there is one thread for each value of i.
__global__ void add(const float *a, const float *b, float *c, size_t n) {
    // Widen first: the built-in variables have 32 bits, so their product could wrap around.
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) // The grid is rounded up to whole blocks, so the last block has spare threads.
        c[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Adds two vectors.", "--n 50000 --block 256 --seed 1");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(float);
    requireMemory(4 * bytes, 3 * bytes);
    unsigned threads = opt.block.x;
    unsigned blocks = requireGrid((n + threads - 1) / threads); // n / threads, rounded up
    printf("%zu elements: %u blocks of %u threads, %lld of them spare\n", n, blocks, threads,
           (long long)blocks * threads - (long long)n);

    // 1. Allocate. h_ marks a pointer to host memory, d_ a pointer to device memory.
    float *h_a = (float *)hostMalloc(bytes), *h_b = (float *)hostMalloc(bytes);
    float *h_c = (float *)hostMalloc(bytes), *h_expected = (float *)hostMalloc(bytes);
    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    fillFloats(h_a, n, opt.seed);
    fillFloats(h_b, n, opt.seed); // Each call gives different values.
    poisonDevice(d_c, bytes);     // Fills it with NaN, so an element that no thread writes shows.

    // 2. Copy the input to the device. The order is that of memcpy: to, from, bytes.
    CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytes, cudaMemcpyHostToDevice));

    // 3. Launch.
    add<<<blocks, threads>>>(d_a, d_b, d_c, n);
    CHECK(cudaGetLastError());

    // 4. Copy the result back. The copy waits for the kernel, so no synchronize is needed.
    CHECK(cudaMemcpy(h_c, d_c, bytes, cudaMemcpyDeviceToHost));

    // 5. Check.
    addOnHost(h_a, h_b, h_expected, n);
    checkResult(h_expected, h_c, n);

    // 6. Free.
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    free(h_expected);
    return reportVerified();
}
