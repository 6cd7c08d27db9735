// Write the backward pass of y = sigmoid(x) * x * g, where sigmoid(x) = 1 / (1 + exp(-x)).
//
// gradY[i] says how the loss changes with y[i]. Set gradX[i] and gradG[i] to how it changes with
// x[i] and with g[i]. All five arrays are in device memory.

#include <math.h>
#include <stddef.h>

__global__ void gateBackwardKernel(const float *gradY, const float *x, const float *g, float *gradX,
                                   float *gradG, size_t n) {
    // BEGIN ANSWER
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float s = 1 / (1 + expf(-x[i]));
    gradX[i] = gradY[i] * g[i] * (s + x[i] * s * (1 - s));
    gradG[i] = gradY[i] * x[i] * s;
    // END ANSWER
}

void gateBackward(const float *gradY, const float *x, const float *g, float *gradX, float *gradG,
                  size_t n) {
    gateBackwardKernel<<<(unsigned)((n + 255) / 256), 256>>>(gradY, x, g, gradX, gradG, n);
}
