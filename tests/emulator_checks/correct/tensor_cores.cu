// Whole kernels for the tensor cores, as tutorials write them. cases.h explains the form.
// Build: nvcc -arch=sm_80 tensor_cores.cu
#include "../cases.h"

#include <mma.h>

using namespace nvcuda;

enum { N = 128, TILE = 32 };

// C = A x B, with A by rows and B by columns. A block of 2 x 2 warps makes a tile of C.
__global__ void byFragments(const half *a, const half *b, float *c) {
    __shared__ __align__(32) float staged[4][16 * 16];
    size_t warp = threadIdx.x / 32;
    size_t row = (size_t)blockIdx.y * TILE + warp / 2 * 16,
           column = (size_t)blockIdx.x * TILE + warp % 2 * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int k = 0; k < N; k += 16) {
        wmma::load_matrix_sync(left, a + row * N + k, N);
        wmma::load_matrix_sync(right, b + column * N + k, N);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(staged[warp], sums, 16, wmma::mem_row_major);
    for (unsigned i = threadIdx.x % 32; i < 16 * 16; i += 32)
        c[(row + i / 16) * N + column + i % 16] = staged[warp][i];
}

// The address of 8 halves in a tile whose rows are swizzled.
__device__ unsigned chunkAt(const half *tile, unsigned row, unsigned chunk) {
    return (unsigned)__cvta_generic_to_shared(tile) + (row * 4 + (chunk ^ (row / 2 % 4))) * 16;
}

__device__ void fetchTile(half *tile, const half *from) {
    unsigned row = threadIdx.x / 4, chunk = threadIdx.x % 4;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(chunkAt(tile, row, chunk)),
                 "l"(from + (size_t)row * N + (size_t)chunk * 8));
}

__global__ void pipelined(const half *a, const half *b, float *c) {
    __shared__ __align__(128) half tiles[2][2][TILE * TILE];
    unsigned lane = threadIdx.x % 32, row = threadIdx.x / 64 * 16,
             column = threadIdx.x / 32 % 2 * 16;
    float sums[2][4] = {};
    for (int step = 0; step <= N / TILE; step++) {
        if (step < N / TILE) {
            fetchTile(tiles[step % 2][0], a + ((size_t)blockIdx.y * N + step) * TILE);
            fetchTile(tiles[step % 2][1], b + ((size_t)blockIdx.x * N + step) * TILE);
        }
        asm volatile("cp.async.commit_group; cp.async.wait_group 1;" ::: "memory");
        __syncthreads();
        for (unsigned chunk = 0; step > 0 && chunk < 4; chunk += 2) {
            unsigned x[4], y[4];
            asm volatile(
                "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%8];"
                "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%4, %5, %6, %7}, [%9];"
                : "=&r"(x[0]), "=&r"(x[1]), "=&r"(x[2]), "=&r"(x[3]), "=r"(y[0]), "=r"(y[1]),
                  "=r"(y[2]), "=r"(y[3])
                : "r"(chunkAt(tiles[1 - step % 2][0], row + lane % 16, chunk + lane / 16)),
                  "r"(chunkAt(tiles[1 - step % 2][1], column + lane % 16, chunk + lane / 16)));
            for (int i = 0; i < 2; i++)
                asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
                    " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                    : "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
                    : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[i]), "r"(y[i + 2]));
        }
        __syncthreads();
    }
    c += ((size_t)blockIdx.y * TILE + row + lane / 4) * N +
         (blockIdx.x * TILE + column + lane % 4 * 2);
    for (int i = 0; i < 8; i++)
        c[i / 2 % 2 * 8 * N + i / 4 * 8 + i % 2] = sums[i / 4][i % 4];
}

static int factorAt(int i) {
    return i * 7 % 11 - i % 13 / 2;
}

static void checkProduct(void (*kernel)(const half *, const half *, float *)) {
    enum { COUNT = N * N };
    static half factors[2 * COUNT];
    static float product[COUNT];
    for (int i = 0; i < 2 * COUNT; i++)
        factors[i] = __int2half_rn(factorAt(i));
    half *d_factors = blank<half>(2UL * COUNT);
    float *d_product = blank<float>(COUNT);
    REQUIRE(cudaMemcpy(d_factors, factors, sizeof factors, cudaMemcpyHostToDevice) == cudaSuccess);
    kernel<<<dim3(N / TILE, N / TILE), 128>>>(d_factors, d_factors + COUNT, d_product);
    REQUIRE(cudaMemcpy(product, d_product, sizeof product, cudaMemcpyDeviceToHost) == cudaSuccess);
    for (int i = 0; i < COUNT; i++) {
        int sum = 0;
        for (int k = 0; k < N; k++)
            sum += factorAt(i / N * N + k) * factorAt(COUNT + i % N * N + k);
        REQUIRE(product[i] == (float)sum);
    }
}

CASE(wmmaProduct) {
    checkProduct(byFragments);
}

CASE(pipelinedProduct) {
    checkProduct(pipelined);
}

// Every byte of -3 is the one that marks a fragment as unset.
__global__ void squareBytes(int *c) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, signed char, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, signed char, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, int> sums{};
    wmma::fill_fragment(left, -3);
    wmma::fill_fragment(right, -3);
    wmma::mma_sync(sums, left, right, sums);
    wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major);
}

CASE(anyBytesAreFactors) {
    int *c = blank<int>(256);
    squareBytes<<<1, 32>>>(c);
    REQUIRE(fetch(c + 255) == 16 * 9);
}

__global__ void transpose(unsigned *pairs) {
    unsigned mine = 2 * threadIdx.x | (2 * threadIdx.x + 1) << 16;
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(pairs[threadIdx.x]) : "r"(mine));
}

CASE(transposesAMatrix) {
    unsigned short *matrix = blank<unsigned short>(64);
    transpose<<<1, 32>>>((unsigned *)matrix);
    for (int i = 0; i < 64; i++)
        REQUIRE(fetch(matrix + i) == i % 8 * 8 + i / 8);
}

__global__ void quantize(signed char *byte, float x) {
    int bits;
    asm("cvt.rni.sat.s8.f32 %0, %1;" : "=r"(bits) : "f"(x));
    *byte = (signed char)bits;
}

CASE(quantizes) {
    const float pairs[][2] = {{2.5f, 2}, {-3.5f, -4}, {127.5f, 127}, {-1e20f, -128}, {NAN, 0}};
    signed char *byte = blank<signed char>(1);
    for (const float *pair : pairs) {
        quantize<<<1, 1>>>(byte, pair[0]);
        REQUIRE(fetch(byte) == pair[1]);
    }
}
