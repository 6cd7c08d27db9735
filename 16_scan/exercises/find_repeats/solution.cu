// Write a compaction, given a scan.
//
// findRepeats() lists in `places`, in rising order, each i for which x[i] == x[i + 1], and sets
// *count to their number. For 1 2 2 5 5 5 these are 1, 3 and 4. All three are in device memory.

#include <stddef.h>

enum { BLOCK = 256 };

// An exclusive scan in place, for a launch of <<<1, 32>>>.
__global__ void scan(int *values, size_t n) {
    int carry = 0;
    for (size_t i = threadIdx.x; i - threadIdx.x < n; i += 32) {
        int value = i < n ? values[i] : 0, sum = value;
        for (unsigned distance = 1; distance < 32; distance *= 2) {
            int left = __shfl_up_sync(0xffffffffu, sum, distance);
            sum += threadIdx.x >= distance ? left : 0;
        }
        if (i < n)
            values[i] = carry + sum - value;
        carry += __shfl_sync(0xffffffffu, sum, 31);
    }
}

// BEGIN ANSWER
__global__ void flagRepeats(const int *x, int *flags, size_t n) {
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n)
        flags[i] = i + 1 < n && x[i] == x[i + 1];
}

__global__ void scatter(const int *before, int *places, int *count, size_t n) {
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i + 1 < n && before[i + 1] > before[i])
        places[before[i]] = (int)i;
    if (i + 1 == n)
        *count = before[i];
}
// END ANSWER

void findRepeats(const int *x, int *places, int *count, size_t n) {
    int *flags;
    cudaMalloc(&flags, n * sizeof(int));
    // BEGIN ANSWER
    unsigned blocks = (unsigned)((n + BLOCK - 1) / BLOCK);
    flagRepeats<<<blocks, BLOCK>>>(x, flags, n);
    scan<<<1, 32>>>(flags, n);
    scatter<<<blocks, BLOCK>>>(flags, places, count, n);
    // END ANSWER
    cudaFree(flags);
}
