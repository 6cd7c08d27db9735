// Convolution, steps 4 and 5: a thread keeps several outputs in registers, so that each pixel that
// it loads serves many of them. First a column of outputs, then four columns read as float4.
// Build: nvcc 17_convolution/conv_tuned.cu -o conv_tuned
#include "../common/common.h"

enum { BLOCK_X = 32, BLOCK_Y = 4, ROWS = 6 }; // A thread owns ROWS outputs in each of its columns.
enum { MOST_RADIUS = 4, MOST_WEIGHTS = (2 * MOST_RADIUS + 1) * (2 * MOST_RADIUS + 1) };

__constant__ float filter[MOST_WEIGHTS];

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

// Loads `width` pixels, 1 or 4. If it is 4, then 4 divides x and nx: all are inside, or none is.
__device__ __forceinline__ void loadPixels(float *to, const float *in, size_t nx, size_t ny,
                                           size_t x, size_t y, int width, bool guarded) {
    bool inside = !guarded || (x < nx && y < ny);
    if (width == 4) {
        float4 four = inside ? *(const float4 *)&in[y * nx + x] : make_float4(0, 0, 0, 0);
        to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
    } else
        to[0] = inside ? in[y * nx + x] : 0;
}

// `radius`, `width` and `guarded` must be constants. The loops then unroll, the arrays become
// registers, and every `if` but the guards is decided by the compiler.
__device__ __forceinline__ void convolvePatch(const float *in, float *out, size_t nx, size_t ny,
                                              size_t x, size_t y, int radius, int width,
                                              bool guarded) {
    int side = 2 * radius + 1, margin = width == 4 ? 4 : radius; // The halo, in whole loads.

    float sums[ROWS][4] = {};
#pragma unroll
    for (int line = 0; line < ROWS + 2 * radius; line++) {
        float pixels[4 + 2 * MOST_RADIUS];
#pragma unroll
        for (int i = 0; i < width + 2 * margin; i += width)
            loadPixels(&pixels[i], in, nx, ny, x + i - margin, y + line - radius, width, guarded);
#pragma unroll
        for (int row = 0; row < ROWS; row++) // This line lies under row `line - row` of its filter.
            if (line - row >= 0 && line - row < side)
#pragma unroll
                for (int i = 0; i < side; i++)
#pragma unroll
                    for (int col = 0; col < width; col++)
                        sums[row][col] +=
                            filter[(line - row) * side + i] * pixels[margin - radius + col + i];
    }

#pragma unroll
    for (int row = 0; row < ROWS; row++)
        if (x < nx && y + row < ny) {
            size_t at = (y + row) * nx + x;
            const float *sum = sums[row];
            if (width == 4) // Cast, then index. nvcc may split a store to *(float4 *)&out[at].
                ((float4 *)out)[at / 4] = make_float4(sum[0], sum[1], sum[2], sum[3]);
            else
                out[at] = sum[0];
        }
}

// A guard takes more instructions than its load, and only the blocks at the rim need any. A whole
// block takes the same branch, so nothing diverges.
__device__ __forceinline__ void convolveTile(const float *in, float *out, size_t nx, size_t ny,
                                             int radius, int width) {
    size_t tileX = BLOCK_X * width, tileY = BLOCK_Y * ROWS;
    unsigned tilesAcross = (unsigned)((nx + tileX - 1) / tileX);
    size_t left = blockIdx.x % tilesAcross * tileX, top = blockIdx.x / tilesAcross * tileY;
    size_t x = left + threadIdx.x * width, y = top + threadIdx.y * ROWS;
    if (left == 0 || top == 0 || left + tileX + MOST_RADIUS > nx || top + tileY + radius > ny)
        convolvePatch(in, out, nx, ny, x, y, radius, width, true);
    else
        convolvePatch(in, out, nx, ny, x, y, radius, width, false);
}

#define KERNEL(name, radius, width)                                                                \
    __global__ void __launch_bounds__(BLOCK_X *BLOCK_Y)                                            \
        name(const float *__restrict__ in, float *__restrict__ out, size_t nx, size_t ny) {        \
        convolveTile(in, out, nx, ny, radius, width);                                              \
    }
KERNEL(column3x3, 1, 1)
KERNEL(column5x5, 2, 1)
KERNEL(column7x7, 3, 1)
KERNEL(column9x9, 4, 1)
KERNEL(patch3x3, 1, 4)
KERNEL(patch5x5, 2, 4)
KERNEL(patch7x7, 3, 4)
KERNEL(patch9x9, 4, 4)

// float4 needs every row to start on 16 bytes, as the first does when it comes from cudaMalloc.
static int widestLoad(size_t nx) {
    return nx % 4 == 0 ? 4 : 1;
}

static void launchTuned(const float *d_in, float *d_out, size_t nx, size_t ny, int radius,
                        int width) {
    typedef void (*Kernel)(const float *, float *, size_t, size_t);
    const Kernel columns[MOST_RADIUS] = {column3x3, column5x5, column7x7, column9x9};
    const Kernel patches[MOST_RADIUS] = {patch3x3, patch5x5, patch7x7, patch9x9};
    Kernel kernel = width == 4 ? patches[radius - 1] : columns[radius - 1];
    size_t tileX = BLOCK_X * width, tileY = BLOCK_Y * ROWS;
    unsigned tiles = requireGrid(((nx + tileX - 1) / tileX) * ((ny + tileY - 1) / tileY));
    kernel<<<tiles, dim3(BLOCK_X, BLOCK_Y)>>>(d_in, d_out, nx, ny);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Convolves a picture with tiles in registers.",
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
    CHECK(cudaMemcpyToSymbol(filter, h_weights, count * sizeof(float)));

    for (int width = 1; width <= widestLoad(nx); width *= 4) {
        const char *name = width == 4 ? "register patch, float4" : "register column";
        poisonDevice(d_out, bytes);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchTuned(d_in, d_out, nx, ny, opt.radius, width);
        CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
        checkFloats(name, h_expected, h_data, nx * ny, (count + 1) * 6e-8, 0);
        printTiming(name, &timer, 2 * bytes);
    }
    if (widestLoad(nx) == 1)
        printf("The float4 kernel was left out, because 4 does not divide --nx.\n");

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
