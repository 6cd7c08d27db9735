// Write the loop around one tensor-core instruction, with no ldmatrix and no shared memory.
//
// multiply() sets C (m x n) to A (m x k) times the transpose of B (n x k), all in device memory,
// row by row. A and B are half, two to a word. 16 divides m, and 8 divides n and k.

// sums (16 x 8) += A (16 x 8) times the transpose of B (8 x 8). Lane l passes pair l % 4 of row
// l / 4 of each, and for A and the sums also that of row l / 4 + 8.
__device__ void mma(float sums[4], unsigned upperA, unsigned lowerA, unsigned ofB) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(upperA), "r"(lowerA), "r"(ofB));
}

// One warp computes the 16 x 8 elements from row `top` and column `left` on.
__global__ void multiplyKernel(const unsigned *a, const unsigned *b, float *c, int n, int k) {
    unsigned top = blockIdx.y * 16, left = blockIdx.x * 8, words = k / 2;
    float sums[4] = {};
    // BEGIN ANSWER
    unsigned row = threadIdx.x / 4, pair = threadIdx.x % 4;
    for (unsigned word = pair; word < words; word += 4)
        mma(sums, a[(top + row) * words + word], a[(top + row + 8) * words + word],
            b[(left + row) * words + word]);
    for (int e = 0; e < 4; e++)
        c[(top + row + e / 2 * 8) * n + left + 2 * pair + e % 2] = sums[e];
    // END ANSWER
}

void multiply(const unsigned *a, const unsigned *b, float *c, int m, int n, int k) {
    multiplyKernel<<<dim3(n / 8, m / 16), 32>>>(a, b, c, n, k);
}
