// Accesses to the wrong place, or to memory that holds nothing yet. cases.h explains the comments.
// clang-format off
#include "../cases.h"

#include <algorithm>
#include <assert.h>
#include <cuda_pipeline.h>
#include <vector>

__global__ void add(const float *a, const float *b, float *c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i]; // unguarded: error out-of-bounds /write in kernel add, block 3, thread 232.*element 1000 of c, which holds 1000 floats \(allocated as d_c at .*23 more threads.*1024 threads/
}
CASE(unguarded) {
    float *d_c;
    cudaMalloc(&d_c, 1000 * sizeof(float));
    add<<<4, 256>>>(zeros<float>(1000), zeros<float>(1000), d_c);
    add<<<4, 256>>>(zeros<float>(1000), zeros<float>(1000), d_c);
}

__global__ void number(int *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // noSizeof: error out-of-bounds /multiply the count by sizeof/
CASE(noSizeof) {
    int *d;
    cudaMalloc(&d, 1024);
    number<<<4, 256>>>(d);
}

__global__ void left(float *out, const float *in) {
    out[threadIdx.x] = in[(int)threadIdx.x - 1]; // negative: error out-of-bounds /element -1 .*negative/
}
CASE(negative) { left<<<1, 8>>>(blank<float>(8), zeros<float>(8)); }

__global__ void grid2d(char *m) {
    int x = blockIdx.x * 4 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
    m[y * 8 + x] = 1; // twoDimensions: error out-of-bounds /block \(1,1\), thread \(3,3\)/
}
CASE(twoDimensions) { grid2d<<<dim3(2, 2), dim3(4, 4)>>>(blank<char>(63)); }

__global__ void sharedPast(int *out) {
    __shared__ int tile[32];
    tile[threadIdx.x] = 1; // shared: error out-of-bounds /element 32 of tile, which holds 32 ints/
    out[threadIdx.x] = 0;
}
CASE(shared) { sharedPast<<<1, 33>>>(blank<int>(33)); }

__global__ void dynamicPast() {
    extern __shared__ float scratch[];
    scratch[threadIdx.x] = 1; // dynamicShared: error out-of-bounds /scratch.*third parameter/
}
CASE(dynamicShared) { dynamicPast<<<1, 64, 64>>>(); }

__constant__ float weights[4];
__global__ void weigh(float *out) { out[threadIdx.x] = weights[threadIdx.x]; } // constant: error out-of-bounds /element 4 of weights/
CASE(constant) { weigh<<<1, 5>>>(blank<float>(5)); }

__global__ void localPast(int *out, int n) {
    int digits[4] = {1, 2, 3, 4};
    *out = digits[n]; // local: error out-of-bounds /index 4 of an array/
}
CASE(local) { localPast<<<1, 1>>>(blank<int>(1), 4); }

__global__ void count(int *bins, int bin) { atomicAdd(&bins[bin], 1); } // atomic: error out-of-bounds /atomic.*element 16/
CASE(atomic) { count<<<1, 1>>>(zeros<int>(16), 16); }

struct Triple { float x, y, z; };
__global__ void copyTriples(Triple *out, const Triple *in) { out[threadIdx.x] = in[threadIdx.x]; } // structs: error out-of-bounds /element 2/
CASE(structs) { copyTriples<<<1, 3>>>(blank<Triple>(2), zeros<Triple>(3)); }

__global__ void wide(float4 *out, const float *in) {
    out->x = ((const float4 *)(in + 1))->x; // misaligned: error misaligned-access /byte 4 .*716.*multiple of 16/
}
CASE(misaligned) { wide<<<1, 1>>>(blank<float4>(1), zeros<float>(8)); }

__global__ void stale(int *v) { *v = 1; } // afterFree: error use-after-free /held 4 ints.*freed at/
CASE(afterFree) {
    int *d = blank<int>(4);
    cudaFree(d);
    stale<<<1, 1>>>(d);
}

__global__ void staleAsync(int *v) { *v = 1; } // afterFreeAsync: error use-after-free /freed at/
CASE(afterFreeAsync) {
    int *d;
    cudaMallocAsync(&d, 4, 0);
    cudaFreeAsync(d, 0);
    staleAsync<<<1, 1>>>(d);
}

__global__ void heapPast() {
    int *own = (int *)malloc(8);
    own[threadIdx.x + 2] = 1; // deviceHeap: error out-of-bounds /8 bytes/
    free(own);
}
CASE(deviceHeap) { heapPast<<<1, 1>>>(); }

__global__ void viaVector(int *v) { v[0]++; } // hostVector: error host-memory-in-kernel /heap or stack.*700.*nobody checked/
CASE(hostVector) {
    std::vector<int> v(4);
    viaVector<<<1, 1>>>(v.data());
    cudaDeviceSynchronize();
}

static const int table[] = {1, 2, 3};
__global__ void viaTable(int *out, const int *in) { *out = *in; } // hostConstant: error host-memory-in-kernel /global variable or constant/
CASE(hostConstant) { viaTable<<<1, 1>>>(blank<int>(1), table); }

__global__ void viaNull(int *v) { v[3] = 1; } // nullThenExit: error illegal-address /null pointer/
CASE(nullThenExit) {
    viaNull<<<1, 1>>>(nullptr);
    if (cudaDeviceSynchronize() != cudaSuccess)
        exit(1);
}

__global__ void onPeer(int *v) { *v = 1; } // otherDevice: error illegal-address /device 0's memory on device 1/
CASE(otherDevice) {
    int *d = blank<int>(1);
    cudaSetDevice(1);
    onPeer<<<1, 1>>>(d);
    cudaDeviceSynchronize();
    cudaSetDevice(0);
}

__global__ void asserting(int n) { assert(n > 0); } // assertion: error assertion /`n > 0` failed in kernel asserting/
CASE(assertion) { asserting<<<1, 4>>>(0); }

__global__ void divide(int *v) { v[1] = 7 / v[0]; } // divideByZero: error crash /division by zero/ on x86_64
CASE(divideByZero) { divide<<<1, 1>>>(zeros<int>(2)); }

CASE(hostWrite) { blank<int>(4)[2] = 1; } // hostWrite: error device-memory-on-host /write.*element 2/
CASE(hostMemset) { memset(blank<int>(4), 0, 16); } // hostMemset: error device-memory-on-host /write/
CASE(hostFree) { free(blank<int>(4)); } // hostFree: error device-memory-on-host /use cudaFree/

CASE(hostLibrary) {
    int *d = zeros<int>(64);
    std::sort(d, d + 64); // hostLibrary: error device-memory-on-host /read/
}

__device__ int total;
CASE(hostSymbol) { total = 5; } // hostSymbol: error device-memory-on-host /cudaMemcpyToSymbol/

__device__ int totals[4];
CASE(symbolAsPointer) {
    int h[4] = {0};
    cudaMemcpy(totals, h, sizeof h, cudaMemcpyHostToDevice); // symbolAsPointer: error failed-call /cudaMemcpyToSymbol/
}
CASE(symbolAsArgument) { number<<<1, 4>>>(totals); } // symbolAsArgument: error host-memory-in-kernel /cudaGetSymbolAddress/

CASE(pinnedPast) {
    int *h;
    cudaMallocHost(&h, 4 * sizeof(int));
    for (int i = 0; i <= 4; i++)
        h[i] = i; // pinnedPast: error out-of-bounds /on the host.*element 4 of h/
}

CASE(copyTooLong) {
    int h[8] = {0};
    cudaMemcpy(blank<int>(4), h, sizeof h, cudaMemcpyHostToDevice); // copyTooLong: error failed-call /nobody checked.*32 bytes.*4 ints/
}

CASE(copyPastHost) {
    int *h = (int *)malloc(100);
    cudaMemcpy(h, zeros<int>(100), 400, cudaMemcpyDeviceToHost); // copyPastHost: error out-of-bounds /400 bytes.*allocated with 100/
}

CASE(copySwapped) {
    int h[4] = {0};
    cudaMemcpy(h, zeros<int>(4), sizeof h, cudaMemcpyHostToDevice); // copySwapped: error failed-call /contradicts.*need cudaMemcpyDeviceToHost/
}

// An H100 with CUDA 13.0 returns cudaSuccess for each of these seven.
CASE(copyUndefined) {
    int *d = blank<int>(4), *d2 = blank<int>(1), *p, h = 5;
    REQUIRE(!cudaMallocHost(&p, 4));
    REQUIRE(!cudaMemcpy(d, &h, 4, cudaMemcpyHostToHost)); // copyUndefined: error wrong-direction /undefined.*need cudaMemcpyHostToDevice/
    REQUIRE(!cudaMemcpy(d2, d, 4, cudaMemcpyHostToDevice)); // copyUndefined: error wrong-direction /need cudaMemcpyDeviceToDevice/
    REQUIRE(!cudaMemcpy(d + 1, d2, 4, cudaMemcpyDeviceToHost)); // copyUndefined: error wrong-direction /need cudaMemcpyDeviceToDevice/
    REQUIRE(!cudaMemcpy(d + 2, d + 1, 4, cudaMemcpyHostToHost)); // copyUndefined: error wrong-direction /need cudaMemcpyDeviceToDevice/
    REQUIRE(!cudaMemcpy(p, d + 2, 4, cudaMemcpyHostToDevice)); // copyUndefined: error wrong-direction /Swap.*need cudaMemcpyDeviceToHost/
    ++*p;
    REQUIRE(!cudaMemcpy(d + 3, p, 4, cudaMemcpyDeviceToHost)); // copyUndefined: error wrong-direction /Swap.*need cudaMemcpyHostToDevice/
    REQUIRE(!cudaMemcpy(&h, d + 3, 4, cudaMemcpyHostToHost)); // copyUndefined: error wrong-direction /need cudaMemcpyDeviceToHost/
    REQUIRE(h == 6 && cudaGetLastError() == cudaSuccess);
}

CASE(addressOfHostPointer) {
    int *h = (int *)calloc(100, sizeof(int)), *d = zeros<int>(100);
    cudaMemcpy(&h, d, 400, cudaMemcpyDeviceToHost); // addressOfHostPointer: error out-of-bounds /not &h_x/
}

CASE(addressOfDevicePointer) {
    int h[4] = {0}, *d = blank<int>(4);
    cudaMemcpy(&d, h, sizeof h, cudaMemcpyHostToDevice); // addressOfDevicePointer: error failed-call /not &d_x/
}

CASE(freeTwice) {
    int *d = blank<int>(1);
    cudaFree(d);
    cudaFree(d); // freeTwice: error failed-call /already freed/
}

__global__ void twice(float *v) { v[threadIdx.x] *= 2; } // partlyCopied: error uninitialized-read /element 16 .*47 more.*first 64 of its 256 bytes/
CASE(partlyCopied) {
    float h[64] = {0}, *d = blank<float>(64);
    cudaMemcpy(d, h, 64, cudaMemcpyHostToDevice);
    twice<<<1, 64>>>(d);
}

__global__ void afterCopy(float *v) { v[0] += 1; } // blankCopiedOn: error uninitialized-read /never written/
CASE(blankCopiedOn) {
    float *d = zeros<float>(4);
    cudaMemcpy(d, blank<float>(4), 16, cudaMemcpyDeviceToDevice);
    afterCopy<<<1, 1>>>(d);
}

__global__ void sumInto(int *sum) { atomicAdd(sum, 1); } // blankSum: error uninitialized-read /does not clear/
CASE(blankSum) { sumInto<<<1, 8>>>(blank<int>(1)); }

__global__ void leftOver(int *out) {
    __shared__ int value;
    if (blockIdx.x == 0)
        value = 1;
    out[blockIdx.x] = value; // blankShared: error uninitialized-read /block 1.*shared memory starts/
}
CASE(blankShared) { leftOver<<<2, 1>>>(blank<int>(2)); }

__global__ void half(int *v) { v[threadIdx.x] = 1; }
CASE(blankOnHost) {
    static int h[64];
    int *d = blank<int>(64);
    half<<<1, 32>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n", h[40]); // blankOnHost: error uninitialized-read /on the host.*element 40/
}

__global__ void managedSum(int *v) { *v += 1; } // blankManaged: error uninitialized-read /never written/
CASE(blankManaged) {
    needManagedMemory();
    int *v;
    cudaMallocManaged(&v, sizeof *v);
    managedSum<<<1, 1>>>(v);
}

__global__ void tooEarly(int *out, const int *in) {
    __shared__ int staged;
    __pipeline_memcpy_async(&staged, in, 4);
    __pipeline_commit();
    *out = staged; // beforePipelineWait: error uninitialized-read /staged/
    __pipeline_wait_prior(0);
}
CASE(beforePipelineWait) { tooEarly<<<1, 1>>>(blank<int>(1), zeros<int>(1)); }

CASE(copyPastAnArray) {
    float results[16], *d = zeros<float>(17);
    cudaMemcpy(results, d, 17 * sizeof(float), cudaMemcpyDeviceToHost); // copyPastAnArray: error out-of-bounds /68 bytes, but the destination has room for 64/
}

CASE(countForBytes) {
    std::vector<float> results(64);
    cudaMemcpy(results.data(), zeros<float>(64), 64, cudaMemcpyDeviceToHost); // countForBytes: warning short-copy /64 bytes from.*64 floats.*sizeof/
}

CASE(copyOfAVectorObject) {
    std::vector<float> values(64);
    float *d = blank<float>(64);
    cudaMemcpy(d, (void *)&values, 256, cudaMemcpyHostToDevice); // copyOfAVectorObject: error out-of-bounds /source has room for 24.*v.data\(\)/
}

float hostTable[4];
__global__ void readTable(const float *table, float *out) { *out = table[1]; } // hostTable: error host-memory-in-kernel /global variable.*declare it __device__/
CASE(hostTable) { readTable<<<1, 1>>>(hostTable, blank<float>(1)); cudaDeviceSynchronize(); }
