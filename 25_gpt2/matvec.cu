// A matrix times a vector uses each weight once, so it is only as fast as the weights arrive.
// Three ways to ask for them. The last, in product.h, is the one that the model uses.
// Build: nvcc 25_gpt2/matvec.cu -o matvec
#include "product.h"
#include "reference.h" // for linearOnHost

enum { THREADS = 256 };

// Step 1. Neighbouring lanes read addresses that are a whole row apart.
__global__ void threadForEachRow(Format format, Linear p, const float *x, float *y) {
    size_t row = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (row >= (size_t)p.rows)
        return;
    float sum = 0;
    for (int col = 0; col < p.cols; col++)
        sum += loadValue(format, p.weights, row * p.cols + col) * x[col];
    y[row] = sum + loadValue(format, p.bias, row);
}

// Step 2. The loads are coalesced, but each is of 2 or 4 bytes, and every row reads x again.
__global__ void warpForEachRow(Format format, Linear p, const float *x, float *y) {
    size_t row = ((size_t)blockIdx.x * THREADS + threadIdx.x) / 32;
    if (row >= (size_t)p.rows) // A whole warp leaves, so the shuffles miss nobody.
        return;
    float sum = 0;
    for (int col = threadIdx.x % 32; col < p.cols; col += 32)
        sum += loadValue(format, p.weights, row * p.cols + col) * x[col];
    sum = warpSum(sum);
    if (threadIdx.x % 32 == 0)
        y[row] = sum + loadValue(format, p.bias, row);
}

enum { BY_THREAD, BY_WARP, BY_BLOCK, STEPS };
static const char *const stepNames[STEPS] = {"a thread for each row", "a warp for each row",
                                             "a block for a few rows"};

static void launchStep(int step, Format format, Linear p, const float *x, float *y) {
    if (step == BY_THREAD)
        threadForEachRow<<<(p.rows - 1) / THREADS + 1, THREADS>>>(format, p, x, y);
    else if (step == BY_WARP)
        warpForEachRow<<<(p.rows - 1) / (THREADS / 32) + 1, THREADS>>>(format, p, x, y);
    else
        launchProduct<PLAIN>(format, p, x, {y, STORE, FP32, NULL}, {0, false});
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies a matrix by a vector, and adds a bias.",
                               "--nx 768 --ny 50257|64 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t rows = opt.ny, cols = opt.nx, count = rows * cols + rows; // The biases come last.
    size_t room = (count + cols + rows) * sizeof(float);
    requireMemory(room + cols * 2 * sizeof(double) + rows * sizeof(Expected), room);
    if (rows > 1 << 30 || cols > 1 << 30)
        exitWith(PRIMER_BAD_USAGE, "--nx and --ny must be at most 2^30.");
    char *h_weights = (char *)hostMalloc(count * sizeof(float)), *d_weights;
    float *h_x = (float *)hostMalloc(cols * sizeof(float)), *d_x;
    float *h_y = (float *)hostMalloc(rows * sizeof(float)), *d_y;
    double *exactX = (double *)hostMalloc(cols * sizeof(double));
    Expected *expected = (Expected *)hostMalloc(rows * sizeof(Expected));
    CHECK(cudaMalloc(&d_weights, count * sizeof(float)));
    CHECK(cudaMalloc(&d_x, cols * sizeof(float)));
    CHECK(cudaMalloc(&d_y, rows * sizeof(float)));
    fillFloats(h_x, cols, opt.seed);
    for (size_t col = 0; col < cols; col++)
        exactX[col] = h_x[col];
    CHECK(cudaMemcpy(d_x, h_x, cols * sizeof(float), cudaMemcpyHostToDevice));
    bool blockCan = cols % SLICE == 0 && cols <= WIDEST;
    if (!blockCan)
        printf("The last step is left out: --nx must be a multiple of %d, up to %d.\n", SLICE,
               WIDEST);

    for (int f = FP32; f <= BF16; f++) {
        Format format = (Format)f;
        size_t bytes = rows * cols * sizeOf(format);
        Linear h_linear = {(int)rows, (int)cols, NULL, h_weights, h_weights + bytes};
        Linear d_linear = {(int)rows, (int)cols, NULL, d_weights, d_weights + bytes};
        fillLinear(format, h_linear, opt.seed);
        linearOnHost(format, h_linear, exactX, 1, expected);
        CHECK(cudaMemcpy(d_weights, h_weights, count * sizeOf(format), cudaMemcpyHostToDevice));

        printf("%s:\n", nameOf(format));
        double worst = 0;
        for (int step = 0; step < (blockCan ? STEPS : BY_BLOCK); step++) {
            poisonDevice(d_y, rows * sizeof(float));
            Timer timer = startTimer(opt.repeat);
            while (timerRunning(&timer))
                launchStep(step, format, d_linear, d_x, d_y);
            CHECK(cudaMemcpy(h_y, d_y, rows * sizeof(float), cudaMemcpyDeviceToHost));
            worst = fmax(worst, checkExpected(stepNames[step], expected, FP32, h_y, rows));
            printTiming(stepNames[step], &timer, bytes);
        }
        printToleranceUsed(worst);
    }

    CHECK(cudaFree(d_weights));
    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    free(h_weights);
    free(h_x);
    free(h_y);
    free(exactX);
    free(expected);
    return reportVerified();
}
