// Kernels that are long but finite, and kernels that never end: `long_runs NAME N`.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Job {
    unsigned n, *result, *flag;
};

__device__ unsigned threadInGrid() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned nextRandom(unsigned *state) {
    *state = *state * 1664525u + 1013904223u;
    return *state >> 17;
}

__device__ unsigned hitsTheDisc(unsigned *state) {
    unsigned x = nextRandom(state), y = nextRandom(state);
    return x * x + y * y < 1u << 30;
}

// Most of these atomics change nothing, as when a thread polls a lock.
__global__ void largest(Job job) {
    for (unsigned i = threadInGrid(); i < job.n; i += gridDim.x * blockDim.x)
        atomicMax(job.result, i * 2654435761u >> 8);
}

__global__ void monteCarlo(Job job) {
    unsigned state = threadInGrid(), hits = 0;
    for (unsigned i = 0; i < job.n; i++)
        hits += hitsTheDisc(&state);
    atomicAdd(job.result, hits);
}

__global__ void countsDown(Job job) {
    unsigned state = threadInGrid(), hits = 0, left = job.n;
    while (left > 0) {
        hits += hitsTheDisc(&state);
        left--;
    }
    atomicAdd(job.result, hits);
}

__global__ void breaksOut(Job job) {
    unsigned state = threadInGrid(), hits = 0;
    for (unsigned i = 0;; hits += hitsTheDisc(&state))
        if (i++ >= job.n)
            break;
    atomicAdd(job.result, hits);
}

// The counter is not the first condition, and rises only in every other pass.
__global__ void secondCondition(Job job) {
    unsigned state = threadInGrid(), hits = 0, i = 0;
    for (bool rests = false; hits != ~0u && (i < job.n); rests = !rests) {
        hits += rests ? 0 : hitsTheDisc(&state);
        i += !rests;
    }
    atomicAdd(job.result, hits);
}

__global__ void nested(Job job) {
    unsigned state = threadInGrid(), hits = 0;
    for (unsigned batch = 0; batch < job.n / 10; batch++)
        for (int i = 0; i < 10; i++)
            hits += hitsTheDisc(&state);
    atomicAdd(job.result, hits);
}

__global__ void withBarriers(Job job) {
    unsigned state = threadInGrid(), hits = 0;
    for (unsigned i = 0; i < job.n; i++)
        hits += __syncthreads_count(hitsTheDisc(&state));
    if (threadIdx.x == 0)
        atomicAdd(job.result, hits);
}

// The first block waits, rightly, for as long as the last one works.
__global__ void waitsForWork(Job job) {
    if (threadInGrid() == 0) {
        while (atomicAdd(job.flag, 0) == 0) {
        }
    } else if (threadInGrid() == gridDim.x * blockDim.x - 1) {
        unsigned state = 0, hits = 0;
        for (unsigned i = 0; i < job.n; i++)
            hits += hitsTheDisc(&state);
        *job.result = hits;
        atomicExch(job.flag, 1);
    }
}

__global__ void sine(Job job) {
    float x = 1;
    while (x < 2) // sine
        x = sinf(x) + 0.5f;
    *job.result = (unsigned)x;
}

__global__ void wraps(Job job) {
    unsigned state = 0, hits = 0;
    for (unsigned char i = 0; i < job.n; i++) // wraps
        hits += hitsTheDisc(&state);
    *job.result = hits;
}

__global__ void neverNegative(Job job) {
    unsigned state = 0, hits = 0, last = *job.flag;
    for (unsigned i = job.n; i >= last; i--) // neverNegative
        hits += hitsTheDisc(&state);
    *job.result = hits;
}

__global__ void belowZero(Job job) {
    unsigned state = 0, hits = 0;
    for (size_t left = job.n + 1; left > 0; left -= 2) // belowZero
        hits += hitsTheDisc(&state);
    *job.result = hits;
}

__global__ void wrongWay(Job job) {
    unsigned state = 0, hits = 0;
    for (long long i = 0; i < job.n; i--) // wrongWay
        hits += hitsTheDisc(&state);
    *job.result = hits;
}

__global__ void zeroStride(Job job) {
    unsigned state = 0, hits = 0, stride = *job.flag;
    for (unsigned i = 0; i < job.n; i += stride) // zeroStride
        hits += hitsTheDisc(&state);
    *job.result = hits;
}

__global__ void outerLoop(Job job) {
    unsigned state = 0, hits = 0;
    do {
        for (unsigned i = 0; i < job.n; i++) // outerLoop
            hits += hitsTheDisc(&state);
    } while (state % 2 == 0);
    *job.result = hits;
}

__global__ void resetsItsCounter(Job job) {
    unsigned state = 0, hits = 0, i;
    for (i = 0; i < job.n; i++)
        for (i = 0; i < 10; i++) // resetsItsCounter
            hits += hitsTheDisc(&state);
    *job.result = hits;
}

__global__ void lastBlockOnly(Job job) {
    for (unsigned d = blockIdx.x + 1 < gridDim.x; d < job.n; d *= 2) // lastBlockOnly
        __syncthreads();
}

__global__ void keepsTheLock(Job job) {
    while (atomicCAS(job.flag, 0, 1) != 0) { // keepsTheLock
    }
    atomicAdd(job.result, 1);
}

__global__ void nobodySignals(Job job) {
    while (*(volatile unsigned *)job.flag == 0) { // nobodySignals
    }
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    Job job = {(unsigned)strtoul(argv[2], NULL, 10), NULL, NULL};
    unsigned blocks = argc > 3 ? (unsigned)strtoul(argv[3], NULL, 10) : 4, result = 0;
    cudaMalloc(&job.result, sizeof(unsigned));
    cudaMalloc(&job.flag, sizeof(unsigned));
    cudaMemset(job.result, 0, sizeof(unsigned));
    cudaMemset(job.flag, 0, sizeof(unsigned));
#define OFFER(kernel)                                                                              \
    if (strcmp(argv[1], #kernel) == 0)                                                             \
    kernel<<<blocks, 32>>>(job)
    OFFER(largest);
    OFFER(monteCarlo);
    OFFER(countsDown);
    OFFER(breaksOut);
    OFFER(secondCondition);
    OFFER(belowZero);
    OFFER(nested);
    OFFER(withBarriers);
    OFFER(waitsForWork);
    OFFER(sine);
    OFFER(wraps);
    OFFER(neverNegative);
    OFFER(wrongWay);
    OFFER(zeroStride);
    OFFER(outerLoop);
    OFFER(resetsItsCounter);
    OFFER(lastBlockOnly);
    OFFER(keepsTheLock);
    OFFER(nobodySignals);
    cudaMemcpy(&result, job.result, sizeof result, cudaMemcpyDeviceToHost);
    printf("%u\n", result);
    return cudaDeviceReset();
}
