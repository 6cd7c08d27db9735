// A matrix times a vector, which is nearly all that the model does. A block holds the vector in its
// registers and takes a few rows. It can also do the small jobs just before and after the product.
#pragma once

#include "attend.h"

enum { MOST_WARPS = 25, WIDEST = MOST_WARPS * 32 * SLICE }; // enough for the largest GPT-2

typedef enum { PLAIN, NORMED, JOINED } Input; // x as it is, after a layer norm, or from its parts
typedef enum { STORE, GELU, ADD } Ending;     // y = sum, y = gelu(sum), or y += sum

typedef struct {
    void *y;
    Ending ending;
    Format format;       // of y; FP32 unless the ending is STORE
    const int *position; // Unless this is NULL, y is a matrix, and this says which row to write.
} Destination;

// A smooth max(x, 0). Without it, two products in a row would amount to one.
// GPT-2 defines it as x (1 + tanh u) / 2, which is the same as this.
__device__ inline float gelu(float x) {
    float u = 0.7978845608f * (x + 0.044715f * x * x * x);
    return __fdividef(x, 1 + __expf(-2 * u));
}

// Chapter 24's layer norm. `counts` is 1, or 0 in a spare thread.
__device__ __forceinline__ void normaliseSlice(int cols, float counts, const float *gain,
                                               const float *shift, float *x) {
    float sum = 0, share = __fdividef(1, (float)cols);
    for (int j = 0; j < SLICE; j++)
        sum += x[j];
    float mean = blockSum(counts * sum) * share;
    for (int j = 0; j < SLICE; j++)
        x[j] -= mean;
    float scale = rsqrtf(blockSum(counts * dot(x, x, SLICE)) * share + EPSILON);
    for (int j = 0; j < SLICE; j++)
        x[j] = x[j] * scale * gain[j] + shift[j];
}

// Adds up each of the ROWS sums over the block. Thread r gets that of row r.
template <int ROWS> __device__ __forceinline__ float sumEachRow(float sums[ROWS], int cols) {
    __shared__ float ofWarp[MOST_WARPS * ROWS];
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
    float sum = sumOverTeams(sums[0], ROWS), total = 0;
    if (lane < ROWS)
        ofWarp[threadIdx.x / 32 * ROWS + lane] = sum;
    __syncthreads();
    if (threadIdx.x >= 32)
        return 0;
#pragma unroll
    for (int first = 0; first < MOST_WARPS * ROWS; first += 32)
        if ((first + lane) / ROWS * 32 * SLICE < (unsigned)cols) // There is such a warp.
            total += ofWarp[first + lane];
    return sumOverTeams(total, ROWS);
}

// The 1 lets the compiler use every register. To save some, it would make loads wait for others.
// Eight rows of floats take so many that a block must be smaller, as it is for a normed vector.
template <Format format, int ROWS, Input input>
__global__ void __launch_bounds__(format == FP32 && ROWS == 8 ? 512 : 32 * MOST_WARPS, 1)
    product(Linear p, const void *vector, Destination to) {
    const int pack = packLength(format);
    // Spare threads and rows repeat the last one, and count for nothing. So no load needs a test.
    unsigned cols = p.cols, col = min(threadIdx.x * SLICE, cols - SLICE);
    float counts = threadIdx.x * SLICE < cols ? 1 : 0;
    size_t ownRow = blockIdx.x * ROWS + threadIdx.x;
    bool hasRow = threadIdx.x < ROWS && ownRow < (size_t)p.rows;
    float x[SLICE] = {}, gain[SLICE], shift[SLICE], values[SLICE], sums[ROWS];
    uint4 weights[ROWS][SLICE / 4]; // bf16 needs only half of these.
    letNextStart();
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        size_t row = min(blockIdx.x * ROWS + r, (unsigned)p.rows - 1);
        for (int j = 0; j < SLICE; j += pack)
            weights[r][j / pack] = fetchPack(format, p.weights, row * cols + col + j);
    }
    if (input == NORMED) {
        loadSlice(format, p.norm, col, gain);
        loadSlice(format, p.norm, cols + col, shift);
    }
    size_t position = to.position ? *to.position : 0;
    float bias = hasRow && p.bias ? loadValue(format, p.bias, ownRow) : 0;

    waitForPrevious(); // Only the vectors come from earlier kernels.
    if (input == JOINED)
        joinParts((const Found *)vector, col, x);
    else
        loadSlice(FP32, vector, col, x);
    float old = hasRow && to.ending == ADD ? loadValue(FP32, to.y, ownRow) : 0;
    if (input == NORMED) // Every block repeats this.
        normaliseSlice(cols, counts, gain, shift, x);
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        for (int j = 0; j < SLICE; j += pack)
            unpack(format, weights[r][j / pack], &values[j]);
        sums[r] = counts * dot(values, x, SLICE);
    }
    float sum = sumEachRow<ROWS>(sums, cols) + bias;
    if (hasRow)
        storeValue(to.format, to.y, position * p.rows + ownRow,
                   to.ending == GELU ? gelu(sum) : old + sum);
}

// The rows must be whole slices, and at most WIDEST. With more of them in a block, fewer blocks
// repeat a norm; with fewer, the short matrices still give every SM a block.
template <Input input>
void launchProduct(Format format, Linear p, const void *x, Destination to, Queue queue) {
    const int threads = (p.cols - 1) / (32 * SLICE) * 32 + 32, rows = input == NORMED ? 8 : 4;
    launch(format == FP32 ? product<FP32, rows, input> : product<BF16, rows, input>,
           (p.rows - 1) / rows + 1, threads, queue, p, x, to);
}
