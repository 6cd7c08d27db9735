// Values on which a CPU and a GPU differ, or that are undefined. cases.h explains the comments.
// clang-format off
#include "../cases.h"

#include <limits.h>
#include <time.h>

__global__ void toBin(int *out, float x) { *out = (int)(x / x); } // nanToInt: error cast-out-of-range /cast of nan to 'int'.*a GPU gives 0, and a PC -2147483648.*isnan/
CASE(nanToInt) { toBin<<<1, 1>>>(blank<int>(1), 0); }

__global__ void toInt(int *out, double x) { *out = x; } // hugeToInt: warning cast-overflow /a GPU gives 2147483647, and a PC -2147483648/
CASE(hugeToInt) { for (int i = 0; i < 3; i++) toInt<<<1, 1>>>(blank<int>(1), 3e9); }

__global__ void toSize(size_t *out, float x) { *out = (size_t)x; } // negativeToSize: error cast-out-of-range /a GPU gives 0, and a PC 18446744073709551611/
CASE(negativeToSize) { toSize<<<1, 1>>>(blank<size_t>(1), -5.5f); }

__global__ void toByte(unsigned char *out, float x) { *out = (unsigned char)x; } // infinityToByte: error cast-out-of-range /a GPU gives 255, and a PC 0/
CASE(infinityToByte) { toByte<<<1, 1>>>(blank<unsigned char>(1), INFINITY); }

__global__ void average(int *out, int sum, int n) { *out = sum / n; } // divideByZero: error crash /integer division by zero/
CASE(divideByZero) { average<<<1, 1>>>(blank<int>(1), 7, 0); }

__global__ void formats(size_t n) {
    printf("%zd\n", (ssize_t)n); // formats: warning device-printf /%zd.*write %lld/
    printf("%hhd\n", (int)n); // formats: warning device-printf /%hhd/
    printf("100%% of %.*f\n", 2, 3.14); // formats: warning device-printf /%\.\*f.*precision/
#define EIGHT "%d%d%d%d%d%d%d%d"
    printf(EIGHT EIGHT EIGHT EIGHT "%d\n", 1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8, 9); // formats: warning device-printf /more than 32 arguments/
}
CASE(formats) { formats<<<1, 1>>>(5); }

__global__ void mean(double *out, const double *sums, const int *counts) {
    double value = sums[threadIdx.x] / counts[threadIdx.x]; // emptyMean: warning made-nan /at \S+ it is stored in element 0 of out.*0 \/ 0/ on x86_64
    out[threadIdx.x] = 2 * value;
}
CASE(emptyMean) { mean<<<1, 8>>>(blank<double>(8), zeros<double>(8), zeros<int>(8)); }

__global__ void root(float *v) { v[0] = sqrtf(v[1] - 1); } // negativeRoot: warning made-nan /root or logarithm/
__global__ void clamp(float *v) { v[1] = v[0] > 1 ? 1 : v[0]; } // It only passes the NaN on.
CASE(negativeRoot) { float *d = zeros<float>(2); root<<<1, 1>>>(d); clamp<<<1, 1>>>(d); }

__global__ void timesZero(float *out, const float *weights) {
    __shared__ float tile[32];
    if (threadIdx.x < 20)
        tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = weights[threadIdx.x] * tile[threadIdx.x]; // unwrittenTimesZero: error uninitialized-read /element 20 of tile/
}
CASE(unwrittenTimesZero) { timesZero<<<1, 32>>>(blank<float>(32), zeros<float>(32)); }

__global__ void smallest(int *out) {
    __shared__ int tile[2];
    if (threadIdx.x == 0)
        tile[0] = -5;
    __syncthreads();
    if (threadIdx.x == 1)
        *out = min(tile[0], tile[1]); // unwrittenInMinimum: error uninitialized-read /element 1 of tile/
}
CASE(unwrittenInMinimum) { smallest<<<1, 2>>>(blank<int>(1)); }

__global__ void firstOnly(int *out, const int *in) {
    int value = __shfl_sync(~0u, in[threadIdx.x], 0); // droppedFromGlobal: warning unused-read /element 1 of in/
    out[threadIdx.x] = value;
}
CASE(droppedFromGlobal) {
    int *in = blank<int>(32), *out = blank<int>(32), seven = 7;
    cudaMemcpy(in, &seven, sizeof seven, cudaMemcpyHostToDevice);
    firstOnly<<<1, 32>>>(out, in);
    REQUIRE(fetch(out + 31) == 7);
}

__global__ void shortBlock(int *out) {
    int x = 1;
    for (int d = 16; d > 0; d /= 2)
        x += __shfl_down_sync(~0u, x, d); // blockOfTwenty: warning undefined-shuffle /beyond the end of the block/
    if (threadIdx.x == 0)
        *out = x;
}
CASE(blockOfTwenty) { shortBlock<<<1, 20>>>(blank<int>(1)); }

__global__ void shift(int *out, const int *in) { out[threadIdx.x + 1] = in[threadIdx.x] + 1; } // passedTwice: error global-race /of out \(also passed as in\), which/
CASE(passedTwice) { int *d = zeros<int>(9); shift<<<1, 8>>>(d, d); }

__global__ void secondHalf(int *half) { half[threadIdx.x] = 1; } // innerPointer: error out-of-bounds /element 4 of half: element 8 of buffer/
CASE(innerPointer) { secondHalf<<<1, 5>>>(blank<int>(8) + 4); }

CASE(memsetValues) {
    cudaMemset(blank<float>(8), 0.5f * (rand() >= 0), 32); // memsetValues: warning memset-value /0x00, so no element will be 0.5/
    cudaMemsetAsync(blank<int>(8), INT_MAX, 32); // memsetValues: warning memset-value /0xff, so no element will be 2147483647/
}

__global__ void nothing() {}
CASE(eventTimes) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (int i = 0; i < 2; i++) {
        float ms;
        clock_t before = clock();
        cudaEventRecord(start);
        nothing<<<1, 1>>>();
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&ms, start, stop); // eventTimes: note emulated-time /not a GPU's.*--counters/
        REQUIRE(clock() >= before);
    }
}

CASE(hostClock) {
    srand(clock()); // This reading starts no timed stretch.
    nothing<<<1, 1>>>();
    cudaDeviceSynchronize();
    clock_t start = clock(); // hostClock: note emulated-time /--counters/
    nothing<<<1, 1>>>();
    cudaDeviceSynchronize();
    REQUIRE(clock() >= start);
}

__global__ void bump(int *n) { atomicAdd_system(n, 1); }
CASE(hostReadsDuringAtomics) {
    needManagedMemory();
    int *n;
    cudaMallocManaged(&n, sizeof *n);
    *n = 0;
    bump<<<1, 32>>>(n);
    printf("%d\n", *n); // hostReadsDuringAtomics: error missing-wait /pending kernel/
}
