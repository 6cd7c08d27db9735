// A test: both of the lesson's kernels on a matrix that is made and checked on the device.
#include "check_transpose.h"

#define main lesson
#include "../transpose_tuned.cu"
#undef main

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Checks the transpose on the device.", "--nx 68 --ny 65");
    useDevice(opt.device);
    size_t nx = opt.nx, bytes = nx * opt.ny * sizeof(float);
    requireMemory(0, 2 * bytes);
    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    uint64_t sequence = fillDeviceFloats(d_in, nx * opt.ny, 1);

    // At a width of 68, a height of 65 takes the shifted kernel, and then 64 takes the other.
    for (size_t ny = opt.ny; ny + 1 >= opt.ny && ny > 0; ny--) {
        poisonDevice(d_out, bytes);
        launchTuned(d_in, d_out, nx, ny);
        checkTranspose(d_out, nx, ny, sequence);
    }
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    return reportVerified();
}
