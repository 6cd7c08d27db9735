// Write greedy decoding for several texts at once, so that no logit has to travel to the host.
//
// Each text has a row of n logits. Its token is the index of the largest; of equals, the first.
// Both arrays are in device memory.

#include <math.h>

// One warp takes a text.
__global__ void chooseKernel(const float *logits, int *tokens, int n) {
    const float *row = logits + (size_t)blockIdx.x * n;
    // TODO: find the largest logit of the row, and store its index in tokens[blockIdx.x].
}

void choose(const float *logits, int *tokens, int texts, int n) {
    chooseKernel<<<texts, 32>>>(logits, tokens, n);
}
