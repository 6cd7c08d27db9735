// Kernels as students write them, at the sizes that they run on a laptop. A line that ends in
// `// KERNEL: BOUND` must be named first for that kernel, under that bound. See test_cost.py.
// Build: nvcc -arch=sm_80 bounds.cu
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

enum { N = 1 << 14, SIDE = 128, BLOCK = 256, BLOCKS = N / BLOCK, TILE = 32 };

struct Particle {
    float x, y, z, vx, vy, vz, mass, charge;
};

__constant__ float table[BLOCK];

__device__ int globalIndex() {
    return (int)(blockIdx.x * blockDim.x + threadIdx.x);
}

// ---- Memory traffic ----

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = globalIndex();
    if (i < n)
        c[i] = a[i] + b[i]; // add: memory traffic
}

__global__ void addByColumns(const float *a, float *c) {
    unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned col = blockIdx.y * blockDim.y + threadIdx.y;
    c[row * SIDE + col] = a[row * SIDE + col] + 1; // addByColumns: memory traffic
}

__global__ void oneField(const Particle *particles, float *out) {
    float mass = particles[globalIndex()].mass; // oneField: memory traffic
    out[globalIndex()] = mass;
}

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    unsigned row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col]; // multiply: memory traffic
    c[row * n + col] = sum;
}

__global__ void lookUp(float *out) {
    float sum = 0;
    for (unsigned k = 0; k < 8; k++)
        sum += table[(threadIdx.x + k) % BLOCK]; // lookUp: memory traffic
    out[globalIndex()] = sum;
}

__global__ void broadcast(float *out) {
    float sum = 0;
    for (unsigned k = 0; k < 8; k++)
        sum += table[k];
    out[globalIndex()] = sum;
}

__global__ void copyAsync(const float4 *in, float4 *out) {
    __shared__ float4 tile[BLOCK];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[globalIndex()], sizeof(float4));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[globalIndex()] = tile[threadIdx.x];
}

// ---- Bank conflicts ----

__global__ void transpose(const float *in, float *out) {
    __shared__ float tile[TILE][TILE];
    unsigned x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * SIDE + left + x];
    __syncthreads();
    out[(left + y) * SIDE + top + x] = tile[x][y]; // transpose: bank conflicts
}

__global__ void ownRow(const float *in, float *out) {
    __shared__ float rows[BLOCK][16];
    float x = in[globalIndex()];
    for (int k = 0; k < 16; k++)
        rows[threadIdx.x][k] = x + (float)k; // ownRow: bank conflicts
    __syncthreads();
    out[globalIndex()] = rows[0][threadIdx.x % 16];
}

// ---- Atomics ----

__global__ void dot(const float *a, const float *b, float *sum) {
    float product = a[globalIndex()] * b[globalIndex()];
    atomicAdd(sum, product); // dot: atomics
}

__global__ void fewBins(unsigned *bins) {
    atomicAdd(&bins[threadIdx.x * 7 % 10], 1); // fewBins: atomics
}

__global__ void sumInShared(const float *in, float *sums) {
    __shared__ float sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, in[globalIndex()]); // sumInShared: atomics
    __syncthreads();
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

// ---- Arithmetic ----

__global__ void series(const float *in, float *out, int terms) {
    float x = in[globalIndex()], sum = 0;
    for (int k = 1; k <= terms; k++)
        sum += sinf((float)k * x) / (float)k; // series: arithmetic
    out[globalIndex()] = sum;
}

__device__ float gamma3(float x) {
    return powf(x, 2.2f) + powf(x, 1.8f) + powf(x, 0.45f);
}

__global__ void straightLine(const float *in, float *out) {
    float x = in[globalIndex()];
    x = gamma3(x); // straightLine: arithmetic
    out[globalIndex()] = x;
}

__global__ void tensorCores(float *out, int steps) {
    namespace wmma = nvcuda::wmma;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    wmma::fill_fragment(a, __float2half(1));
    wmma::fill_fragment(b, __float2half(1));
    wmma::fill_fragment(c, 0);
    for (int step = 0; step < steps; step++)
        wmma::mma_sync(c, a, b, c); // tensorCores: arithmetic
    out[globalIndex()] = c.x[0];
}

// ---- Divergence ----

__global__ void oddAndEven(const float *in, float *out) {
    float x = in[globalIndex()];
    if (threadIdx.x % 2 == 0) { // oddAndEven: divergence
        for (int k = 0; k < 20; k++)
            x = sinf(x);
    } else {
        for (int k = 0; k < 20; k++)
            x = cosf(x);
    }
    out[globalIndex()] = x;
}

__global__ void byWarps(const float *in, float *out) {
    float x = in[globalIndex()];
    if (threadIdx.x / 32 % 2 == 0) {
        for (int k = 0; k < 20; k++)
            x = sinf(x) / (x + 2); // byWarps: arithmetic
    } else {
        for (int k = 0; k < 20; k++)
            x = cosf(x);
    }
    out[globalIndex()] = x;
}

__global__ void collatz(unsigned *steps) {
    unsigned x = (unsigned)globalIndex() + 1, count = 0;
    while (x != 1) { // collatz: divergence
        x = x % 2 ? 3 * x + 1 : x / 2;
        count++;
    }
    steps[globalIndex()] = count;
}

__global__ void firstThreadSums(const float *in, float *sums) {
    __shared__ float values[BLOCK];
    values[threadIdx.x] = in[globalIndex()];
    __syncthreads();
    if (threadIdx.x != 0) // firstThreadSums: divergence
        return;
    float sum = 0;
    for (unsigned k = 0; k < blockDim.x; k++)
        sum += values[k];
    sums[blockIdx.x] = sum;
}

// The first three steps of the well-known reduction, each of which is faster on a GPU.
#define REDUCTION(name, loop, condition, target, source)                                           \
    __global__ void name(const float *in, float *sums) {                                           \
        __shared__ float part[BLOCK];                                                              \
        unsigned t = threadIdx.x;                                                                  \
        part[t] = in[globalIndex()];                                                               \
        for (loop) {                                                                               \
            __syncthreads();                                                                       \
            if (condition)                                                                         \
                part[target] += part[source];                                                      \
        }                                                                                          \
        if (t == 0)                                                                                \
            sums[blockIdx.x] = part[0];                                                            \
    }
// clang-format off
REDUCTION(interleaved, unsigned s = 1; s < blockDim.x; s *= 2, t % (2 * s) == 0, t, t + s)
REDUCTION(strided, unsigned s = 1; s < blockDim.x; s *= 2, 2 * s * t < BLOCK, 2 * s * t, 2 * s * t + s)
REDUCTION(sequential, unsigned s = blockDim.x / 2; s > 0; s >>= 1, t < s, t, t + s)
// clang-format on

// ---- Too few threads ----

#define STRIDING(name)                                                                             \
    __global__ void name(const float *in, float *out, int n) {                                     \
        for (int i = globalIndex(); i < n; i += (int)(gridDim.x * blockDim.x))                     \
            out[i] = 2 * in[i];                                                                    \
    }
// clang-format off
STRIDING(oneThread) STRIDING(oneBlock) STRIDING(fewBlocks) STRIDING(blocksOfOne)
STRIDING(smallInput) STRIDING(crowded)
    // clang-format on

    __global__ void integrate(float *out, int steps) {
    float sum = 0;
    for (int k = 0; k < steps; k++)
        sum += 4 / (1 + (float)(k * k));
    out[globalIndex()] = sum;
}

__global__ void serial(float *data, int n) {
    if (globalIndex() == 0) // serial: too few threads
        for (int k = 0; k < n; k++)
            data[k] += 1;
}

__global__ void serialInOneBlock(float *data, int n) {
    if (threadIdx.x > 0) // serialInOneBlock: too few threads
        return;
    for (int k = 0; k < n; k++)
        data[k] += 1;
}

__global__ void loopShared(float *data, int n) {
    for (int k = globalIndex(); k < n; k += (int)(gridDim.x * blockDim.x))
        data[k] += 1;
}

// The first thread's branch holds no loop, so it is not to blame.
__global__ void firstBlockWorks(float *data, int n) {
    if (globalIndex() == 0)
        data[n] = 0;
    if (blockIdx.x == 0)
        for (int k = (int)threadIdx.x; k < n; k += BLOCK)
            data[k] += 1;
}

// ---- One name, several costs ----

template <class T, int STEP, int UNUSED> __global__ void spaced(T *data) {
    data[globalIndex() * STEP] += 1;
}

__global__ void overloaded(float *data) {
    data[globalIndex()] = 1;
}

__global__ void overloaded(float *data, float value) {
    data[globalIndex()] = value;
}

template <int> __global__ void lonelyTemplate() {}

// clang-format off
STRIDING(swept) STRIDING(resized) STRIDING(wavefront)
    // clang-format on

    static float *zeros(size_t floats) {
    float *array;
    if (cudaMalloc(&array, floats * sizeof(float)) != cudaSuccess ||
        cudaMemset(array, 0, floats * sizeof(float)) != cudaSuccess)
        exit(1);
    return array;
}

int main() {
    float *in = zeros(8 * N), *out = zeros(4 * N), *sum = zeros(1);
    const dim3 tiles(SIDE / TILE, SIDE / TILE), tile(TILE, TILE);

    add<<<4, BLOCK>>>(in, in + N, out, 1000);
    addByColumns<<<tiles, tile>>>(in, out);
    oneField<<<BLOCKS, BLOCK>>>((const Particle *)in, out);
    multiply<<<dim3(4, 4), dim3(16, 16)>>>(in, in + N, out, 64);
    lookUp<<<BLOCKS, BLOCK>>>(out);
    broadcast<<<BLOCKS, BLOCK>>>(out);
    copyAsync<<<BLOCKS, BLOCK>>>((const float4 *)in, (float4 *)out);

    transpose<<<tiles, tile>>>(in, out);
    ownRow<<<BLOCKS, BLOCK>>>(in, out);

    dot<<<BLOCKS, BLOCK>>>(in, in + N, sum);
    fewBins<<<BLOCKS, BLOCK>>>((unsigned *)out);
    sumInShared<<<BLOCKS, BLOCK>>>(in, out);

    series<<<4, BLOCK>>>(in, out, 10);
    straightLine<<<BLOCKS, BLOCK>>>(in, out);
    tensorCores<<<8, BLOCK>>>(out, 64);

    oddAndEven<<<8, BLOCK>>>(in, out);
    byWarps<<<8, BLOCK>>>(in, out);
    collatz<<<BLOCKS, BLOCK>>>((unsigned *)out);
    firstThreadSums<<<BLOCKS, BLOCK>>>(in, out);
    interleaved<<<BLOCKS, BLOCK>>>(in, out);
    strided<<<BLOCKS, BLOCK>>>(in, out);
    sequential<<<BLOCKS, BLOCK>>>(in, out);

    oneThread<<<1, 1>>>(in, out, 1000);            // oneThread: too few threads
    oneBlock<<<1, BLOCK>>>(in, out, 1000);         // oneBlock: too few threads
    fewBlocks<<<4, 64>>>(in, out, N);              // fewBlocks: too few threads
    blocksOfOne<<<1000, 1>>>(in, out, 1000);       // blocksOfOne: too few threads
    crowded<<<BLOCKS, 64, 40 << 10>>>(in, out, N); // crowded: too few threads
    integrate<<<2, 64>>>(out, 1000);               // integrate: too few threads
    smallInput<<<4, BLOCK>>>(in, out, 1000);
    serial<<<BLOCKS, BLOCK>>>(out, 1000);
    serialInOneBlock<<<1, BLOCK>>>(out, 1000);
    loopShared<<<BLOCKS, BLOCK>>>(out, 1000);
    firstBlockWorks<<<BLOCKS, BLOCK>>>(out, N); // firstBlockWorks: too few threads

    spaced<float, 1, 0><<<BLOCKS, BLOCK>>>(out);
    spaced<float, 4, 0><<<BLOCKS, BLOCK>>>(out);
    overloaded<<<4, BLOCK>>>(out);
    overloaded<<<4, BLOCK>>>(out, 2);
    lonelyTemplate<1><<<1, 1>>>();
    swept<<<4, BLOCK>>>(in, out, 1000);
    swept<<<1000, 1>>>(in, out, 1000);
    swept<<<4, BLOCK>>>(in, out, 1000);
    swept<<<dim3(4, 1, 1), dim3(BLOCK), 64>>>(in, out, 1000);
    resized<<<4, BLOCK>>>(in, out, 1000);
    resized<<<4, BLOCK>>>(in, out, 2000);
    for (int blocks = 1; blocks <= 40; blocks++)
        wavefront<<<blocks, 32>>>(in, out, 32 * blocks);

    cudaError_t error = cudaDeviceSynchronize();
    cudaFree(in);
    cudaFree(out);
    cudaFree(sum);
    return error != cudaSuccess;
}
