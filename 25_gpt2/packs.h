// Chapter 24's packs of 16 bytes, left as they came until they are used. A thread waits for a load
// only when it first touches the result, so it can have many packs on their way at once.
#pragma once

#include "../24_attention/held_row.h"

enum { SLICE = 8 }; // neighbouring values that a thread takes: whole packs in either format

// The pack that begins at array[i]. It will not be read again soon, and __ldcs says so: that leaves
// the L2 cache to the vectors, keys and values, which will.
__device__ __forceinline__ uint4 fetchPack(Format format, const void *array, size_t i) {
    return __ldcs((const uint4 *)((const char *)array + i * sizeOf(format)));
}

__device__ __forceinline__ void readPack(Format format, const void *array, size_t i,
                                         float *values) {
    unpack(format, *(const uint4 *)((const char *)array + i * sizeOf(format)), values);
}

__device__ __forceinline__ void loadSlice(Format format, const void *array, size_t i,
                                          float values[SLICE]) {
    for (int j = 0; j < SLICE; j += packLength(format))
        readPack(format, array, i + j, &values[j]);
}

__device__ __forceinline__ float dot(const float *a, const float *b, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

// A warp is teams of so many neighbouring lanes. This adds up the lanes that have the same place.
__device__ __forceinline__ float sumOverTeams(float value, int lanes) {
    for (int distance = lanes; distance < 32; distance *= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}
