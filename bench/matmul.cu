// Every step of chapter 14's matrix multiply beside cuBLAS and PyTorch, all in plain FP32.
// Operations: matmul
#include "harness.h"

#define main naiveLesson
#include "../14_matmul/matmul_naive.cu"
#undef main
#define main tiledLesson
#include "../14_matmul/matmul_tiled.cu"
#undef main
#define main registersLesson
#include "../14_matmul/matmul_registers.cu"
#undef main
#define main pipelinedLesson
#include "../14_matmul/matmul_pipelined.cu"
#undef main
#define main cublasLesson
#include "../14_matmul/matmul_cublas.cu"
#undef main

struct Shape {
    const char *size;
    size_t m, n, k;
    double target;
    bool wholeLadder; // The first steps take seconds to time.
};

static const Shape shapes[] = {
    {"1024^3", 1024, 1024, 1024, 0, false},
    {"4096^3", 4096, 4096, 4096, 0.90, true},
    {"4093^3", 4093, 4093, 4093, 0, false},
};

static void runShape(const Shape &shape, cublasHandle_t cublas, const Torch *torch) {
    size_t m = shape.m, n = shape.n, k = shape.k;
    size_t bytesA = m * k * sizeof(float), bytesB = k * n * sizeof(float);
    size_t bytesC = m * n * sizeof(float), bytes = bytesA + bytesB + bytesC;
    if (!fitsInMemory(shape.size, bytes, bytes))
        return;

    std::vector<float> h_a(m * k), h_b(k * n), h_c(m * n);
    Product product = fillFactors(h_a.data(), h_b.data(), m, n, k, 1);
    float *a, *b, *c;
    CHECK(cudaMalloc(&a, bytesA));
    CHECK(cudaMalloc(&b, bytesB));
    CHECK(cudaMalloc(&c, bytesC));
    CHECK(cudaMemcpy(a, h_a.data(), bytesA, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(b, h_b.data(), bytesB, cudaMemcpyHostToDevice));

    Case multiply("matmul", shape.size, (double)bytes, productFlops(m, n, k));
    multiply.target = shape.target;
    if (shape.wholeLadder) {
        multiply.step("naive", [=] { launchNaive(a, b, c, m, n, k); });
        multiply.step("coalesced", [=] { launchCoalesced(a, b, c, m, n, k); });
        multiply.step("tiled", [=] { launchTiled(a, b, c, m, n, k); });
    }
    multiply.step("register-tiled", [=] { launchRegisters(a, b, c, m, n, k); });
    multiply.tuned("pipelined", [=] { launchPipelined(a, b, c, m, n, k); });
    multiply.peer("cuBLAS sgemm", [=] { launchCublas(cublas, a, b, c, m, n, k); });
    multiply.torchPeer(torch, "matmul", {a, b, c}, {m, n, k});
    // The tolerance is too tight for TF32, so a peer that used the tensor cores would fail here.
    multiply.run([=] { poisonDevice(c, bytesC); },
                 [&] {
                     CHECK(cudaMemcpy(h_c.data(), c, bytesC, cudaMemcpyDeviceToHost));
                     checkProduct("matrix multiply", &product, h_c.data());
                 });

    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(c));
}

void runCases(const Torch *torch) {
    cublasHandle_t cublas;
    CHECK_STATUS(cublasCreate(&cublas));
    for (const Shape &shape : shapes)
        runShape(shape, cublas, torch);
    CHECK_STATUS(cublasDestroy(cublas));
}
