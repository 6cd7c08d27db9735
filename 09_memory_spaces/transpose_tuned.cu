// The padded transpose, tuned until it keeps up with a plain copy.
// Build: nvcc 09_memory_spaces/transpose_tuned.cu -o transpose_tuned
#include "../common/common.h"
#include "transpose_on_host.h"

// A larger tile reads and writes in runs of 256 bytes, which suit DRAM better than runs of 128.
enum { SIDE = 64, THREAD_ROWS = 8, PER_THREAD = SIDE / THREAD_ROWS };
enum { TUNED_THREADS = SIDE * THREAD_ROWS, SECTOR = 8 }; // A sector holds 8 floats.

// Unless 8 divides ny, most rows of the output start within a sector, and a sector that two blocks
// each write in part is slow. So with `shifted`, each run that a block writes starts up to 7 floats
// early, where its sector does. For that the block also reads the 8 rows above its tile.
__host__ __device__ inline size_t tilesDown(size_t ny, bool shifted) {
    return (ny + (shifted ? SECTOR - 1 : 0) + SIDE - 1) / SIDE;
}

// __restrict__ promises that the arrays do not overlap, so the compiler may reorder their accesses.
__device__ __forceinline__ void moveTile(const float *__restrict__ in, float *__restrict__ out,
                                         size_t nx, size_t ny, bool shifted) {
    __shared__ float tile[SECTOR + SIDE][SIDE + 1];

    // Consecutive blocks go down the input, and so along the output.
    unsigned down = (unsigned)tilesDown(ny, shifted);
    size_t top = (size_t)(blockIdx.x % down) * SIDE, left = (size_t)(blockIdx.x / down) * SIDE;

    // Ask for all the values before using any, so that the waits overlap. Above the matrix, y wraps
    // around to a huge number, so one comparison guards both ends.
    float values[1 + PER_THREAD];
    for (int k = shifted ? 0 : 1; k <= PER_THREAD; k++) {
        size_t x = left + threadIdx.x, y = top + k * THREAD_ROWS + threadIdx.y - SECTOR;
        values[k] = x < nx && y < ny ? in[y * nx + x] : 0;
    }
    for (int k = shifted ? 0 : 1; k <= PER_THREAD; k++)
        tile[k * THREAD_ROWS + threadIdx.y][threadIdx.x] = values[k];
    __syncthreads();

    for (int k = 0; k < PER_THREAD; k++) {
        unsigned column = k * THREAD_ROWS + threadIdx.y;
        size_t x = left + column;
        unsigned early = shifted ? (unsigned)x * (unsigned)ny % SECTOR : 0;
        size_t y = top + threadIdx.x - early;
        if (x < nx && y < ny)
            out[x * ny + y] = tile[SECTOR + threadIdx.x - early][column];
    }
}

// Two kernels from one body: in each, `shifted` is a constant.
__global__ void __launch_bounds__(TUNED_THREADS)
    transposeTuned(const float *__restrict__ in, float *__restrict__ out, size_t nx, size_t ny) {
    moveTile(in, out, nx, ny, false);
}

__global__ void __launch_bounds__(TUNED_THREADS)
    transposeShifted(const float *__restrict__ in, float *__restrict__ out, size_t nx, size_t ny) {
    moveTile(in, out, nx, ny, true);
}

static void launchTuned(const float *d_in, float *d_out, size_t nx, size_t ny) {
    bool shifted = ny % SECTOR != 0;
    unsigned tiles = requireGrid((nx + SIDE - 1) / SIDE * tilesDown(ny, shifted));
    if (shifted)
        transposeShifted<<<tiles, dim3(SIDE, THREAD_ROWS)>>>(d_in, d_out, nx, ny);
    else
        transposeTuned<<<tiles, dim3(SIDE, THREAD_ROWS)>>>(d_in, d_out, nx, ny);
    CHECK(cudaGetLastError());
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Transposes a matrix at the speed of a copy.",
                               "--nx 4096|192 --ny 4096|128 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t nx = opt.nx, ny = opt.ny, bytes = nx * ny * sizeof(float);
    requireMemory(2 * bytes, 2 * bytes);

    float *h_data = (float *)hostMalloc(bytes); // first the input, later the device's result
    float *h_expected = (float *)hostMalloc(bytes);
    fillFloats(h_data, nx * ny, opt.seed);
    transposeOnHost(h_data, h_expected, nx, ny);

    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));
    poisonDevice(d_out, bytes);
    launchTuned(d_in, d_out, nx, ny);
    CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
    checkFloats("tuned", h_expected, h_data, nx * ny, 0, 0);

    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchTuned(d_in, d_out, nx, ny);
    printTiming("tuned", &timer, 2 * bytes);

    timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        CHECK(cudaMemcpyAsync(d_out, d_in, bytes, cudaMemcpyDeviceToDevice));
    printTiming("cudaMemcpy, for scale", &timer, 2 * bytes);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
