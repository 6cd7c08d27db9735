// A Monte Carlo estimate of pi: of random points in a unit square, pi / 4 lie within 1 of a corner.
// cuRAND can fill an array from the host, or give each thread a generator of its own.
// Build: nvcc 20_libraries/curand_pi.cu -o curand_pi -lcurand
#include <curand.h>
#include <curand_kernel.h>

#include "../common/common.h"

enum { BLOCKS = 64, BLOCK = 256, THREADS = BLOCKS * BLOCK };

__global__ void countStored(const float2 *points, size_t n, unsigned long long *hits) {
    unsigned long long own = 0;
    for (size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x; i < n; i += THREADS)
        own += points[i].x * points[i].x + points[i].y * points[i].y <= 1;
    atomicAdd(hits, own);
}

// No point is ever stored: the generator's state lives in registers.
__global__ void countDrawn(unsigned long long seed, size_t n, unsigned long long *hits) {
    size_t id = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    curandStatePhilox4_32_10_t state;
    curand_init(seed, id, 0, &state); // One seed for all, and a subsequence for each thread.
    unsigned long long own = 0;
    for (size_t i = id; i < n; i += THREADS) {
        float x = curand_uniform(&state), y = curand_uniform(&state);
        own += x * x + y * y <= 1;
    }
    atomicAdd(hits, own);
}

// A random result has no exact reference, but its standard error is known. A right program strays
// beyond five of those about once in two million seeds.
static void checkEstimate(const char *name, const unsigned long long *d_hits, size_t n) {
    unsigned long long hits;
    CHECK(cudaMemcpy(&hits, d_hits, sizeof hits, cudaMemcpyDeviceToHost));
    double pi = acos(-1.0), estimate = 4.0 * (double)hits / (double)n;
    double standardError = sqrt(pi * (4 - pi) / (double)n);
    checkValue(name, pi, estimate, 0, 5 * standardError);
    printf("%-10s  pi = %.5f +- %.5f\n", name, estimate, standardError);
}

static void checkCurand(curandStatus_t status) {
    if (status != CURAND_STATUS_SUCCESS)
        exitWith(PRIMER_FAILED, "cuRAND failed with status %d", (int)status);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Estimates pi from random points.", "--n 1M --seed 1");
    useDevice(opt.device);
    size_t n = opt.n;
    requireMemory(0, n * sizeof(float2));

    float2 *d_points;
    unsigned long long *d_hits;
    CHECK(cudaMalloc(&d_points, n * sizeof(float2)));
    CHECK(cudaMalloc(&d_hits, sizeof *d_hits));

    curandGenerator_t generator;
    checkCurand(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    checkCurand(curandSetPseudoRandomGeneratorSeed(generator, opt.seed));
    checkCurand(curandGenerateUniform(generator, (float *)d_points, 2 * n));
    CHECK(cudaMemset(d_hits, 0, sizeof *d_hits));
    countStored<<<BLOCKS, BLOCK>>>(d_points, n, d_hits);
    CHECK(cudaGetLastError());
    checkEstimate("host API", d_hits, n);

    CHECK(cudaMemset(d_hits, 0, sizeof *d_hits));
    countDrawn<<<BLOCKS, BLOCK>>>(opt.seed, n, d_hits);
    CHECK(cudaGetLastError());
    checkEstimate("device API", d_hits, n);

    checkCurand(curandDestroyGenerator(generator));
    CHECK(cudaFree(d_points));
    CHECK(cudaFree(d_hits));
    return reportVerified();
}
