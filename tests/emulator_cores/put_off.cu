// Kernels whose results would change if a worker put off an atomic that it must not.
// Prints how many of them differ from running the blocks in order.
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 400, THREADS = 64 };

__global__ void twoWidths(unsigned *words, unsigned *) {
    atomicAdd((unsigned long long *)words, 0xf0000001ull);
    atomicXor(&words[1], blockIdx.x * THREADS + threadIdx.x);
}

__global__ void readsItsSum(unsigned *words, unsigned *) {
    atomicAdd(&words[blockIdx.x], 1);
    __syncthreads();
    if (threadIdx.x == 0)
        words[blockIdx.x] *= 2;
}

__global__ void readsByAnotherName(unsigned *words, unsigned *same) {
    atomicAdd(&words[blockIdx.x], 1);
    __syncthreads();
    if (threadIdx.x == 0)
        same[blockIdx.x] *= 2;
}

__global__ void waitsForALaterBlock(unsigned *words, unsigned *) {
    for (int tries = 0; blockIdx.x == 0 && threadIdx.x == 0 && tries < 100000; tries++) {
        if (atomicAdd(&words[0], 0)) {
            words[1] = 7;
            break;
        }
    }
    if (blockIdx.x == 3 && threadIdx.x == 0)
        atomicExch(&words[0], 1);
}

static int differs(void (*kernel)(unsigned *, unsigned *), bool aliased, const unsigned *expected) {
    unsigned *d_words, h_words[BLOCKS];
    cudaMalloc(&d_words, sizeof h_words);
    cudaMemset(d_words, 0, sizeof h_words);
    kernel<<<BLOCKS, THREADS>>>(d_words, aliased ? d_words : NULL);
    cudaMemcpy(h_words, d_words, sizeof h_words, cudaMemcpyDeviceToHost);
    cudaFree(d_words);
    return memcmp(h_words, expected, sizeof h_words) != 0;
}

int main() {
    unsigned long long both = 0;
    for (unsigned long long i = 0; i < BLOCKS * THREADS; i++)
        both = (both + 0xf0000001) ^ i << 32;
    unsigned mixed[BLOCKS] = {(unsigned)both, (unsigned)(both >> 32)}, flagged[BLOCKS] = {1, 7};
    unsigned doubled[BLOCKS];
    for (int block = 0; block < BLOCKS; block++)
        doubled[block] = 2 * THREADS;
    printf("%d %d %d %d\n", differs(twoWidths, false, mixed), differs(readsItsSum, false, doubled),
           differs(readsByAnotherName, true, doubled),
           differs(waitsForALaterBlock, false, flagged));
}
