// Chapter 22's fused activation. PyTorch runs x + sin(alpha * x) ** 2 / alpha into the same output,
// as five kernels when eager, and as one under torch.compile. Its times include Python's call.
// Operations: snake, snake against eager
#include "../common/device_check.h"
#include "harness.h"

#define main snakeLesson
#include "../22_pytorch/snake.cu"
#undef main

static __global__ void expectSnake(const float *x, float *expected, size_t n) {
    FOR_EACH_INDEX (i, n)
        expected[i] = (float)(x[i] + pow(sin((double)ALPHA * x[i]), 2) / ALPHA);
}

void runCases(const Torch *torch) {
    size_t n = (size_t)1 << 28, bytes = n * sizeof(float);
    if (!fitsInMemory("2^28", 0, 8 * bytes)) // Eager PyTorch needs room between its kernels.
        return;
    float *d_x, *d_y, *d_expected, *d_scratch;
    for (float **array : {&d_x, &d_y, &d_expected, &d_scratch})
        CHECK(cudaMalloc(array, bytes));
    fillDeviceFloats(d_x, n, 1);
    expectSnake<<<sweepBlocks(n), SWEEP_THREADS>>>(d_x, d_expected, n);

    for (bool compiled : {true, false}) {
        Case snake(compiled ? "snake" : "snake against eager", "2^28", 2.0 * bytes, 0);
        snake.target = compiled ? 0.95 : 2;
        if (compiled)
            snake.step("five kernels", [=] { launchUnfused(d_x, d_y, d_scratch, n); });
        snake.tuned("fused", [=] { launchSnake(d_x, d_y, n, ALPHA, 0); });
        snake.torchPeer(torch, "snake", {d_x, d_y}, {n, compiled});
        if (compiled)
            snake.plainCopy();
        snake.run([=] { poisonDevice(d_y, bytes); },
                  [=] { checkDeviceFloats("snake", d_expected, d_y, n, 0, 2e-6); });
    }
    for (float *array : {d_x, d_y, d_expected, d_scratch})
        CHECK(cudaFree(array));
}
