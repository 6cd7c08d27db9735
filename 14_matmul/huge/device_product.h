// A product whose result stays on the device and is checked there, for huge tests and benchmarks.
#pragma once

#include "../../common/device_check.h"
#include "../product.h"

typedef struct {
    float *a, *b, *c;
    size_t m, n, k;
    Product *product; // on the device too
} DeviceProduct;

static inline size_t productBytes(size_t m, size_t n, size_t k) {
    return (m * k + k * n + m * n) * sizeof(float);
}

static inline DeviceProduct startProduct(size_t m, size_t n, size_t k, HostMatmul matmul) {
    size_t bytesA = m * k * sizeof(float), bytesB = k * n * sizeof(float);
    requireMemory(bytesA + bytesB, productBytes(m, n, k));
    float *h_a = (float *)hostMalloc(bytesA), *h_b = (float *)hostMalloc(bytesB);
    Product product = fillFactors(h_a, h_b, m, n, k, 1, matmul);

    DeviceProduct p = {NULL, NULL, NULL, m, n, k, NULL};
    CHECK(cudaMalloc(&p.a, bytesA));
    CHECK(cudaMalloc(&p.b, bytesB));
    CHECK(cudaMalloc(&p.c, m * n * sizeof(float)));
    CHECK(cudaMalloc(&p.product, sizeof product));
    CHECK(cudaMemcpy(p.a, h_a, bytesA, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(p.b, h_b, bytesB, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(p.product, &product, sizeof product, cudaMemcpyHostToDevice));
    poisonDevice(p.c, m * n * sizeof(float));
    free(h_a);
    free(h_b);
    return p;
}

static __global__ void compareProduct(Tally *tallies, DeviceProduct p) {
    FOR_EACH_INDEX (i, p.m * p.n) {
        double limit, expected = expectedAt(p.product, i / p.n, i % p.n, &limit);
        tallyElement(tallies, i, expected, p.c[i], limit);
    }
}

// Checks every element of C, and poisons them for the next kernel.
static inline void checkDeviceProduct(const char *what, DeviceProduct p) {
    Tally *d_tallies = startTallies(p.m * p.n);
    compareProduct<<<sweepBlocks(p.m * p.n), SWEEP_THREADS>>>(d_tallies, p);
    checkTallies(what, d_tallies, p.m * p.n);
    poisonDevice(p.c, p.m * p.n * sizeof(float));
}

static inline void freeProduct(DeviceProduct p) {
    CHECK(cudaFree(p.a));
    CHECK(cudaFree(p.b));
    CHECK(cudaFree(p.c));
    CHECK(cudaFree(p.product));
}
