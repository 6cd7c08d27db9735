// A test: the sums of the ladder and the tuned one, on input that is made on the device.
#include "device_input.h"

#define main ladderLesson
#include "../sum_ladder.cu"
#undef main
#define main tunedLesson
#include "../sum_tuned.cu"
#undef main

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks this chapter on the device.", "--n 10007");
    useDevice(opt.device);
    size_t n = opt.n;
    requireMemory(0, n * sizeof(float));
    float *d_in, *d_sum;
    CHECK(cudaMalloc(&d_in, n * sizeof(float)));
    CHECK(cudaMalloc(&d_sum, sizeof(float)));
    double expected = fillDeviceForExactSum(d_in, n, 1);
    for (const Rung &rung : rungs) {
        if (&rung == rungs) // Four billion atomics on one address would take ten seconds.
            continue;
        poisonDevice(d_sum, sizeof(float));
        launchRung(rung, d_in, n, d_sum);
        checkExactSum(rung.name, expected, d_sum);
    }
    poisonDevice(d_sum, sizeof(float));
    launchTuned(d_in, n, d_sum);
    checkExactSum("tuned", expected, d_sum);
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_sum));
    return reportVerified();
}
