// cuBLAS has only a matrix add, which is slow on thin shapes, so it gets the data as the squarest
// matrix that the length allows. CUB's `DeviceTransform` needs CUDA 12.9.
// Operations: vector add, matrix add
#include <cub/version.cuh>
#include <cublas_v2.h>
#if CUB_VERSION >= 200800 // DeviceTransform came with CUDA 12.9.
#include <cub/device/device_transform.cuh>
#endif

#include "../02_vector_add/huge/check_sum.h"
#include "harness.h"

#define main vectorLesson
#include "../04_timing/add_tuned.cu"
#undef main
#define main matrixLesson
#include "../05_matrix_add/matrix_add_tuned.cu"
#undef main

struct Plus {
    __device__ float operator()(float a, float b) const {
        return a + b;
    }
};

struct Shape {
    const char *family, *size;
    size_t rows, columns; // a vector is one row
    double target, targetShare;
};

static const Shape shapes[] = {
    {"vector add", "2^20", 1, 1 << 20, 1.00, 0},
    {"vector add", "2^24", 1, 1 << 24, 1.00, 0},
    {"vector add", "2^28", 1, 1 << 28, 0.99, 0.90},
    {"vector add", "2^28-3", 1, (1 << 28) - 3, 0.99, 0},
    {"matrix add", "1024x1024", 1024, 1024, 1.00, 0},
    {"matrix add", "4096x4096", 4096, 4096, 1.00, 0},
    {"matrix add", "16384x16384", 16384, 16384, 0.99, 0.90},
    {"matrix add", "11x24403223", 11, 24403223, 0.99, 0}, // 2^28-3 elements
};

static void runShape(const Shape &shape, const Sum &sum, cublasHandle_t cublas,
                     const Torch *torch) {
    float *a = sum.a, *b = sum.b, *c = sum.c;
    size_t n = shape.rows * shape.columns;
    Case add(shape.family, shape.size, 3.0 * sizeof(float) * n, n);
    add.target = shape.target;
    add.targetShare = shape.targetShare;

    if (shape.rows == 1) {
        for (int step = 0; step < STEPS - 1; step++)
            add.step(stepNames[step], [=] { launchStep(step, a, b, c, n); });
        add.tuned(stepNames[STEPS - 1], [=] { launchStep(STEPS - 1, a, b, c, n); });
    } else {
        add.tuned("as one long vector",
                  [=] { addMatrixTuned(a, b, c, shape.columns, shape.rows); });
    }
#if CUB_VERSION >= 200800
    add.peer("CUB DeviceTransform", [=] {
        CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, n, Plus()));
    });
#endif
    int count = (int)sqrt((double)n);
    while (n % count != 0)
        count--;
    add.peer("cuBLAS geam", [=] {
        const float one = 1;
        int length = (int)(n / count);
        CHECK_STATUS(cublasSgeam(cublas, CUBLAS_OP_N, CUBLAS_OP_N, length, count, &one, a, length,
                                 &one, b, length, c, length));
    });
    add.torchPeer(torch, "add", {a, b, c}, {shape.rows, shape.columns});
    add.plainCopy();
    add.run([=] { poisonDevice(c, n * sizeof(float)); }, [=] { checkSum(shape.family, &sum, n); });
}

void runCases(const Torch *torch) {
    cublasHandle_t cublas;
    CHECK_STATUS(cublasCreate(&cublas));
    size_t most = 0; // Every shape uses the start of the same three arrays.
    for (const Shape &shape : shapes) {
        size_t n = shape.rows * shape.columns;
        if (fitsInMemory(shape.size, 0, 3 * n * sizeof(float)))
            most = std::max(most, n);
    }
    Sum sum = startSum(most);
    for (const Shape &shape : shapes)
        if (shape.rows * shape.columns <= most)
            runShape(shape, sum, cublas, torch);
    freeSum(&sum);
    CHECK_STATUS(cublasDestroy(cublas));
}
