// Nobody uses tensor cores or TF32. A size is m x n x k. "planned" chooses its tiles and slices
// once, before it is timed; where it cuts k into slices, its time includes adding them up.
// Operations: matmul
#include "harness.h"

#include "../14_matmul/huge/every_step.h"

#define main cublasLesson
#include "../14_matmul/matmul_cublas.cu"
#undef main

struct Shape {
    const char *size;
    size_t m, n, k;
    double target;
    bool wholeLadder; // The first steps take a second to time.
};

static const Shape shapes[] = {
    {"256^3", 256, 256, 256, 0.95, false},     {"512^3", 512, 512, 512, 0.95, false},
    {"1000^3", 1000, 1000, 1000, 0.95, false}, {"1024^3", 1024, 1024, 1024, 0.95, false},
    {"2048^3", 2048, 2048, 2048, 0.95, false}, {"4096^3", 4096, 4096, 4096, 1.00, true},
    {"4093^3", 4093, 4093, 4093, 0, false},    {"64x4096x4096", 64, 4096, 4096, 0.95, false},
};

static void runShape(const Shape &shape, cublasHandle_t cublas, const Torch *torch) {
    size_t m = shape.m, n = shape.n, k = shape.k, bytes = productBytes(m, n, k);
    planned::Plan plan =
        planned::choosePlan(m, n, k, deviceAttribute(cudaDevAttrMultiProcessorCount));
    size_t scratch = planned::scratchBytes(plan, m, n);
    if (!fitsInMemory(shape.size, bytes, bytes + scratch))
        return;
    DeviceProduct product = startProduct(m, n, k, matmulOnHost);
    float *a = product.a, *b = product.b, *c = product.c, *partial;
    CHECK(cudaMalloc(&partial, scratch));

    Case multiply("matmul", shape.size, (double)bytes, productFlops(m, n, k));
    multiply.target = shape.target;
    if (shape.wholeLadder) {
        multiply.step("naive", [=] { naive::launchNaive(a, b, c, m, n, k); });
        multiply.step("coalesced", [=] { naive::launchCoalesced(a, b, c, m, n, k); });
        multiply.step("tiled", [=] { tiled::launchTiled(a, b, c, m, n, k); });
        multiply.step("register-tiled", [=] { registers::launchRegisters(a, b, c, m, n, k); });
    }
    multiply.step("pipelined", [=] { pipelined::launchPipelined(a, b, c, m, n, k); });
    multiply.tuned("planned", [=] { planned::launchPlan(plan, a, b, c, partial, m, n, k); });
    multiply.peer("cuBLAS sgemm", [=] { launchCublas(cublas, a, b, c, m, n, k); });
    multiply.torchPeer(torch, "matmul", {a, b, c}, {m, n, k});
    // The tolerance is too tight for TF32, so a peer that used the tensor cores would fail here.
    multiply.run([=] { poisonDevice(c, m * n * sizeof(float)); },
                 [=] { checkDeviceProduct("matrix multiply", product); });

    CHECK(cudaFree(partial));
    freeProduct(product);
}

void runCases(const Torch *torch) {
    cublasHandle_t cublas;
    CHECK_STATUS(cublasCreate(&cublas));
    for (const Shape &shape : shapes)
        runShape(shape, cublas, torch);
    CHECK_STATUS(cublasDestroy(cublas));
}
