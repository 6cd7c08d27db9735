// half and bfloat16 both have 16 bits. One keeps more digits, the other a float's range, and
// neither can hold a long sum.
// Build: nvcc 23_tensor_cores/small_floats.cu -o small_floats
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../common/common.h"

typedef struct {
    int bits;            // significant ones
    int lowest, highest; // The least step is 2^lowest, and every finite size is below 2^highest.
} Limits;

static const Limits halfLimits = {11, -24, 16}, bfloatLimits = {8, -133, 128};

// The host reference: the nearest number that the format has. A tie goes to the even one.
static float roundOnHost(Limits limits, float value) {
    int exponent;
    frexp(value, &exponent);
    double step = exp2(fmax(exponent - limits.bits, limits.lowest));
    double nearest = nearbyint(value / step) * step;
    return fabs(nearest) < exp2(limits.highest) ? (float)nearest : copysignf(INFINITY, value);
}

enum { THREADS = 256, ONES = 5000 };

__global__ void roundBothWays(const float *x, float *asHalf, float *asBfloat, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        asHalf[i] = __half2float(__float2half(x[i]));
        asBfloat[i] = __bfloat162float(__float2bfloat16(x[i]));
    }
}

__global__ void addOnes(float *sums) {
    float inHalf = 0, inBfloat = 0, inFloat = 0;
    for (int i = 0; i < ONES; i++) {
        inHalf = __half2float(__float2half(inHalf + 1));
        inBfloat = __bfloat162float(__float2bfloat16(inBfloat + 1));
        inFloat += 1;
    }
    sums[0] = inHalf;
    sums[1] = inBfloat;
    sums[2] = inFloat;
}

static const float shown[] = {3.14159265f, 1.001f, 257, 70000, 1e-8f};
enum { SHOWN = sizeof shown / sizeof shown[0] };

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Rounds floats to half and to bfloat16.", "--n 1M|10007 --seed 1");
    useDevice(opt.device);
    size_t n = SHOWN + opt.n, bytes = n * sizeof(float);
    requireMemory(4 * bytes, 3 * bytes);
    float *h_x = (float *)hostMalloc(bytes), *h_expected = (float *)hostMalloc(bytes);
    float *h_half = (float *)hostMalloc(bytes), *h_bfloat = (float *)hostMalloc(bytes);
    fillFloatsBetween(h_x, n, opt.seed, -1, 1);
    for (size_t i = 0; i < n; i++) // Sizes go from far below half's range to far above it.
        h_x[i] = i < SHOWN ? shown[i] : ldexpf(h_x[i], (int)(i % 61) - 30);

    float *d_x, *d_half, *d_bfloat;
    CHECK(cudaMalloc(&d_x, bytes));
    CHECK(cudaMalloc(&d_half, bytes));
    CHECK(cudaMalloc(&d_bfloat, bytes));
    CHECK(cudaMemcpy(d_x, h_x, bytes, cudaMemcpyHostToDevice));
    poisonDevice(d_half, bytes);
    poisonDevice(d_bfloat, bytes);
    roundBothWays<<<requireGrid((n + THREADS - 1) / THREADS), THREADS>>>(d_x, d_half, d_bfloat, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(h_half, d_half, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(h_bfloat, d_bfloat, bytes, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < n; i++)
        h_expected[i] = roundOnHost(halfLimits, h_x[i]);
    checkFloats("half", h_expected, h_half, n, 0, 0);
    for (size_t i = 0; i < n; i++)
        h_expected[i] = roundOnHost(bfloatLimits, h_x[i]);
    checkFloats("bfloat16", h_expected, h_bfloat, n, 0, 0);

    printf("%12s %12s %12s\n", "float", "half", "bfloat16");
    for (int i = 0; i < SHOWN; i++)
        printf("%12.7g %12.7g %12.7g\n", h_x[i], h_half[i], h_bfloat[i]);

    // A sum stops growing at 2^bits, where the next number that the format has is 2 away.
    float sums[3], expected[3] = {exp2f(halfLimits.bits), exp2f(bfloatLimits.bits), ONES};
    poisonDevice(d_x, sizeof sums);
    addOnes<<<1, 1>>>(d_x);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(sums, d_x, sizeof sums, cudaMemcpyDeviceToHost));
    checkFloats("sums of ones", expected, sums, 3, 0, 0);
    printf("%12g %12g %12g  is the sum of %d ones\n", sums[2], sums[0], sums[1], ONES);

    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_half));
    CHECK(cudaFree(d_bfloat));
    free(h_x);
    free(h_expected);
    free(h_half);
    free(h_bfloat);
    return reportVerified();
}
