// A size is rows x columns of the input. CUB has no transpose.
// Operations: transpose
#include <cublas_v2.h>

#include "harness.h"

#include "../09_memory_spaces/huge/check_transpose.h"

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
    {"16387x16381", 16387, 16381, 1.00},
};

static void runShape(const Shape &shape, cublasHandle_t cublas, const Torch *torch) {
    size_t nx = shape.columns, ny = shape.rows, n = nx * ny, bytes = n * sizeof(float);
    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    uint64_t sequence = fillDeviceFloats(d_in, n, 1);

    Case transpose("transpose", shape.name, 2.0 * bytes, 0);
    transpose.target = shape.target;
    if (nx == ny)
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
    transpose.plainCopy();
    transpose.run([=] { poisonDevice(d_out, bytes); },
                  [=] { checkTranspose(d_out, nx, ny, sequence); });

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
}

void runCases(const Torch *torch) {
    cublasHandle_t cublas;
    CHECK_STATUS(cublasCreate(&cublas));
    for (const Shape &shape : shapes) {
        size_t bytes = shape.rows * shape.columns * sizeof(float);
        if (fitsInMemory(shape.name, 0, 2 * bytes))
            runShape(shape, cublas, torch);
    }
    CHECK_STATUS(cublasDestroy(cublas));
}
