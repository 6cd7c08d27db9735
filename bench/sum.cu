// Our time includes zeroing the total, and we use no scratch memory. cuBLAS has no plain sum, so it
// takes a dot product with ones.
// Operations: sum
#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>

#include "../10_reduction/huge/device_input.h"
#include "harness.h"

#define main ladderLesson
#include "../10_reduction/sum_ladder.cu"
#undef main
#define main tunedLesson
#include "../10_reduction/sum_tuned.cu"
#undef main

struct Size {
    const char *name;
    size_t n;
    double target;
};

static const Size sizes[] = {
    {"2^24", 1 << 24, 1.05},
    {"2^24-3", (1 << 24) - 3, 0},
    {"2^28", 1 << 28, 1.00},
    {"2^28-3", (1 << 28) - 3, 0},
};

static void runSize(const Size &size, cublasHandle_t cublas, const Torch *torch) {
    size_t n = size.n, bytes = n * sizeof(float);
    float *d_in, *d_sum;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_sum, sizeof(float)));
    double expected = fillDeviceForExactSum(d_in, n, 1);

    // A dot product with a 1 that never advances reads the same bytes as a sum.
    const float one = 1;
    float *d_one;
    CHECK(cudaMalloc(&d_one, sizeof one));
    CHECK(cudaMemcpy(d_one, &one, sizeof one, cudaMemcpyHostToDevice));
    void *d_scratch = nullptr;
    size_t scratchBytes = 0;
    CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_in, d_sum, (int)n));
    CHECK(cudaMalloc(&d_scratch, scratchBytes));

    Case sum("sum", size.name, bytes, n);
    sum.target = size.target;
    if (&size == sizes) // The ladder once is enough: at 2^28 its first rung takes half a second.
        for (const Rung &rung : rungs)
            sum.step(rung.name, [=] { launchRung(rung, d_in, n, d_sum); });
    sum.tuned("float4, four loads in flight", [=] { launchTuned(d_in, n, d_sum); });
    sum.peer("CUB DeviceReduce",
             [&] { CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_in, d_sum, (int)n)); });
    sum.peer("cuBLAS dot",
             [=] { CHECK_STATUS(cublasSdot(cublas, (int)n, d_in, 1, d_one, 0, d_sum)); });
    sum.torchPeer(torch, "total", {d_in, d_sum}, {n});
    sum.plainRead();
    sum.run([=] { poisonDevice(d_sum, sizeof(float)); },
            [=] { checkExactSum("sum", expected, d_sum); });

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_sum));
    CHECK(cudaFree(d_one));
    CHECK(cudaFree(d_scratch));
}

void runCases(const Torch *torch) {
    cublasHandle_t cublas;
    CHECK_STATUS(cublasCreate(&cublas));
    // Like everyone else, cuBLAS leaves its result on the device and does not wait for it.
    CHECK_STATUS(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_DEVICE));
    for (const Size &size : sizes)
        if (fitsInMemory(size.name, 0, size.n * sizeof(float)))
            runSize(size, cublas, torch);
    CHECK_STATUS(cublasDestroy(cublas));
}
