// A stencil is a convolution with few weights. This one is a step of heat flow in a box: each point
// moves towards its six neighbours. A 3D halo costs too much, so each thread goes along z instead.
// Build: nvcc 17_convolution/stencil_3d.cu -o stencil_3d
#include "../common/common.h"

enum { BLOCK_X = 32, BLOCK_Y = 8, LAYERS = 8 };

typedef struct {
    size_t nx, ny, nz;
} Box;

// The walls are held at 0. An index below 0 wraps around to a huge size_t.
__host__ __device__ inline float heatAt(const float *in, Box box, size_t x, size_t y, size_t z) {
    return x < box.nx && y < box.ny && z < box.nz ? in[(z * box.ny + y) * box.nx + x] : 0;
}

static void stepOnHost(const float *in, float *out, Box box) {
    for (size_t z = 0; z < box.nz; z++)
        for (size_t y = 0; y < box.ny; y++)
            for (size_t x = 0; x < box.nx; x++) {
                double around = 0;
                for (int d = -1; d <= 1; d += 2)
                    around += (double)heatAt(in, box, x + d, y, z) + heatAt(in, box, x, y + d, z) +
                              heatAt(in, box, x, y, z + d);
                *out++ = (float)(heatAt(in, box, x, y, z) / 4 + around / 8);
            }
}

// This thread's first point, where a block covers BLOCK_X x BLOCK_Y x `layers` of them.
__device__ __forceinline__ void findPoint(Box box, int layers, size_t *x, size_t *y, size_t *z) {
    unsigned across = (unsigned)((box.nx + BLOCK_X - 1) / BLOCK_X);
    unsigned down = (unsigned)((box.ny + BLOCK_Y - 1) / BLOCK_Y);
    *x = (size_t)(blockIdx.x % across) * BLOCK_X + threadIdx.x;
    *y = (size_t)(blockIdx.x / across % down) * BLOCK_Y + threadIdx.y;
    *z = (size_t)(blockIdx.x / across / down) * layers;
}

__device__ __forceinline__ float sumInLayer(const float *in, Box box, size_t x, size_t y,
                                            size_t z) {
    return heatAt(in, box, x - 1, y, z) + heatAt(in, box, x + 1, y, z) +
           heatAt(in, box, x, y - 1, z) + heatAt(in, box, x, y + 1, z);
}

// Seven loads for each point. Two are in other layers, which other SMs work on and this one's L1
// cache does not hold.
__global__ void stepPoints(const float *__restrict__ in, float *__restrict__ out, Box box) {
    size_t x, y, z;
    findPoint(box, 1, &x, &y, &z);
    if (x >= box.nx || y >= box.ny)
        return;
    float around =
        sumInLayer(in, box, x, y, z) + heatAt(in, box, x, y, z - 1) + heatAt(in, box, x, y, z + 1);
    out[(z * box.ny + y) * box.nx + x] = heatAt(in, box, x, y, z) / 4 + around / 8;
}

// A thread keeps a column along z in registers. Each value is then "above", "here" and "below" in
// turn.
__global__ void stepColumns(const float *__restrict__ in, float *__restrict__ out, Box box) {
    size_t x, y, z;
    findPoint(box, LAYERS, &x, &y, &z);
    if (x >= box.nx || y >= box.ny)
        return;
    float column[LAYERS + 2];
#pragma unroll
    for (int k = 0; k < LAYERS + 2; k++)
        column[k] = heatAt(in, box, x, y, z + k - 1);
#pragma unroll
    for (int k = 0; k < LAYERS; k++) {
        float around = sumInLayer(in, box, x, y, z + k) + column[k] + column[k + 2];
        if (z + k < box.nz)
            out[((z + k) * box.ny + y) * box.nx + x] = column[k + 1] / 4 + around / 8;
    }
}

static void launchStep(bool columns, const float *d_in, float *d_out, Box box) {
    size_t perLayer = ((box.nx + BLOCK_X - 1) / BLOCK_X) * ((box.ny + BLOCK_Y - 1) / BLOCK_Y);
    dim3 block(BLOCK_X, BLOCK_Y);
    if (columns)
        stepColumns<<<requireGrid(perLayer * ((box.nz + LAYERS - 1) / LAYERS)), block>>>(
            d_in, d_out, box);
    else
        stepPoints<<<requireGrid(perLayer * box.nz), block>>>(d_in, d_out, box);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Takes one step of heat flow in a box.",
                               "--nx 512|32 --ny 512|32 --nz 128|32 --seed 1 --repeat 11 --json");
    useDevice(opt.device);
    Box box = {opt.nx, opt.ny, opt.nz};
    size_t points = box.nx * box.ny * box.nz, bytes = points * sizeof(float);
    requireMemory(2 * bytes, 2 * bytes);

    float *h_data = (float *)hostMalloc(bytes); // first the input, later the device's results
    float *h_expected = (float *)hostMalloc(bytes);
    fillFloats(h_data, points, opt.seed);
    stepOnHost(h_data, h_expected, box);

    // Two arrays: updated in place, a point might see its neighbour's old value or its new one.
    float *d_in, *d_out;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));

    for (int columns = 0; columns <= 1; columns++) {
        const char *name = columns ? "a thread for each column of 8" : "a thread for each point";
        poisonDevice(d_out, bytes);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchStep(columns, d_in, d_out, box);
        CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
        checkFloats(name, h_expected, h_data, points, 1e-6, 0);
        printTiming(name, &timer, 2 * bytes);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
