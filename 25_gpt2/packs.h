// Chapter 24's packs of 16 bytes, left as they came until they are used. A thread waits for a load
// only when it first touches the result, so it can have many packs on their way at once.
#pragma once

#include "../24_attention/held_row.h"

// The pack that begins at array[i], or zeros if that is not `inside`. It will not be read again
// soon, and __ldcs says so: that leaves the L2 cache to the small vectors, which will.
__device__ __forceinline__ uint4 fetchPack(Format format, const void *array, size_t i,
                                           bool inside) {
    return inside ? __ldcs((const uint4 *)((const char *)array + i * sizeOf(format)))
                  : make_uint4(0, 0, 0, 0);
}

// A bfloat16 is the top half of a float, and a word holds two.
__device__ __forceinline__ float addPair(float sum, unsigned word, const float *x) {
    return sum + __uint_as_float(word << 16) * x[0] + __uint_as_float(word & 0xffff0000) * x[1];
}

// Returns sum + the dot product of a pack with x.
__device__ __forceinline__ float addDot(Format format, float sum, uint4 pack, const float *x) {
    if (format == FP32)
        return sum + __uint_as_float(pack.x) * x[0] + __uint_as_float(pack.y) * x[1] +
               __uint_as_float(pack.z) * x[2] + __uint_as_float(pack.w) * x[3];
    sum = addPair(addPair(sum, pack.x, x), pack.y, x + 2);
    return addPair(addPair(sum, pack.z, x + 4), pack.w, x + 6);
}
