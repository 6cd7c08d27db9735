// Layer norm moves each row to mean 0 and variance 1, and then gives each column a gain and a bias.
// A transformer adds an update to the row just before, and one fused kernel can do both.
// Build: nvcc 24_attention/layer_norm.cu -o layer_norm
#include "block_reduce.h"
#include "held_row.h"

#define EPSILON 1e-5f // It is added to the variance, which is 0 in a row of equal values.

// The host reference, in double precision, with the error that each result may have.
static void layerNormOnHost(Format format, const void *x, const void *gain, const void *bias,
                            Expected *y, size_t rows, size_t n) {
    for (size_t first = 0; first < rows * n; first += n) {
        double mean = 0, meanSize = 0, variance = 0;
        for (size_t i = first; i < first + n; i++) {
            mean += loadValue(format, x, i) / (double)n;
            meanSize += fabsf(loadValue(format, x, i)) / (double)n;
        }
        for (size_t i = first; i < first + n; i++)
            variance += pow(loadValue(format, x, i) - mean, 2) / (double)n;
        for (size_t col = 0; col < n; col++) {
            double scale = loadValue(format, gain, col) / sqrt(variance + EPSILON);
            double centred = loadValue(format, x, first + col) - mean;
            y[first + col].value = centred * scale + loadValue(format, bias, col);
            // One sum's error is in the mean, and the other's in the scale.
            y[first + col].slack = sumError(n) * (meanSize + fabs(centred)) * fabs(scale);
        }
    }
}

typedef struct {
    const void *x, *gain, *bias;
    void *y;
    size_t rows, n;
    const void *update; // Unless this is NULL, x + update is stored in `updated`, and normalised.
    void *updated;
} Norm;

enum { THREADS = 256 };

__global__ void addUpdate(Format format, Norm p) {
    size_t first = blockIdx.x * p.n;
    for (size_t i = first + threadIdx.x; i < first + p.n; i += THREADS)
        storeValue(format, p.updated, i,
                   loadValue(format, p.x, i) + loadValue(format, p.update, i));
}

// Step 1. The mean comes first, and then the squares of the distances from it.
__global__ void layerNormPasses(Format format, Norm p) {
    size_t first = blockIdx.x * p.n;
    float sum = 0, squares = 0;
    for (size_t col = threadIdx.x; col < p.n; col += THREADS)
        sum += loadValue(format, p.x, first + col);
    float mean = blockSum(sum) / (float)p.n;
    for (size_t col = threadIdx.x; col < p.n; col += THREADS) {
        float centred = loadValue(format, p.x, first + col) - mean;
        squares += centred * centred;
    }
    float scale = rsqrtf(blockSum(squares) / (float)p.n + EPSILON);
    for (size_t col = threadIdx.x; col < p.n; col += THREADS) {
        float normal = (loadValue(format, p.x, first + col) - mean) * scale;
        storeValue(format, p.y, first + col,
                   normal * loadValue(format, p.gain, col) + loadValue(format, p.bias, col));
    }
}

// Step 2. The same passes, over a row in registers with zeros after its end.
__device__ __forceinline__ void normaliseHeld(Format format, Norm p, float held[HELD]) {
    unsigned n = (unsigned)p.n;
    float sum = 0, squares = 0, share = 1 / (float)n;
#pragma unroll
    for (int j = 0; j < HELD; j++)
        sum += held[j];
    float mean = blockSum(sum) * share;
#pragma unroll
    for (int j = 0; j < HELD; j++) {
        held[j] -= mean;
        if (columnOf(format, j - j % packLength(format)) < n) // The zeros are not zero any more.
            squares += held[j] * held[j];
    }
    float scale = rsqrtf(blockSum(squares) * share + EPSILON);
#pragma unroll
    for (int j = 0; j < HELD; j += packLength(format)) {
        unsigned col = columnOf(format, j);
        float gain[8], bias[8];
        loadPack(format, p.gain, col, gain, col < n, 0);
        loadPack(format, p.bias, col, bias, col < n, 0);
#pragma unroll
        for (int e = 0; e < packLength(format); e++)
            held[j + e] = held[j + e] * scale * gain[e] + bias[e];
        if (col < n)
            storePack(format, p.y, blockIdx.x * p.n + col, &held[j]);
    }
}

__device__ __forceinline__ void normaliseRow(Format format, Norm p) {
    float held[HELD];
    loadRow(format, p.x, (unsigned)p.n, held, 0);
    normaliseHeld(format, p, held);
}

__global__ void __launch_bounds__(MOST_THREADS, 2) layerNormHeld(Format format, Norm p) {
    if (format == FP32) // Two calls, so that each is compiled for a constant format.
        normaliseRow(FP32, p);
    else
        normaliseRow(BF16, p);
}

// Step 3. The sum stays in registers, so nobody has to read it back.
__device__ __forceinline__ void addAndNormaliseRow(Format format, Norm p) {
    float held[HELD], update[HELD];
    loadRow(format, p.x, (unsigned)p.n, held, 0);
    loadRow(format, p.update, (unsigned)p.n, update, 0);
#pragma unroll
    for (int j = 0; j < HELD; j++)
        held[j] = roundTo(format, held[j] + update[j]); // as if it had been read back
    storeRow(format, p.updated, (unsigned)p.n, held);
    normaliseHeld(format, p, held);
}

__global__ void __launch_bounds__(MOST_THREADS) layerNormFused(Format format, Norm p) {
    if (format == FP32)
        addAndNormaliseRow(FP32, p);
    else
        addAndNormaliseRow(BF16, p);
}

enum { PASSES, IN_REGISTERS, FUSED, STEPS };
static const char *const stepNames[STEPS] = {"add, then three passes", "add, then in registers",
                                             "fused"};

// A block takes a row. Step 1 stands in for the others where a block cannot hold one.
static void launchLayerNorm(int step, Format format, Norm p) {
    if (!canHold(format, p.n))
        step = PASSES;
    if (p.update && step != FUSED) {
        addUpdate<<<requireGrid(p.rows), THREADS>>>(format, p);
        p.x = p.updated;
        p.update = NULL;
    }
    if (step == PASSES)
        layerNormPasses<<<requireGrid(p.rows), THREADS>>>(format, p);
    else if (p.update)
        layerNormFused<<<requireGrid(p.rows), threadsToHold(p.n)>>>(format, p);
    else
        layerNormHeld<<<requireGrid(p.rows), threadsToHold(p.n)>>>(format, p);
}

// Values within 1 of `middle`. Of every three rows, the second lies `offset` higher, and the third
// varies so little that EPSILON matters.
static void fillRows(Format format, void *x, size_t rows, size_t n, float middle, float offset,
                     unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    for (size_t i = 0; i < rows * n; i++) {
        float value = middle + 2 * fractionAt(sequence, i) - 1;
        size_t kind = i / n % 3;
        storeValue(format, x, i, kind == 0 ? value : kind == 1 ? value + offset : value / 1000);
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Adds two matrices, and normalises each row of the sum.",
                               "--nx 4096|2048 --ny 16384|9 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t rows = opt.ny, n = opt.nx, count = rows * n, room = count * sizeof(float);
    requireMemory(5 * room + 2 * count * sizeof(Expected), 4 * room + 2 * n * sizeof(float));
    Expected *expected = (Expected *)hostMalloc(2 * count * sizeof(Expected));
    Expected *expectedSum = expected + count;
    void *h_x = hostMalloc(room), *h_update = hostMalloc(room), *h_out = hostMalloc(room);
    void *h_gain = hostMalloc(n * sizeof(float)), *h_bias = hostMalloc(n * sizeof(float));
    void *d_x, *d_update, *d_updated, *d_y, *d_gain, *d_bias;
    CHECK(cudaMalloc(&d_x, room));
    CHECK(cudaMalloc(&d_update, room));
    CHECK(cudaMalloc(&d_updated, room));
    CHECK(cudaMalloc(&d_y, room));
    CHECK(cudaMalloc(&d_gain, n * sizeof(float)));
    CHECK(cudaMalloc(&d_bias, n * sizeof(float)));
    Norm norm = {d_x, d_gain, d_bias, d_y, rows, n, d_update, d_updated};

    for (int f = FP32; f <= BF16; f++) {
        Format format = (Format)f;
        size_t bytes = count * sizeOf(format);
        fillRows(format, h_x, rows, n, 0, format == FP32 ? 1000 : 30, opt.seed);
        fillRows(format, h_update, rows, n, 0, 0, opt.seed);
        fillRows(format, h_gain, 1, n, 2, 0, opt.seed);
        fillRows(format, h_bias, 1, n, 0, 0, opt.seed);
        for (size_t i = 0; i < count; i++) {
            storeValue(format, h_out, i,
                       loadValue(format, h_x, i) + loadValue(format, h_update, i));
            expectedSum[i].value = loadValue(format, h_out, i);
            expectedSum[i].slack = 0;
        }
        layerNormOnHost(format, h_out, h_gain, h_bias, expected, rows, n);
        CHECK(cudaMemcpy(d_x, h_x, bytes, cudaMemcpyHostToDevice));
        CHECK(cudaMemcpy(d_update, h_update, bytes, cudaMemcpyHostToDevice));
        CHECK(cudaMemcpy(d_gain, h_gain, n * sizeOf(format), cudaMemcpyHostToDevice));
        CHECK(cudaMemcpy(d_bias, h_bias, n * sizeOf(format), cudaMemcpyHostToDevice));

        printf("%s%s:\n", nameOf(format),
               canHold(format, n) ? "" : ", where the first step stands in for the others");
        double worst = 0;
        for (int step = 0; step < STEPS; step++) {
            poisonDevice(d_updated, bytes);
            poisonDevice(d_y, bytes);
            Timer timer = startTimer(opt.repeat);
            while (timerRunning(&timer))
                launchLayerNorm(step, format, norm);
            CHECK(cudaMemcpy(h_out, d_updated, bytes, cudaMemcpyDeviceToHost));
            checkExpected("x + update", expectedSum, format, h_out, count);
            CHECK(cudaMemcpy(h_out, d_y, bytes, cudaMemcpyDeviceToHost));
            worst = fmax(worst, checkExpected(stepNames[step], expected, format, h_out, count));
            printTiming(stepNames[step], &timer, 4 * bytes); // two matrices in, and two out
        }
        printToleranceUsed(worst);
    }

    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_update));
    CHECK(cudaFree(d_updated));
    CHECK(cudaFree(d_y));
    CHECK(cudaFree(d_gain));
    CHECK(cudaFree(d_bias));
    free(h_x);
    free(h_update);
    free(h_out);
    free(h_gain);
    free(h_bias);
    free(expected);
    return reportVerified();
}
