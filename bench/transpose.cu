// Chapter 09's transposes beside cuBLAS and PyTorch. CUB has no transpose.
// Operations: transpose
#include <cublas_v2.h>

#include "harness.h"

#define main ladderLesson
#include "../09_memory_spaces/transpose.cu"
#undef main
#define main tunedLesson
#include "../09_memory_spaces/transpose_tuned.cu"
#undef main

struct Shape {
    const char *name;
    size_t rows, columns;
    double target;
};

static const Shape shapes[] = {
    {"4096x4096", 4096, 4096, 1.05},
    {"4093x4099", 4093, 4099, 0},
    {"16384x16384", 16384, 16384, 1.00},
    {"16387x16381", 16387, 16381, 0},
};

static void runShape(const Shape &shape, cublasHandle_t cublas, const Torch *torch) {
    size_t nx = shape.columns, ny = shape.rows, n = nx * ny, bytes = n * sizeof(float);
    float *h_expected = (float *)hostMalloc(bytes), *h_data, *d_in, *d_out;
    CHECK(cudaMallocHost(&h_data, bytes));
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    fillFloats(h_data, n, 1);
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));
    transposeOnHost(h_data, h_expected, nx, ny);

    Case transpose("transpose", shape.name, 2.0 * bytes, 0);
    transpose.target = shape.target;
    if (shape.target > 0)
        for (int step = 0; step < STEPS; step++)
            transpose.step(stepNames[step], [=] { launchStep(step, d_in, d_out, nx, ny); });
    transpose.tuned("64x64 tiles, loads first", [=] { launchTuned(d_in, d_out, nx, ny); });
    transpose.peer("cuBLAS geam", [=] {
        // Column-major: out (ny by nx) = 1 * in (nx by ny), transposed, + 0 * out, which is not
        // read.
        const float one = 1, zero = 0;
        CHECK_STATUS(cublasSgeam(cublas, CUBLAS_OP_T, CUBLAS_OP_N, (int)ny, (int)nx, &one, d_in,
                                 (int)nx, &zero, d_out, (int)ny, d_out, (int)ny));
    });
    transpose.torchPeer(torch, "transpose", {d_in, d_out}, {ny, nx});
    transpose.scale("a plain copy",
                    [=] { CHECK(cudaMemcpyAsync(d_out, d_in, bytes, cudaMemcpyDeviceToDevice)); });
    transpose.run([=] { poisonDevice(d_out, bytes); },
                  [=] { checkOnDevice("transpose", h_expected, d_out, h_data, n); });

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFreeHost(h_data));
    free(h_expected);
}

void runCases(const Torch *torch) {
    cublasHandle_t cublas;
    CHECK_STATUS(cublasCreate(&cublas));
    for (const Shape &shape : shapes) {
        size_t bytes = shape.rows * shape.columns * sizeof(float);
        if (fitsInMemory(shape.name, 2 * bytes, 2 * bytes))
            runShape(shape, cublas, torch);
    }
    CHECK_STATUS(cublasDestroy(cublas));
}
