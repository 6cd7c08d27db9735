// CUB inside a kernel of your own: each block divides one row of a matrix by the row's sum.
// The library supplies the block's sum, and the kernel does the rest without a second launch.
// Build: nvcc 20_libraries/cub_rows.cu -o cub_rows
#include <cub/block/block_reduce.cuh>

#include "../common/common.h"

enum { BLOCK = 256 };

static void normaliseOnHost(const float *in, float *out, size_t nx, size_t ny) {
    for (size_t y = 0; y < ny; y++) {
        double sum = 0;
        for (size_t x = 0; x < nx; x++)
            sum += in[y * nx + x];
        for (size_t x = 0; x < nx; x++)
            out[y * nx + x] = (float)(in[y * nx + x] / sum);
    }
}

__global__ void normalise(const float *in, float *out, size_t nx) {
    using BlockReduce = cub::BlockReduce<double, BLOCK>; // BLOCK must be the launch's block size.
    __shared__ BlockReduce::TempStorage storage;
    __shared__ double rowSum;

    size_t row = blockIdx.x * nx;
    double own = 0;
    for (size_t x = threadIdx.x; x < nx; x += BLOCK)
        own += in[row + x];

    double sum = BlockReduce(storage).Sum(own); // Every thread calls it,
    if (threadIdx.x == 0)                       // and only thread 0 gets the result.
        rowSum = sum;
    __syncthreads();

    for (size_t x = threadIdx.x; x < nx; x += BLOCK)
        out[row + x] = in[row + x] / (float)rowSum;
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Divides each row by its sum, with cub::BlockReduce.",
                               "--nx 4096|1000 --ny 4096|16 --seed 1 --repeat 11 --json");
    useDevice(opt.device);
    size_t nx = opt.nx, ny = opt.ny, bytes = nx * ny * sizeof(float);
    requireMemory(2 * bytes, 2 * bytes);
    unsigned blocks = requireGrid(ny);

    float *h_data = (float *)hostMalloc(bytes); // first the input, later the device's results
    float *h_expected = (float *)hostMalloc(bytes);
    fillFloats(h_data, nx * ny, opt.seed);
    normaliseOnHost(h_data, h_expected, nx, ny);

    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));
    poisonDevice(d_out, bytes);

    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        normalise<<<blocks, BLOCK>>>(d_in, d_out, nx);
    CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
    checkFloats("rows", h_expected, h_data, nx * ny, 1e-6, 0);
    printTiming("normalise", &timer, 2 * bytes);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
