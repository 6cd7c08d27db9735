// c = a + b on the GPU, in the six steps of nearly every CUDA program. It is all here: the only
// helper is CHECK, which stops the program with a message if a CUDA call fails.
// Build: nvcc 02_vector_add/first_add.cu -o first_add
#include <stdio.h>

#include "../common/check_call.h"

enum { N = 1000, THREADS = 256 };

// There is no loop: there is one thread for each value of i.
__global__ void add(const float *a, const float *b, float *c, size_t n) {
    // Widen first: the built-in variables have 32 bits, so their product could wrap around.
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) // The grid is rounded up to whole blocks, so the last block has spare threads.
        c[i] = a[i] + b[i];
}

int main(void) {
    float h_a[N], h_b[N], h_c[N]; // h_ marks host memory, and d_ marks device memory.
    for (int i = 0; i < N; i++) {
        h_a[i] = (float)i;
        h_b[i] = (float)(10 * i + 1);
    }

    // 1. Allocate.
    size_t bytes = N * sizeof(float);
    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));

    // 2. Copy the input to the device. The order is that of memcpy: to, from, bytes.
    CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytes, cudaMemcpyHostToDevice));

    // 3. Launch.
    unsigned blocks = (N + THREADS - 1) / THREADS; // N / THREADS, rounded up
    add<<<blocks, THREADS>>>(d_a, d_b, d_c, N);
    CHECK(cudaGetLastError());

    // 4. Copy the result back. The copy waits for the kernel, so no synchronize is needed.
    CHECK(cudaMemcpy(h_c, d_c, bytes, cudaMemcpyDeviceToHost));

    // 5. Check.
    int wrong = 0;
    for (int i = 0; i < N; i++)
        if (h_c[i] != h_a[i] + h_b[i])
            wrong++;
    printf("%g + %g = %g, and %d of %d sums are wrong.\n", h_a[N - 1], h_b[N - 1], h_c[N - 1],
           wrong, N);

    // 6. Free.
    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return wrong == 0 ? 0 : 1;
}
