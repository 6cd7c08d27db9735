// The sum to use at work: CUB comes with the toolkit, and is tuned for every GPU. It is C++.
// Build: nvcc 10_reduction/sum_cub.cu -o sum_cub
#include <cub/device/device_reduce.cuh>

#include "../common/common.h"
#include "exact_sum.h"

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Sums an array with CUB.",
                               "--n 16M|16K --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(float);
    requireMemory(bytes, bytes);

    float *h_in = (float *)hostMalloc(bytes);
    double expected = fillForExactSum(h_in, n, opt.seed);
    float *d_in, *d_sum;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_sum, sizeof(float)));
    CHECK(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));
    poisonDevice(d_sum, sizeof(float));

    // Given no scratch memory, CUB sums nothing, and only says how much it needs.
    void *d_scratch = NULL;
    size_t scratchBytes = 0;
    CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_in, d_sum, n));
    CHECK(cudaMalloc(&d_scratch, scratchBytes));
    CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_in, d_sum, n));
    checkExactSum("CUB", expected, d_sum);

    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        CHECK(cub::DeviceReduce::Sum(d_scratch, scratchBytes, d_in, d_sum, n));
    printTiming("cub::DeviceReduce::Sum", &timer, bytes);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_sum));
    CHECK(cudaFree(d_scratch));
    free(h_in);
    return reportVerified();
}
