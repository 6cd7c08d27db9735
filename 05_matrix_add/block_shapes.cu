// One kernel, one matrix, many block shapes: the answer stays the same, and the speed does not.
// Build: nvcc -O3 05_matrix_add/block_shapes.cu -o block_shapes
#include "../common/common.h"

static void addOnHost(const float *a, const float *b, float *sum, size_t nx, size_t ny) {
    for (size_t y = 0; y < ny; y++)
        for (size_t x = 0; x < nx; x++)
            sum[y * nx + x] = a[y * nx + x] + b[y * nx + x];
}

// A 2D grid of 2D blocks: each block covers a tile.
__global__ void addTiles(const float *a, const float *b, float *c, size_t nx, size_t ny) {
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y;
    if (x < nx && y < ny) {
        size_t i = y * nx + x;
        c[i] = a[i] + b[i];
    }
}

// In bands of at most 65,535 blocks, as in matrix_add.cu.
static void launchTiles(dim3 block, const float *d_a, const float *d_b, float *d_c, size_t nx,
                        size_t ny) {
    size_t most = 65535 * (size_t)block.y;
    for (size_t top = 0; top < ny; top += most) {
        size_t rows = ny - top < most ? ny - top : most, first = top * nx;
        dim3 grid(requireGrid((nx + block.x - 1) / block.x), (rows + block.y - 1) / block.y);
        addTiles<<<grid, block>>>(d_a + first, d_b + first, d_c + first, nx, rows);
    }
}

// First 256 threads, from wide to tall. Then a good width, with too few and with many threads.
static constexpr dim3 shapes[] = {dim3(256, 1), dim3(32, 8),  dim3(16, 16), dim3(8, 32),
                                  dim3(4, 64),  dim3(1, 256), dim3(32, 1),  dim3(32, 32)};

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Times matrix add with blocks of many shapes.",
                               "--nx 8192|256 --ny 8192|64 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t nx = opt.nx, ny = opt.ny, n = nx * ny, bytes = n * sizeof(float);
    requireMemory(4 * bytes, 3 * bytes);
    printf("%zu columns, %zu rows\n", nx, ny);

    float *h_a = (float *)hostMalloc(bytes), *h_b = (float *)hostMalloc(bytes);
    float *h_c = (float *)hostMalloc(bytes), *h_expected = (float *)hostMalloc(bytes);
    fillFloats(h_a, n, opt.seed);
    fillFloats(h_b, n, opt.seed);
    addOnHost(h_a, h_b, h_expected, nx, ny);
    float *d_a, *d_b, *d_c;
    CHECK(cudaMalloc(&d_a, bytes));
    CHECK(cudaMalloc(&d_b, bytes));
    CHECK(cudaMalloc(&d_c, bytes));
    CHECK(cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_b, h_b, bytes, cudaMemcpyHostToDevice));

    for (size_t s = 0; s < sizeof shapes / sizeof shapes[0]; s++) {
        dim3 block = shapes[s];
        char label[32];
        snprintf(label, sizeof label, "block %ux%u", block.x, block.y);

        poisonDevice(d_c, bytes);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchTiles(block, d_a, d_b, d_c, nx, ny);
        CHECK(cudaMemcpy(h_c, d_c, bytes, cudaMemcpyDeviceToHost));
        checkFloats(label, h_expected, h_c, n, 0, 0);
        printTiming(label, &timer, 3 * bytes);
    }

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    free(h_expected);
    return reportVerified();
}
