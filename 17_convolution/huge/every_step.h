// The convolution programs, each in a namespace because they share names, and a check of their
// results on the device. For huge tests and benchmarks.
#pragma once

#include "../../common/device_check.h"

namespace ladder {
#include "../conv_ladder.cu"
}
namespace tuned {
#include "../conv_tuned.cu"
}

typedef struct {
    float *in, *weights, *out;
    size_t nx, ny;
    int radius;
} Convolution;

static inline Convolution startConvolution(size_t nx, size_t ny, int radius) {
    Convolution c = {NULL, NULL, NULL, nx, ny, radius};
    size_t bytes = nx * ny * sizeof(float);
    int count = (2 * radius + 1) * (2 * radius + 1);
    requireMemory(0, 2 * bytes);
    float h_weights[tuned::MOST_WEIGHTS];
    fillFloats(h_weights, count, 1);
    CHECK(cudaMalloc(&c.in, bytes));
    CHECK(cudaMalloc(&c.out, bytes));
    CHECK(cudaMalloc(&c.weights, count * sizeof(float)));
    CHECK(cudaMemcpy(c.weights, h_weights, count * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(tuned::filter, h_weights, count * sizeof(float)));
    ladder::setWeights(h_weights, count);
    fillDeviceFloats(c.in, nx * ny, 1);
    poisonDevice(c.out, bytes);
    return c;
}

static __global__ void compareConvolution(Tally *tallies, Convolution c) {
    long long nx = c.nx, ny = c.ny;
    FOR_EACH_INDEX (at, c.nx * c.ny) {
        long long column = at % nx, row = at / nx;
        const float *weight = c.weights;
        double sum = 0;
        for (long long y = row - c.radius; y <= row + c.radius; y++)
            for (long long x = column - c.radius; x <= column + c.radius; x++, weight++)
                if (x >= 0 && x < nx && y >= 0 && y < ny)
                    sum += (double)*weight * c.in[y * nx + x];
        tallyElement(tallies, at, sum, c.out[at], 5e-6 * sum); // 82 roundings; too tight for TF32
    }
}

// Checks every output, and poisons them for the next kernel.
static inline void checkConvolution(const char *what, Convolution c) {
    Tally *d_tallies = startTallies(c.nx * c.ny);
    compareConvolution<<<sweepBlocks(c.nx * c.ny), SWEEP_THREADS>>>(d_tallies, c);
    checkTallies(what, d_tallies, c.nx * c.ny);
    poisonDevice(c.out, c.nx * c.ny * sizeof(float));
}

static inline void freeConvolution(Convolution c) {
    CHECK(cudaFree(c.in));
    CHECK(cudaFree(c.weights));
    CHECK(cudaFree(c.out));
}
