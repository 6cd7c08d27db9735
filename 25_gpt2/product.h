// A matrix times a vector, which is nearly all that the model does. A block holds the vector in its
// registers and takes a few rows. It can also do the small jobs just before and after the product.
#pragma once

#include "../24_attention/block_reduce.h"
#include "model.h"
#include "packs.h"

enum {
    ROWS = 8,             // for each block: a power of two, up to 32
    SLICE = 8,            // columns for each thread: whole packs in either format
    PRODUCT_THREADS = 512 // at most
};
enum { WIDEST_NORM = SLICE * PRODUCT_THREADS }; // To normalise x, a block must hold all of it.

typedef enum { STORE, GELU, ADD } Ending; // y = sum, y = gelu(sum), or y += sum

typedef struct {
    void *y;
    Ending ending;
    Format format;       // of y; FP32 unless the ending is STORE
    const int *position; // Unless this is NULL, y is a matrix, and this says which row to write.
} Destination;

// A smooth max(x, 0). Without it, two products in a row would amount to one.
__device__ inline float gelu(float x) {
    return 0.5f * x * (1 + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
}

// Chapter 24's layer norm, of a vector whose values beyond `cols` are zeros, and stay so.
__device__ __forceinline__ void normaliseSlice(Format format, Linear p, float x[SLICE]) {
    const int pack = packLength(format);
    float gain[SLICE], bias[SLICE], sum = 0, squares = 0, share = 1 / (float)p.cols;
#pragma unroll
    for (int j = 0; j < SLICE; j += pack) {
        int col = columnOf(format, j);
        loadPack(format, p.norm, col, &gain[j], col < p.cols, 0);
        loadPack(format, p.norm, p.cols + col, &bias[j], col < p.cols, 0);
    }
#pragma unroll
    for (int j = 0; j < SLICE; j++)
        sum += x[j];
    float mean = blockSum(sum) * share;
#pragma unroll
    for (int j = 0; j < SLICE; j++) {
        x[j] = (int)columnOf(format, j - j % pack) < p.cols ? x[j] - mean : 0;
        squares += x[j] * x[j];
    }
    float scale = rsqrtf(blockSum(squares) * share + EPSILON);
#pragma unroll
    for (int j = 0; j < SLICE; j++)
        x[j] = x[j] * scale * gain[j] + bias[j];
}

// Adds up each of the ROWS sums over the block. Thread r gets that of row r.
__device__ __forceinline__ float sumEachRow(float sums[ROWS]) {
    __shared__ float ofWarp[PRODUCT_THREADS / 32][ROWS];
    unsigned lane = threadIdx.x % 32;
    // A lane gives half of its rows to a partner, and takes the partner's share of the other half.
    // So 8 rows need 9 shuffles, where a warpSum for each would need 40.
#pragma unroll
    for (int half = ROWS / 2; half > 0; half /= 2)
#pragma unroll
        for (int r = 0; r < half; r++) {
            float kept = lane & half ? sums[r + half] : sums[r];
            float given = lane & half ? sums[r] : sums[r + half];
            sums[r] = kept + __shfl_xor_sync(0xffffffff, given, half);
        }
    for (int distance = ROWS; distance < 32; distance *= 2)
        sums[0] += __shfl_xor_sync(0xffffffff, sums[0], distance);
    if (lane < ROWS)
        ofWarp[threadIdx.x / 32][lane] = sums[0];
    __syncthreads();
    float total = 0;
    for (unsigned warp = 0; warp < blockDim.x / 32 && threadIdx.x < ROWS; warp++)
        total += ofWarp[warp][threadIdx.x];
    return total;
}

// Adds this thread's columns, from `start` on, to the sums of the block's rows.
__device__ __forceinline__ void addSlice(Format format, Linear p, const float *vector, int start,
                                         float sums[ROWS]) {
    const int pack = packLength(format);
    float x[SLICE];
    uint4 weights[ROWS][SLICE / 4]; // bf16 needs only half of these.
#pragma unroll
    for (int j = 0; j < SLICE; j += pack) {
        int col = start + columnOf(format, j);
#pragma unroll
        for (int e = 0; e < pack; e += 4)
            loadPack(FP32, vector, col + e, &x[j + e], col < p.cols, 0);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            int row = blockIdx.x * ROWS + r;
            weights[r][j / pack] = fetchPack(format, p.weights, (size_t)row * p.cols + col,
                                             row < p.rows && col < p.cols);
        }
    }
    if (p.norm) // Every block repeats this, while its weights are on their way.
        normaliseSlice(format, p, x);
#pragma unroll
    for (int j = 0; j < SLICE; j += pack)
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            sums[r] = addDot(format, sums[r], weights[r][j / pack], &x[j]);
}

__device__ __forceinline__ void multiplyRows(Format format, Linear p, const float *x,
                                             Destination to) {
    float sums[ROWS] = {};
    for (int start = 0; start < p.cols; start += SLICE * blockDim.x) // once, in the 124M model
        addSlice(format, p, x, start, sums);
    float sum = sumEachRow(sums);
    size_t row = blockIdx.x * ROWS + threadIdx.x;
    if (threadIdx.x >= ROWS || row >= (size_t)p.rows)
        return;
    float bias = p.bias ? loadValue(format, p.bias, row) : 0;
    float old = to.ending == ADD ? loadValue(FP32, to.y, row) : 0;
    size_t position = to.position ? *to.position : 0;
    storeValue(to.format, to.y, position * p.rows + row,
               to.ending == GELU ? gelu(sum + bias) : old + (sum + bias));
}

__global__ void __launch_bounds__(PRODUCT_THREADS)
    product(Format format, Linear p, const float *x, Destination to) {
    if (format == FP32) // Two calls, so that each is compiled for a constant format.
        multiplyRows(FP32, p, x, to);
    else
        multiplyRows(BF16, p, x, to);
}

// The rows must be whole packs.
static inline void launchProduct(Format format, Linear p, const float *x, Destination to,
                                 cudaStream_t stream) {
    int warps = (p.cols + 32 * SLICE - 1) / (32 * SLICE);
    int threads = 32 * warps < PRODUCT_THREADS ? 32 * warps : PRODUCT_THREADS;
    product<<<(p.rows + ROWS - 1) / ROWS, threads, 0, stream>>>(format, p, x, to);
}
