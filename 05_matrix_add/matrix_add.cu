// Adds two matrices of ny rows and nx columns, with three ways to lay threads over them.
// Build: nvcc -O3 05_matrix_add/matrix_add.cu -o matrix_add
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

// A 1D grid of 1D blocks: each thread walks down one column.
__global__ void addColumns(const float *a, const float *b, float *c, size_t nx, size_t ny) {
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (x < nx)
        for (size_t y = 0; y < ny; y++)
            c[y * nx + x] = a[y * nx + x] + b[y * nx + x];
}

// A 2D grid of 1D blocks: each block covers a strip of one row.
__global__ void addStrips(const float *a, const float *b, float *c, size_t nx, size_t ny) {
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = blockIdx.y;
    if (x < nx && y < ny)
        c[y * nx + x] = a[y * nx + x] + b[y * nx + x];
}

typedef void Kernel(const float *a, const float *b, float *c, size_t nx, size_t ny);

// A grid can be only 65,535 blocks high. That is enough for most matrices, and the loop runs once.
// A taller one is cut into bands of rows, and each band is a matrix of its own.
static void launchBands(Kernel *kernel, dim3 block, const float *d_a, const float *d_b, float *d_c,
                        size_t nx, size_t ny) {
    size_t most = 65535 * (size_t)block.y;
    for (size_t top = 0; top < ny; top += most) {
        size_t rows = ny - top < most ? ny - top : most, first = top * nx;
        dim3 grid(requireGrid((nx + block.x - 1) / block.x), (rows + block.y - 1) / block.y);
        kernel<<<grid, block>>>(d_a + first, d_b + first, d_c + first, nx, rows);
    }
}

// Prints the time only if the result is right, then poisons it for the next kernel.
static void report(const char *label, const Timer *timer, const float *h_expected, float *h_c,
                   float *d_c, size_t n) {
    CHECK(cudaMemcpy(h_c, d_c, n * sizeof(float), cudaMemcpyDeviceToHost));
    checkFloats(label, h_expected, h_c, n, 0, 0);
    printTiming(label, timer, 3 * n * sizeof(float)); // Two matrices read, one written.
    poisonDevice(d_c, n * sizeof(float));
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Adds two matrices with three layouts of threads.",
                     "--nx 8192|256 --ny 8192|100 --block 32x8 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t nx = opt.nx, ny = opt.ny, n = nx * ny, bytes = n * sizeof(float);
    requireMemory(4 * bytes, 3 * bytes);
    dim3 tile = opt.block;
    dim3 strip(tile.x * tile.y); // The same number of threads, in one row.
    printf("%zu columns, %zu rows; 2D blocks of %ux%u, 1D blocks of %u\n", nx, ny, tile.x, tile.y,
           strip.x);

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
    poisonDevice(d_c, bytes);

    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer)) // This also calls cudaGetLastError after each launch.
        launchBands(addTiles, tile, d_a, d_b, d_c, nx, ny);
    report("tiles: 2D grid, 2D blocks", &timer, h_expected, h_c, d_c, n);

    timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        addColumns<<<requireGrid((nx + strip.x - 1) / strip.x), strip>>>(d_a, d_b, d_c, nx, ny);
    report("columns: 1D grid, 1D blocks", &timer, h_expected, h_c, d_c, n);

    timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchBands(addStrips, strip, d_a, d_b, d_c, nx, ny);
    report("strips: 2D grid, 1D blocks", &timer, h_expected, h_c, d_c, n);

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    free(h_a);
    free(h_b);
    free(h_c);
    free(h_expected);
    return reportVerified();
}
