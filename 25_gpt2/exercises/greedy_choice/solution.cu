// Write greedy decoding for several texts at once, so that no logit has to travel to the host.
//
// Each text has a row of n logits. Its token is the index of the largest; of equals, the first.
// Both arrays are in device memory.

#include <math.h>

// One warp takes a text.
__global__ void chooseKernel(const float *logits, int *tokens, int n) {
    const float *row = logits + (size_t)blockIdx.x * n;
    // BEGIN ANSWER
    float best = -INFINITY;
    int token = 0;
    for (int i = threadIdx.x; i < n; i += 32) {
        float logit = row[i];
        if (logit > best) {
            best = logit;
            token = i;
        }
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        float otherBest = __shfl_xor_sync(0xffffffff, best, distance);
        int other = __shfl_xor_sync(0xffffffff, token, distance);
        if (otherBest > best || (otherBest == best && other < token)) {
            best = otherBest;
            token = other;
        }
    }
    if (threadIdx.x == 0)
        tokens[blockIdx.x] = token;
    // END ANSWER
}

void choose(const float *logits, int *tokens, int texts, int n) {
    chooseKernel<<<texts, 32>>>(logits, tokens, n);
}
