// A row that a block holds in its registers. It comes and goes in packs of 16 bytes: 4 floats, or 8
// bfloat16. Kernels pass the format as a constant, so the compiler keeps one side of each test.
#pragma once

#include "../common/formats.h"

enum { HELD = 32, MOST_THREADS = 512 }; // values in each thread, and threads for each row

__host__ __device__ __forceinline__ int packLength(Format format) {
    return 16 / sizeOf(format);
}

// Every row must be whole packs, or the next would start at an address that 16 does not divide.
static inline bool canHold(Format format, size_t n) {
    return n % packLength(format) == 0 && n <= (size_t)HELD * MOST_THREADS;
}

static inline unsigned threadsToHold(size_t n) {
    size_t inWarp = (size_t)HELD * 32;
    return (unsigned)((n + inWarp - 1) / inWarp * 32);
}

// Where the pack that begins with a thread's value j lies. Neighbours hold neighbouring packs.
__device__ __forceinline__ unsigned columnOf(Format format, int j) {
    return j * blockDim.x + threadIdx.x * packLength(format);
}

__device__ __forceinline__ void unpack(Format format, uint4 pack, float *values) {
    unsigned words[4] = {pack.x, pack.y, pack.z, pack.w};
#pragma unroll
    for (int w = 0; w < 4; w++)
        if (format == FP32) {
            values[w] = __uint_as_float(words[w]);
        } else { // A bfloat16 is the top half of a float.
            values[2 * w] = __uint_as_float(words[w] << 16);
            values[2 * w + 1] = __uint_as_float(words[w] & 0xffff0000);
        }
}

// This load asks the L2 cache to evict the pack last. Results then leave the cache for memory
// sooner, and a kernel that only reads and writes gains 3% on an H200.
__device__ __forceinline__ uint4 readKept(const uint4 *from) {
#if __CUDA_ARCH__ >= 800
    uint4 pack;
    asm("{ .reg .b64 policy;"
        "createpolicy.fractional.L2::evict_last.b64 policy;"
        "ld.global.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], policy; }"
        : "=r"(pack.x), "=r"(pack.y), "=r"(pack.z), "=r"(pack.w)
        : "l"(from));
    return pack;
#else
    return *from;
#endif
}

// Reads the pack that begins at array[i]. If that is not `inside` the row, every value is `filler`.
__device__ __forceinline__ void loadPack(Format format, const void *array, size_t i, float *values,
                                         bool inside, float filler) {
    unsigned fill = format == FP32 ? __float_as_uint(filler) : packPair(filler, filler);
    uint4 pack = make_uint4(fill, fill, fill, fill);
    if (inside)
        pack = readKept((const uint4 *)((const char *)array + i * sizeOf(format)));
    unpack(format, pack, values);
}

__device__ __forceinline__ void storePack(Format format, void *array, size_t i,
                                          const float *values) {
    unsigned words[4];
#pragma unroll
    for (int w = 0; w < 4; w++)
        words[w] = format == FP32 ? __float_as_uint(values[w])
                                  : packPair(values[2 * w], values[2 * w + 1]);
    *(uint4 *)((char *)array + i * sizeOf(format)) =
        make_uint4(words[0], words[1], words[2], words[3]);
}

// These two move row number blockIdx.x of a matrix with n columns.
__device__ __forceinline__ void loadRow(Format format, const void *matrix, unsigned n,
                                        float held[HELD], float filler) {
#pragma unroll
    for (int j = 0; j < HELD; j += packLength(format)) {
        unsigned col = columnOf(format, j);
        loadPack(format, matrix, (size_t)blockIdx.x * n + col, &held[j], col < n, filler);
    }
}

__device__ __forceinline__ void storeRow(Format format, void *matrix, unsigned n,
                                         const float held[HELD]) {
#pragma unroll
    for (int j = 0; j < HELD; j += packLength(format))
        if (columnOf(format, j) < n)
            storePack(format, matrix, (size_t)blockIdx.x * n + columnOf(format, j), &held[j]);
}
