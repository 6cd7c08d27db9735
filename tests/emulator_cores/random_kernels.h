// The fixed part of the programs that random_source.py writes.
#include <stdio.h>
#include <stdlib.h>

// At the step on line `line`, thread `culprit` of the grid goes wrong. Line 0 plants nothing.
struct Plant {
    unsigned line, culprit;
    int index;
};

// Results that depend on the order of threads, which is fixed but not promised.
struct Loose {
    float sum;
    unsigned count, order[4096];
};

struct Triple {
    unsigned x, y, z;
};

#define PLANTED_FOR(threads) (plant.line == __LINE__ && plant.culprit / (threads) == id / (threads))
#define PLANTED PLANTED_FOR(1)
#define BENT(usual) (PLANTED ? plant.index : (int)(usual))

__device__ inline void meet() {
    __syncthreads();
}

template <int depth> __device__ void meetBelow() {
    if constexpr (depth == 0)
        meet();
    else
        meetBelow<depth - 1>();
}

__device__ inline unsigned fromLane(unsigned mask, unsigned value, int distance) {
    return __shfl_xor_sync(mask, value, distance);
}

// The first `filled` bytes come from the host, and the rest are unwritten.
template <class T> T *allocate(size_t bytes, size_t filled, unsigned factor) {
    unsigned char *values = (unsigned char *)malloc(bytes);
    for (size_t i = 0; i < filled; i++)
        values[i] = (unsigned char)(i * factor % 251);
    T *array;
    cudaMalloc(&array, bytes);
    cudaMemcpy(array, values, filled, cudaMemcpyHostToDevice);
    free(values);
    return array;
}

// Prints the array's Adler-32, and frees it.
inline void show(const char *name, void *array, size_t bytes) {
    unsigned char *values = (unsigned char *)malloc(bytes);
    cudaMemcpy(values, array, bytes, cudaMemcpyDeviceToHost);
    unsigned low = 1, high = 0;
    for (size_t i = 0; i < bytes; i++) {
        low = (low + values[i]) % 65521;
        high = (high + low) % 65521;
    }
    printf("%s %u\n", name, high << 16 | low);
    free(values);
    cudaFree(array);
}
