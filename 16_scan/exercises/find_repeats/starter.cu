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

// TODO: a kernel that sets the flags, and one that writes the places and the count.

void findRepeats(const int *x, int *places, int *count, size_t n) {
    int *flags;
    cudaMalloc(&flags, n * sizeof(int));
    // TODO: three launches.
    cudaFree(flags);
}
