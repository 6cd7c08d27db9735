// Every GPU reads one table in managed memory. Without advice its pages move to whichever device
// touched them last. Marked as read-mostly, they are copied to each device and stay there.
// Build: nvcc 21_multi_gpu/managed_sharing.cu -o managed_sharing
#include "parts.h"

enum { ROUNDS = 4 };

static void addOnHost(const int *table, int *sums, size_t n) {
    for (size_t i = 0; i < n; i++)
        sums[i] = ROUNDS * table[i];
}

__global__ void add(const int *table, int *sums, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sums[i] += table[i];
}

static void readEverywhere(const char *label, const int *table, const int *h_expected, size_t n) {
    int parts = countParts(n), *d_sums[MOST_PARTS], *h_sums = (int *)hostMalloc(n * sizeof(int));
    for (int p = 0; p < parts; p++) {
        CHECK(cudaSetDevice(deviceOf(p)));
        CHECK(cudaMalloc(&d_sums[p], n * sizeof(int)));
        CHECK(cudaMemset(d_sums[p], 0, n * sizeof(int)));
    }
    startModelCounts();
    for (int turn = 0; turn < ROUNDS * parts; turn++) {
        CHECK(cudaSetDevice(deviceOf(turn % parts)));
        add<<<blocksFor(n), THREADS>>>(table, d_sums[turn % parts], n);
        CHECK(cudaGetLastError());
        CHECK(cudaDeviceSynchronize());
    }
    double pages = stopModelCounts().pagesOnDemand;
    if (hasModelCounts())
        printf("%-12s %.0f pages moved on demand\n", label, pages);
    for (int p = 0; p < parts; p++) {
        CHECK(cudaMemcpy(h_sums, d_sums[p], n * sizeof(int), cudaMemcpyDeviceToHost));
        checkInts(label, h_expected, h_sums, n);
        CHECK(cudaFree(d_sums[p]));
    }
    free(h_sums);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Shares managed memory between the GPUs.",
                               "--n 1M|10240 --seed 1");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(int);
    requireManagedMemory(bytes);
    requireMemory(3 * bytes, 4 * bytes);
    if (!deviceAttribute(cudaDevAttrConcurrentManagedAccess))
        exitWith(PRIMER_SKIPPED, "this needs a device that takes advice on managed memory.");

    int *h_expected = (int *)hostMalloc(bytes);
    const char *labels[] = {"no advice", "read-mostly", "on the host"};
    for (int way = 0; way < 3; way++) {
        int *table;
        CHECK(cudaMallocManaged(&table, bytes));
        fillInts(table, n, opt.seed, 1, 1000);
        addOnHost(table, h_expected, n);
        if (way == 1)
            CHECK(adviseMemory(table, bytes, cudaMemAdviseSetReadMostly, opt.device));
        if (way == 2) { // Each read then crosses the bus, which suits data that is seldom read.
            CHECK(adviseMemory(table, bytes, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
            for (int device = 0; device < countDevices(); device++)
                CHECK(adviseMemory(table, bytes, cudaMemAdviseSetAccessedBy, device));
        }
        readEverywhere(labels[way], table, h_expected, n);
        CHECK(cudaFree(table));
    }
    free(h_expected);
    return reportVerified();
}
