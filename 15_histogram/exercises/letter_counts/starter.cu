// Make it efficient: the counts are right, but the whole GPU queues for 26 counters.
//
// countLetters() sets counts[0] to the number of a's and A's in `text`, counts[1] to that of b's
// and B's, and so on. Both arrays are in device memory. Use at most 26 global atomics for 4096
// bytes.

#include <stddef.h>

enum { LETTERS = 26, BLOCK = 256 };

// From 0 to 25 for a letter, and more for any other byte.
__device__ unsigned letterOf(unsigned char byte) {
    return (byte | 0x20u) - 'a';
}

__global__ void countKernel(const unsigned char *text, unsigned *counts, size_t n) {
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    unsigned letter = letterOf(i < n ? text[i] : ' ');
    if (letter < LETTERS)
        atomicAdd(&counts[letter], 1);
}

void countLetters(const unsigned char *text, unsigned *counts, size_t n) {
    size_t perBlock = BLOCK;
    cudaMemset(counts, 0, LETTERS * sizeof(unsigned));
    countKernel<<<(unsigned)((n + perBlock - 1) / perBlock), BLOCK>>>(text, counts, n);
}
