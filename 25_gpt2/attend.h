// Attention for one query, with chapter 24's online softmax. The cache has a row for each position
// so far, which holds the queries, then the keys, then the values of all heads.
// A block takes a head. A team of neighbouring lanes takes a key, with one pack for each lane.
#pragma once

#include "../24_attention/block_reduce.h"
#include "model.h"
#include "packs.h"

enum { ATTEND_THREADS = 512, KEYS = 4 }; // A team asks for KEYS keys and values before it uses any.

__device__ __forceinline__ void attendHead(Format format, const void *cache, int position,
                                           float *out) {
    __shared__ float ofWarp[ATTEND_THREADS / 32][HEAD];
    const int pack = packLength(format), lanes = HEAD / pack, teams = ATTEND_THREADS / lanes;
    size_t width = gridDim.x * HEAD, col = blockIdx.x * HEAD + threadIdx.x % lanes * pack;
    float query[8], sum[8] = {}, top = -FLT_MAX, total = 0;
    loadPack(format, cache, position * 3 * width + col, query, true, 0);

    // `first` is the same in a whole warp, so all its lanes stay for the shuffles.
    for (int first = threadIdx.x / 32 * 32 / lanes; first <= position; first += KEYS * teams) {
        uint4 keys[KEYS];
        float values[KEYS][8];
        bool seen[KEYS];
#pragma unroll
        for (int k = 0; k < KEYS; k++) {
            int row = first + k * teams + threadIdx.x % 32 / lanes;
            seen[k] = row <= position;
            keys[k] = fetchPack(format, cache, (3 * row + 1) * width + col, seen[k]);
            loadPack(format, cache, (3 * row + 2) * width + col, values[k], seen[k], 0);
        }
#pragma unroll
        for (int k = 0; k < KEYS; k++) {
            float score = addDot(format, 0, keys[k], query);
            for (int distance = lanes / 2; distance > 0; distance /= 2)
                score += __shfl_xor_sync(0xffffffff, score, distance);
            score = seen[k] ? score / sqrtf(HEAD) : -INFINITY;
            float newTop = fmaxf(top, score);
            float shrink = __expf(top - newTop), weight = __expf(score - newTop);
            top = newTop;
            total = total * shrink + weight;
#pragma unroll
            for (int e = 0; e < pack; e++)
                sum[e] = sum[e] * shrink + weight * values[k][e];
        }
    }

    // Each team has sums relative to its own maximum. Bring them all to the block's, and add them.
    float rescale = __expf(top - blockMax(top));
    total = blockSum(total * rescale) / (float)lanes; // Every lane of a team has the same total.
#pragma unroll
    for (int e = 0; e < pack; e++) {
        float part = sum[e] * rescale;
        for (int distance = lanes; distance < 32; distance *= 2)
            part += __shfl_xor_sync(0xffffffff, part, distance);
        if ((int)threadIdx.x % 32 < lanes)
            ofWarp[threadIdx.x / 32][col % HEAD + e] = part;
    }
    __syncthreads();
    if (threadIdx.x < HEAD) {
        float whole = 0;
        for (int warp = 0; warp < ATTEND_THREADS / 32; warp++)
            whole += ofWarp[warp][threadIdx.x];
        out[blockIdx.x * HEAD + threadIdx.x] = whole / total;
    }
}

__global__ void __launch_bounds__(ATTEND_THREADS, 1)
    attend(Format format, const void *cache, const int *position, float *out) {
    if (format == FP32)
        attendHead(FP32, cache, *position, out);
    else
        attendHead(BF16, cache, *position, out);
}
