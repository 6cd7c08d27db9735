// Sorts SIZE keys in place with a bitonic network. Steps that stay within a tile share a launch.
#include "workload.h"

#define THREADS 256
#define TILE (2 * THREADS)

// Orders the pair-th pair of keys that lie `distance` apart. `keys` starts at key number `first`.
__device__ void orderPair(unsigned *keys, int first, int pair, int distance, int run) {
    int low = 2 * pair - (pair & (distance - 1));
    unsigned a = keys[low], b = keys[low + distance];
    if ((a > b) == (((first + low) & run) == 0)) {
        keys[low] = b;
        keys[low + distance] = a;
    }
}

__global__ void stepAcrossTiles(unsigned *keys, int distance, int run) {
    orderPair(keys, 0, blockIdx.x * THREADS + threadIdx.x, distance, run);
}

__global__ void stepsWithinTiles(unsigned *keys, int shortestRun, int longestRun) {
    __shared__ unsigned tile[TILE];
    int t = threadIdx.x, first = blockIdx.x * TILE;
    tile[t] = keys[first + t];
    tile[t + THREADS] = keys[first + t + THREADS];
    __syncthreads();
    for (int run = shortestRun; run <= longestRun; run *= 2) {
        for (int distance = min(run, TILE) / 2; distance > 0; distance /= 2) {
            orderPair(tile, first, t, distance, run);
            __syncthreads();
        }
    }
    keys[first + t] = tile[t];
    keys[first + t + THREADS] = tile[t + THREADS];
}

static int compareKeys(const void *first, const void *second) {
    unsigned a = *(const unsigned *)first, b = *(const unsigned *)second;
    return (a > b) - (a < b);
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv, TILE);
    require((n & (n - 1)) == 0, "SIZE must be a power of two");
    unsigned *keys = hostArray<unsigned>(n);
    for (int i = 0; i < n; i++)
        keys[i] = scrambled(scrambled(i) >> 7);
    if (wantsReference(argc, argv)) {
        qsort(keys, n, sizeof *keys, compareKeys);
    } else {
        unsigned *d_keys = deviceCopy(keys, n);
        stepsWithinTiles<<<n / TILE, THREADS>>>(d_keys, 2, TILE);
        for (int run = 2 * TILE; run <= n; run *= 2) {
            for (int distance = run / 2; distance >= TILE; distance /= 2)
                stepAcrossTiles<<<n / TILE, THREADS>>>(d_keys, distance, run);
            stepsWithinTiles<<<n / TILE, THREADS>>>(d_keys, run, run);
        }
        fetchResult(keys, d_keys, n);
    }
    return printResult(keys, n);
}
