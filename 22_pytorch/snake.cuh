// The Snake activation, y = x + sin^2(alpha x) / alpha, and its gradient. snake.cu and the PyTorch
// operator both use these. They are templates because PyTorch checks gradients in double.
#pragma once

#include <stddef.h>

enum { SNAKE_THREADS = 256, SNAKE_EACH = 4, SNAKE_TILE = SNAKE_THREADS * SNAKE_EACH };

// A slice such as x[1:] starts at any address, so a thread takes four single values, not a float4.
template <typename T> __global__ void snakeForward(const T *x, T *y, size_t n, T alpha, T inverse) {
    size_t first = (size_t)blockIdx.x * SNAKE_TILE + threadIdx.x;
    T values[SNAKE_EACH];
    for (size_t k = 0; k < SNAKE_EACH; k++) // All four loads start before the first is needed.
        values[k] = first + k * SNAKE_THREADS < n ? x[first + k * SNAKE_THREADS] : 0;
    for (size_t k = 0; k < SNAKE_EACH; k++) {
        T wave = sin(alpha * values[k]);
        if (first + k * SNAKE_THREADS < n)
            y[first + k * SNAKE_THREADS] = values[k] + wave * wave * inverse;
    }
}

// The chain rule: the loss changes with x by dy/dx = 1 + sin(2 alpha x) times its change with y.
template <typename T>
__global__ void snakeBackward(const T *gradY, const T *x, T *gradX, size_t n, T alpha) {
    size_t i = (size_t)blockIdx.x * SNAKE_THREADS + threadIdx.x;
    if (i < n)
        gradX[i] = gradY[i] * (1 + sin(2 * alpha * x[i]));
}

template <typename T>
void launchSnake(const T *d_x, T *d_y, size_t n, T alpha, cudaStream_t stream) {
    unsigned blocks = (unsigned)((n + SNAKE_TILE - 1) / SNAKE_TILE);
    if (n > 0) // A tensor may be empty, and a grid may not.
        snakeForward<<<blocks, SNAKE_THREADS, 0, stream>>>(d_x, d_y, n, alpha, 1 / alpha);
}

template <typename T>
void launchSnakeBackward(const T *d_gradY, const T *d_x, T *d_gradX, size_t n, T alpha,
                         cudaStream_t stream) {
    unsigned blocks = (unsigned)((n + SNAKE_THREADS - 1) / SNAKE_THREADS);
    if (n > 0)
        snakeBackward<<<blocks, SNAKE_THREADS, 0, stream>>>(d_gradY, d_x, d_gradX, n, alpha);
}
