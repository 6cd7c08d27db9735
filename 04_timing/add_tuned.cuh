// The fast vector add, for any length and any alignment. add_tuned.cu shows the steps that lead
// here, and chapter 05 adds matrices with it.
#pragma once

#include <stdint.h>

#include "../common/common.h"

// With four floats a thread, every size from 128 up is within 1%; the largest measured best.
enum { ADD_THREADS = 1024 };

// Memory answers slowly, so speed comes from having many bytes on their way at once. Here each
// thread asks for all eight of its inputs before it uses the first.
__global__ void addFourEach(const float *a, const float *b, float *c, size_t n) {
    size_t first = (size_t)blockIdx.x * blockDim.x * 4 + threadIdx.x;
    float x[4] = {0}, y[4] = {0};
    for (int k = 0; k < 4; k++) {
        size_t i = first + k * blockDim.x; // Neighbouring threads still read neighbouring floats.
        if (i < n) {
            x[k] = a[i];
            y[k] = b[i];
        }
    }
    for (int k = 0; k < 4; k++) {
        size_t i = first + k * blockDim.x;
        if (i < n)
            c[i] = x[k] + y[k];
    }
}

// The same bytes in a quarter of the instructions: a float4 moves 16 bytes at once. Its address
// must be a multiple of 16, which it is after the first `head` floats. Then come `groups` float4s.
__global__ void addFloat4(const float *a, const float *b, float *c, size_t head, size_t groups,
                          size_t singles) {
    size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (thread < groups) {
        size_t i = head + 4 * thread;
        float4 x = *(const float4 *)&a[i];
        float4 y = *(const float4 *)&b[i];
        *(float4 *)&c[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    }
    if (thread < singles) { // Up to six floats are in no group: the head's, then the tail's.
        size_t i = thread < head ? thread : thread + 4 * groups;
        c[i] = a[i] + b[i];
    }
}

static inline unsigned blocksForFourEach(size_t n) {
    return requireGrid((n + 4 * ADD_THREADS - 1) / (4 * ADD_THREADS));
}

// How many floats lie between p and the next multiple of 16 bytes.
static inline size_t floatsToAlign(const float *p) {
    return (16 - (uintptr_t)p % 16) % 16 / sizeof(float);
}

static inline void addTuned(const float *a, const float *b, float *c, size_t n) {
    size_t head = floatsToAlign(c);
    if (n > head && floatsToAlign(a) == head && floatsToAlign(b) == head) {
        size_t groups = (n - head) / 4, singles = n - 4 * groups;
        addFloat4<<<blocksForFourEach(n), ADD_THREADS>>>(a, b, c, head, groups, singles);
    } else { // No head lines up all three arrays.
        addFourEach<<<blocksForFourEach(n), ADD_THREADS>>>(a, b, c, n);
    }
}
