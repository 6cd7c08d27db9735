// Chapter 10's reduction by shuffles, with the result given to every thread of the block.
// The block must be whole warps, and all its threads must make the call.
#pragma once

#include <math.h>

__device__ inline float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

__device__ inline float warpMax(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, distance));
    return value;
}

// Gives lane w of every warp the value of warp w, or `neutral` if the block has no such warp.
__device__ inline float fromEachWarp(float value, float neutral) {
    __shared__ float ofWarp[32];
    unsigned lane = threadIdx.x % 32;
    if (lane == 0)
        ofWarp[threadIdx.x / 32] = value;
    __syncthreads();
    value = lane < blockDim.x / 32 ? ofWarp[lane] : neutral;
    __syncthreads(); // The next call writes to the same array.
    return value;
}

__device__ inline float blockSum(float value) {
    return warpSum(fromEachWarp(warpSum(value), 0));
}

__device__ inline float blockMax(float value) {
    return warpMax(fromEachWarp(warpMax(value), -INFINITY));
}
