// A test: both kernels of the lesson, on a matrix that is made and checked on the device.
#include "../../common/device_check.h"

#define main lesson
#include "../cluster_normalize.cu"
#undef main

__global__ void sumRows(double *sums, size_t nx, size_t ny, uint64_t input) {
    FOR_EACH_INDEX (row, ny) {
        double sum = 0;
        for (size_t x = 0; x < nx; x++)
            sum += floatAt(input, row * nx + x);
        sums[row] = sum;
    }
}

__global__ void compareRows(Tally *tallies, const float *out, const double *sums, size_t nx,
                            size_t n, uint64_t input) {
    FOR_EACH_INDEX (i, n) {
        double expected = floatAt(input, i) / sums[i / nx];
        tallyElement(tallies, i, expected, out[i], 1e-5 * expected);
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks both kernels on the device.", "--nx 9 --ny 7");
    useDevice(opt.device);
    requireClusters((const void *)clusterPerRow);
    size_t nx = opt.nx, ny = opt.ny, n = nx * ny, bytes = n * sizeof(float);
    requireMemory(0, 2 * bytes + ny * sizeof(double));
    allowSharedBytes(nx);
    float *d_in, *d_out;
    double *d_sums;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_sums, ny * sizeof(double)));
    uint64_t input = fillDeviceFloats(d_in, n, 1);
    sumRows<<<sweepBlocks(ny), SWEEP_THREADS>>>(d_sums, nx, ny, input);
    CHECK(cudaGetLastError());

    for (int clustered = 0; clustered < 2; clustered++) {
        poisonDevice(d_out, bytes);
        launchNormalize(clustered, d_in, d_out, nx, ny);
        Tally *d_tallies = startTallies(n);
        compareRows<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, d_out, d_sums, nx, n, input);
        checkTallies(clustered ? "a cluster per row" : "a block per row", d_tallies, n);
    }
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_sums));
    return reportVerified();
}
