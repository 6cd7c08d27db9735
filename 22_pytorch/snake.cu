// Fusion: one kernel in place of the five that PyTorch launches for the Snake activation.
// The fused kernels are in snake.cuh, which the operator in package/ uses too.
// Build: nvcc 22_pytorch/snake.cu -o snake
#include "../common/common.h"
#include "snake.cuh"

const float ALPHA = 1.5f;

double snakeOnHost(double x) {
    return x + pow(sin(ALPHA * x), 2) / ALPHA;
}

// Measured, not derived, so that a slip in the calculus is not repeated here.
double slopeOnHost(double x) {
    return (snakeOnHost(x + 1e-5) - snakeOnHost(x - 1e-5)) / 2e-5;
}

enum Step { SCALE, SINE, SQUARE, DIVIDE, ADD };

// What eager PyTorch does: each operation is a kernel, and its result goes to memory.
__global__ void oneStep(Step step, const float *in, const float *x, float *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float value = in[i];
    out[i] = step == SCALE    ? ALPHA * value
             : step == SINE   ? sinf(value)
             : step == SQUARE ? value * value
             : step == DIVIDE ? value / ALPHA
                              : x[i] + value;
}

void launchUnfused(const float *d_x, float *d_y, float *d_scratch, size_t n) {
    unsigned blocks = requireGrid((n + 255) / 256);
    oneStep<<<blocks, 256>>>(SCALE, d_x, d_x, d_y, n);
    oneStep<<<blocks, 256>>>(SINE, d_y, d_x, d_scratch, n);
    oneStep<<<blocks, 256>>>(SQUARE, d_scratch, d_x, d_y, n);
    oneStep<<<blocks, 256>>>(DIVIDE, d_y, d_x, d_scratch, n);
    oneStep<<<blocks, 256>>>(ADD, d_scratch, d_x, d_y, n);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Fuses five element-wise kernels into one.",
                               "--n 2^24|8192 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(float);
    requireMemory(4 * bytes, 3 * bytes);

    float *h_x = (float *)hostMalloc(bytes), *h_gradY = (float *)hostMalloc(bytes);
    float *h_expected = (float *)hostMalloc(bytes), *h_got = (float *)hostMalloc(bytes);
    fillFloatsBetween(h_x, n, opt.seed, -4, 4);
    fillFloatsBetween(h_gradY, n, opt.seed, -1, 1);
    float *d_x, *d_y, *d_other;
    CHECK(cudaMalloc(&d_x, bytes));
    CHECK(cudaMalloc(&d_y, bytes));
    CHECK(cudaMalloc(&d_other, bytes));
    CHECK(cudaMemcpy(d_x, h_x, bytes, cudaMemcpyHostToDevice));

    // Rounding alpha * x moves an angle of up to 12 by 5e-7, and the result by about as much.
    const double tolerance = 2e-6;
    for (size_t i = 0; i < n; i++)
        h_expected[i] = (float)snakeOnHost(h_x[i]);
    for (int fused = 0; fused < 2; fused++) {
        const char *name = fused ? "fused" : "five kernels";
        poisonDevice(d_y, bytes);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            fused ? launchSnake(d_x, d_y, n, ALPHA, 0) : launchUnfused(d_x, d_y, d_other, n);
        CHECK(cudaMemcpy(h_got, d_y, bytes, cudaMemcpyDeviceToHost));
        checkFloats(name, h_expected, h_got, n, 0, tolerance);
        printTiming(name, &timer, 2 * bytes); // The least that any kernel could move.
    }

    for (size_t i = 0; i < n; i++)
        h_expected[i] = (float)(h_gradY[i] * slopeOnHost(h_x[i]));
    CHECK(cudaMemcpy(d_other, h_gradY, bytes, cudaMemcpyHostToDevice));
    poisonDevice(d_y, bytes);
    launchSnakeBackward(d_other, d_x, d_y, n, ALPHA, 0);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(h_got, d_y, bytes, cudaMemcpyDeviceToHost));
    checkFloats("the gradient", h_expected, h_got, n, 0, tolerance);

    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    CHECK(cudaFree(d_other));
    free(h_x);
    free(h_gradY);
    free(h_expected);
    free(h_got);
    return reportVerified();
}
