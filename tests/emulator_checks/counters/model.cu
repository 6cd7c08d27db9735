// Kernels whose counters and traffic follow plainly from their source.
#include "../cases.h"

__global__ void branching(float *v) {
    if (threadIdx.x % 2) // alternating
        v[threadIdx.x] = 1;
    if (threadIdx.x / 32 == 1) // whole warps
        v[threadIdx.x] = 2;
    __syncthreads();      // barrier
    atomicAdd(v + 64, 1); // atomic
}
CASE(branches) {
    branching<<<1, 64>>>(zeros<float>(65));
}

__global__ void tally() {
    __shared__ int bins[128];
    for (int i = threadIdx.x; i < 128; i += 32)
        bins[i] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], 1);     // a bank each
    atomicAdd(&bins[4 * threadIdx.x], 1); // four to a bank
}
CASE(sharedAtomics) {
    tally<<<1, 32>>>();
}

// Lanes that skip the first call must not be joined with those inside it.
__device__ __noinline__ void put(int *to) {
    *to = 1; // called twice
}
__global__ void callTwice(int *v) {
    if (threadIdx.x >= 16)
        put(v + threadIdx.x);
    put(v + 32 + threadIdx.x);
}
CASE(calls) {
    callTwice<<<1, 32>>>(blank<int>(64));
}

// Longer than a lane's trace can hold, and the lanes fill theirs at different rates.
__global__ void marathon(int *v, int rounds) {
    for (int i = 0; i < rounds; i++) {
        if (threadIdx.x < 8)
            v[32 + threadIdx.x] = i;
        v[threadIdx.x] = i; // every round
    }
}
CASE(longLoop) {
    marathon<<<1, 32>>>(blank<int>(64), 50000);
}

__global__ void touch(char *v) {
    v[threadIdx.x * 4096]++; // touch
}
static void migrate(bool prefetch, bool readMostly) {
    needManagedMemory();
    char *v;
    cudaMallocManaged(&v, 10 * 4096);
    memset(v, 0, 10 * 4096);
#if CUDART_VERSION >= 13000
    cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    if (readMostly)
        cudaMemAdvise(v, 10 * 4096, cudaMemAdviseSetReadMostly, device);
    if (prefetch)
        cudaMemPrefetchAsync(v, 10 * 4096, device, 0);
#else
    REQUIRE(!prefetch && !readMostly);
#endif
    touch<<<1, 8>>>(v);
    cudaDeviceSynchronize();
    REQUIRE(v[0] + v[4096] + v[9 * 4096] == 2);
}
CASE(onDemand) {
    migrate(false, false);
}
CASE(prefetched) {
    migrate(true, false);
}
CASE(readMostly) {
    migrate(true, true);
}

__global__ void twice(int *out, const int *in) {
    out[threadIdx.x] = 2 * in[threadIdx.x];
}
CASE(traffic) {
    int h[64] = {21}, *in = blank<int>(64), *out = zeros<int>(64);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    twice<<<1, 40>>>(out, in);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n", h[0]);
}

__global__ void increment(float *v) {
    __shared__ float tile[1024];
    tile[threadIdx.x] = v[(size_t)blockIdx.x * 1024 + threadIdx.x];
    __syncthreads();
    v[(size_t)blockIdx.x * 1024 + threadIdx.x] = tile[1023 - threadIdx.x] + 1;
}
CASE(large) {
    float *d = zeros<float>(16 << 20);
    increment<<<256, 1024>>>(d);
    REQUIRE(fetch(d) == 1);
    void *tooMuch;
    printf("%d\n", cudaMalloc(&tooMuch, 1 << 30));
}
