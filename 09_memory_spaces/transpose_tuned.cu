// The padded transpose, tuned until it keeps up with a plain copy.
// Build: nvcc 09_memory_spaces/transpose_tuned.cu -o transpose_tuned
#include "../common/common.h"
#include "transpose_on_host.h"

// A larger tile reads and writes in runs of 256 bytes, which suit DRAM better than runs of 128.
enum { SIDE = 64, THREAD_ROWS = 8, PER_THREAD = SIDE / THREAD_ROWS };
enum { TUNED_THREADS = SIDE * THREAD_ROWS, SECTOR = 8 }; // A sector holds 8 floats.

// Consecutive blocks go down the input, and so along the output.
__device__ void findTile(unsigned tilesDown, size_t *left, size_t *top) {
    *top = (size_t)(blockIdx.x % tilesDown) * SIDE;
    *left = (size_t)(blockIdx.x / tilesDown) * SIDE;
}

// Moves four floats at a time, so 4 must divide nx and ny. __restrict__ promises that the arrays do
// not overlap, so the compiler may reorder their accesses.
__global__ void __launch_bounds__(TUNED_THREADS)
    transposeAligned(const float4 *__restrict__ in, float4 *__restrict__ out, size_t nx, size_t ny,
                     unsigned tilesDown) {
    __shared__ float tile[SIDE][SIDE + 1];
    size_t left, top;
    findTile(tilesDown, &left, &top);

    // A warp takes 32 floats from each of 4 lines. With the padding, its lanes are in 32 banks.
    unsigned along = threadIdx.x / 32 * 32 + threadIdx.x % 8 * 4;
    unsigned line = threadIdx.y * 4 + threadIdx.x % 32 / 8;

    // Ask for all the values before using any, so that the waits overlap.
    float4 quads[2];
    for (int k = 0; k < 2; k++) {
        size_t x = left + along, y = top + line + 32 * k;
        quads[k] = x < nx && y < ny ? in[(y * nx + x) / 4] : make_float4(0, 0, 0, 0);
    }
    for (int k = 0; k < 2; k++) {
        float *to = &tile[line + 32 * k][along];
        to[0] = quads[k].x, to[1] = quads[k].y, to[2] = quads[k].z, to[3] = quads[k].w;
    }
    __syncthreads();

    for (int k = 0; k < 2; k++) {
        unsigned column = line + 32 * k;
        size_t x = left + column, y = top + along;
        if (x < nx && y < ny)
            out[(x * ny + y) / 4] = make_float4(tile[along][column], tile[along + 1][column],
                                                tile[along + 2][column], tile[along + 3][column]);
    }
}

// For any size. Unless 8 divides ny, most rows of the output start within a sector, and a sector
// that two blocks each write in part is slow. So each run that a block writes starts up to 7 floats
// early, where its sector does. For that the block also reads the 8 rows above its tile.
__global__ void __launch_bounds__(TUNED_THREADS)
    transposeShifted(const float *__restrict__ in, float *__restrict__ out, size_t nx, size_t ny,
                     unsigned tilesDown) {
    __shared__ float tile[SECTOR + SIDE][SIDE + 1];
    size_t left, top;
    findTile(tilesDown, &left, &top);

    // Above the matrix, y wraps around to a huge number, so one comparison guards both ends.
    float values[1 + PER_THREAD];
    for (int k = 0; k <= PER_THREAD; k++) {
        size_t x = left + threadIdx.x, y = top + k * THREAD_ROWS + threadIdx.y - SECTOR;
        values[k] = x < nx && y < ny ? in[y * nx + x] : 0;
    }
    for (int k = 0; k <= PER_THREAD; k++)
        tile[k * THREAD_ROWS + threadIdx.y][threadIdx.x] = values[k];
    __syncthreads();

    for (int k = 0; k < PER_THREAD; k++) {
        unsigned column = k * THREAD_ROWS + threadIdx.y;
        size_t x = left + column;
        unsigned early = (unsigned)x * (unsigned)ny % SECTOR;
        size_t y = top + threadIdx.x - early;
        if (x < nx && y < ny)
            out[x * ny + y] = tile[SECTOR + threadIdx.x - early][column];
    }
}

static void launchTuned(const float *d_in, float *d_out, size_t nx, size_t ny) {
    bool aligned = nx % 4 == 0 && ny % SECTOR == 0 &&
                   ((uintptr_t)d_in | (uintptr_t)d_out) % sizeof(float4) == 0;
    size_t down = (ny + (aligned ? 0 : SECTOR - 1) + SIDE - 1) / SIDE;
    unsigned tiles = requireGrid((nx + SIDE - 1) / SIDE * down);
    dim3 block(SIDE, THREAD_ROWS);
    if (aligned)
        transposeAligned<<<tiles, block>>>((const float4 *)d_in, (float4 *)d_out, nx, ny, down);
    else
        transposeShifted<<<tiles, block>>>(d_in, d_out, nx, ny, down);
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
