// Attention for one query, with chapter 24's online softmax. The cache has a row for each position
// so far, which holds the queries, then the keys, then the values of all heads.
// A head's keys are dealt out to PARTS blocks. In each, a team of lanes takes a key: a pack a lane.
#pragma once

#include "../24_attention/block_reduce.h"
#include "early.h"
#include "packs.h"
#include "text.h"

enum { ATTEND_WARPS = 8, KEYS = 4 }; // A team asks for KEYS keys and values before it uses any.

template <Format format>
__global__ void __launch_bounds__(32 * ATTEND_WARPS, 1)
    attend(const void *cache, const int *d_position, Found *found) {
    __shared__ float ofWarp[ATTEND_WARPS][HEAD + 1]; // its sums, and then its total
    const int pack = packLength(format), lanes = HEAD / pack, inWarp = 32 / lanes * KEYS;
    int head = blockIdx.x / PARTS, part = blockIdx.x % PARTS, position = *d_position;
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    size_t width = gridDim.x / PARTS * HEAD, col = head * HEAD + lane % lanes * pack;
    float sum[8] = {}, top = -FLT_MAX, total = 0;
    letNextStart();
    waitForPrevious();

    // `first` is the same in a whole warp, so all its lanes stay for the shuffles.
    for (int first = (warp * PARTS + part) * inWarp; first <= position;
         first += ATTEND_WARPS * PARTS * inWarp) {
        int own = first + lane / lanes * KEYS;
        float query[8], keys[KEYS][8], values[KEYS][8];
        // Before the loop, the query's load would be waited for before the keys' began.
        unpack(format, fetchPack(format, cache, position * 3 * width + col), query);
#pragma unroll
        for (int k = 0; k < KEYS; k++) {
            size_t row = min(own + k, position);
            readPack(format, cache, (3 * row + 1) * width + col, keys[k]);
            readPack(format, cache, (3 * row + 2) * width + col, values[k]);
        }
#pragma unroll
        for (int k = 0; k < KEYS; k++) {
            float score = dot(query, keys[k], pack);
            for (int distance = lanes / 2; distance > 0; distance /= 2)
                score += __shfl_xor_sync(0xffffffff, score, distance);
            score = own + k <= position ? score / sqrtf(HEAD) : -INFINITY;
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
    float blockTop = blockMax(top), rescale = __expf(top - blockTop);
    total = sumOverTeams(total * rescale, lanes);
    if (lane == 0)
        ofWarp[warp][HEAD] = total;
#pragma unroll
    for (int e = 0; e < pack; e++) {
        float ofTeams = sumOverTeams(sum[e] * rescale, lanes);
        if (lane < lanes)
            ofWarp[warp][lane * pack + e] = ofTeams;
    }
    __syncthreads();
    if (threadIdx.x <= HEAD) {
        float whole = 0;
        for (int w = 0; w < ATTEND_WARPS; w++)
            whole += ofWarp[w][threadIdx.x];
        if (threadIdx.x < HEAD) {
            found[head].sums[part][threadIdx.x] = whole;
        } else {
            found[head].totals[part] = whole;
            found[head].tops[part] = blockTop;
        }
    }
}

static inline void launchAttend(Model m, const void *cache, const int *position, Found *found,
                                Queue queue) {
    launch(m.format == FP32 ? attend<FP32> : attend<BF16>, m.heads * PARTS, 32 * ATTEND_WARPS,
           queue, cache, position, found);
}

// A slice of attention's result, from column `col` on. The parts are joined as the teams were.
__device__ __forceinline__ void joinParts(const Found *found, int col, float x[SLICE]) {
    const Found *head = &found[col / HEAD];
    float tops[PARTS], totals[PARTS], sums[SLICE], top = -FLT_MAX, total = 0;
    readPack(FP32, head->tops, 0, tops);
    readPack(FP32, head->totals, 0, totals);
    for (int part = 0; part < PARTS; part++)
        top = fmaxf(top, tops[part]);
    for (int part = 0; part < PARTS; part++) {
        float rescale = __expf(tops[part] - top);
        total += totals[part] * rescale;
        loadSlice(FP32, head->sums[part], col % HEAD, sums);
        for (int j = 0; j < SLICE; j++)
            x[j] += sums[j] * rescale;
    }
    for (int j = 0; j < SLICE; j++)
        x[j] = __fdividef(x[j], total);
}
