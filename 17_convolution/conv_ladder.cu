// Convolution, steps 1 to 3: each output is a weighted sum of the square of pixels around it. The
// weights move to constant memory, and then the pixels to shared memory.
// Build: nvcc 17_convolution/conv_ladder.cu -o conv_ladder
#include "../common/common.h"

enum { TILE_X = 32, TILE_Y = 16 }; // A block computes one tile, with a thread for each output.
enum { MOST_RADIUS = 7, MOST_WEIGHTS = (2 * MOST_RADIUS + 1) * (2 * MOST_RADIUS + 1) };

__device__ float globalWeights[MOST_WEIGHTS];
__constant__ float constantWeights[MOST_WEIGHTS];

// The host reference. Outside the picture every pixel counts as 0. An index below 0 wraps around to
// a huge size_t, so one comparison guards both ends.
static void convolveOnHost(const float *in, const float *weights, float *out, size_t nx, size_t ny,
                           int radius) {
    int side = 2 * radius + 1;
    for (size_t y = 0; y < ny; y++)
        for (size_t x = 0; x < nx; x++) {
            double sum = 0;
            for (int j = 0; j < side; j++)
                for (int i = 0; i < side; i++)
                    if (x + i - radius < nx && y + j - radius < ny)
                        sum += (double)weights[j * side + i] *
                               in[(y + j - radius) * nx + x + i - radius];
            out[y * nx + x] = (float)sum;
        }
}

// The grid is a plain list of tiles, because gridDim.y stops at 65,535.
__device__ void findTile(size_t nx, size_t *left, size_t *top) {
    unsigned tilesAcross = (unsigned)((nx + TILE_X - 1) / TILE_X);
    *left = (size_t)(blockIdx.x % tilesAcross) * TILE_X;
    *top = (size_t)(blockIdx.x / tilesAcross) * TILE_Y;
}

__device__ float pixelAt(const float *in, size_t nx, size_t ny, size_t x, size_t y) {
    return x < nx && y < ny ? in[y * nx + x] : 0;
}

__device__ __forceinline__ void convolvePixel(const float *in, const float *weights, float *out,
                                              size_t nx, size_t ny, int radius) {
    size_t left, top;
    findTile(nx, &left, &top);
    size_t x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= nx || y >= ny)
        return;
    int side = 2 * radius + 1;
    float sum = 0;
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            sum += weights[j * side + i] * pixelAt(in, nx, ny, x + i - radius, y + j - radius);
    out[y * nx + x] = sum;
}

// Two loads from global memory for each multiply-add.
__global__ void convolveNaive(const float *in, float *out, size_t nx, size_t ny, int radius) {
    convolvePixel(in, globalWeights, out, nx, ny, radius);
}

// All the lanes of a warp want the same weight at once, which is what constant memory is made for.
__global__ void convolveConstant(const float *in, float *out, size_t nx, size_t ny, int radius) {
    convolvePixel(in, constantWeights, out, nx, ny, radius);
}

// The block fetches its tile once, with the halo: the ring of pixels that the tile's rim needs.
__global__ void convolveTiled(const float *in, float *out, size_t nx, size_t ny, int radius) {
    __shared__ float tile[TILE_Y + 2 * MOST_RADIUS][TILE_X + 2 * MOST_RADIUS];
    size_t left, top;
    findTile(nx, &left, &top);

    // There are more pixels than threads, so some threads fetch several.
    for (int j = threadIdx.y; j < TILE_Y + 2 * radius; j += TILE_Y)
        for (int i = threadIdx.x; i < TILE_X + 2 * radius; i += TILE_X)
            tile[j][i] = pixelAt(in, nx, ny, left + i - radius, top + j - radius);
    __syncthreads();

    size_t x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= nx || y >= ny) // Only now: a thread with no output still had pixels to fetch.
        return;
    int side = 2 * radius + 1;
    float sum = 0;
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) // The tile holds the zeros, so this loop needs no guard.
            sum += constantWeights[j * side + i] * tile[threadIdx.y + j][threadIdx.x + i];
    out[y * nx + x] = sum;
}

typedef struct {
    const char *name;
    void (*kernel)(const float *, float *, size_t, size_t, int);
} Rung;

static const Rung rungs[] = {
    {"naive", convolveNaive},
    {"constant weights", convolveConstant},
    {"halo tile", convolveTiled},
};

static void setWeights(const float *h_weights, int count) {
    CHECK(cudaMemcpyToSymbol(globalWeights, h_weights, count * sizeof(float)));
    CHECK(cudaMemcpyToSymbol(constantWeights, h_weights, count * sizeof(float)));
}

static void launchRung(Rung rung, const float *d_in, float *d_out, size_t nx, size_t ny,
                       int radius) {
    unsigned tiles = requireGrid(((nx + TILE_X - 1) / TILE_X) * ((ny + TILE_Y - 1) / TILE_Y));
    rung.kernel<<<tiles, dim3(TILE_X, TILE_Y)>>>(d_in, d_out, nx, ny, radius);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Convolves a picture in three ways.",
                               "--nx 4096|128 --ny 2048|48 --radius 3 --seed 1 --repeat 11 --json");
    if (opt.radius > MOST_RADIUS)
        exitWith(PRIMER_BAD_USAGE, "--radius %d is too large: it can be at most %d.", opt.radius,
                 MOST_RADIUS);
    useDevice(opt.device);
    size_t nx = opt.nx, ny = opt.ny, bytes = nx * ny * sizeof(float);
    int count = (2 * opt.radius + 1) * (2 * opt.radius + 1);
    requireMemory(2 * bytes, 2 * bytes);

    float h_weights[MOST_WEIGHTS];
    float *h_data = (float *)hostMalloc(bytes); // first the input, later the device's results
    float *h_expected = (float *)hostMalloc(bytes);
    fillFloats(h_weights, count, opt.seed);
    fillFloats(h_data, nx * ny, opt.seed);
    convolveOnHost(h_data, h_weights, h_expected, nx, ny, opt.radius);

    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));
    setWeights(h_weights, count);

    for (size_t k = 0; k < sizeof rungs / sizeof rungs[0]; k++) {
        poisonDevice(d_out, bytes);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchRung(rungs[k], d_in, d_out, nx, ny, opt.radius);
        CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
        // All terms are positive, and each rounding is off by at most 6e-8: see chapter 10.
        checkFloats(rungs[k].name, h_expected, h_data, nx * ny, (count + 1) * 6e-8, 0);
        printTiming(rungs[k].name, &timer, 2 * bytes);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
