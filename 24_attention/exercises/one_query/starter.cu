// Write attention for a single query, as a language model needs it for each token that it adds.
//
// In each head, attend() scores the query against n keys (their dot product, over the square root
// of 32), takes the softmax of the scores, and adds up the n values with those weights. Scores may
// lie far above or below zero. Read every number once, and write only `out`.
//
// q and out are heads x 32, and k and v are heads x n x 32. All are in device memory.

#include <float.h>
#include <math.h>

enum { SIZE = 32 }; // numbers in a query, a key or a value

__device__ float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

// One warp takes a head, and each lane one column.
__global__ void attendKernel(const float *q, const float *k, const float *v, float *out, size_t n) {
    size_t head = blockIdx.x, lane = threadIdx.x;
    // TODO: go through the head's keys and values once, and store this lane's column.
}

void attend(const float *q, const float *k, const float *v, float *out, int heads, int n) {
    attendKernel<<<heads, SIZE>>>(q, k, v, out, n);
}
