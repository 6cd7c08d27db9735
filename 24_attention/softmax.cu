// Softmax turns each row of scores into weights that add up to 1. Three kernels read the row three
// times, twice and once. A score of -INFINITY is masked, and a row with no others gives zeros.
// Build: nvcc 24_attention/softmax.cu -o softmax
#include "block_reduce.h"
#include "held_row.h"

// The host reference, in double precision, with the error that each weight may have.
static void softmaxOnHost(Format format, const void *x, Expected *y, size_t rows, size_t n) {
    for (size_t first = 0; first < rows * n; first += n) {
        double top = -DBL_MAX, sum = 0;
        for (size_t i = first; i < first + n; i++)
            top = fmax(top, loadValue(format, x, i));
        for (size_t i = first; i < first + n; i++)
            sum += exp(loadValue(format, x, i) - top);
        for (size_t i = first; i < first + n; i++) {
            double below = top - loadValue(format, x, i);
            y[i].value = isinf(below) ? 0 : exp(-below) / sum;
            // exp turns an error in its argument into the same share of its result.
            double share = sumError(n) + 2 * below * FLT_EPSILON;
            y[i].slack = isinf(below) ? 0 : share * y[i].value + FLT_MIN;
        }
    }
}

enum { THREADS = 256 };

// The maximum starts here. From -INFINITY, a masked score would give inf - inf, which is NaN.
#define LOWEST (-FLT_MAX)

__device__ inline float inverseOrZero(float sum) {
    return sum == 0 ? 0 : 1 / sum;
}

// Step 1. exp(89) is too large for a float, so the row's maximum is first taken from every score.
__global__ void softmaxSafe(Format format, const void *x, void *y, size_t n) {
    size_t first = blockIdx.x * n + threadIdx.x, end = blockIdx.x * n + n;
    float top = LOWEST, sum = 0;
    for (size_t i = first; i < end; i += THREADS)
        top = fmaxf(top, loadValue(format, x, i));
    top = blockMax(top);
    for (size_t i = first; i < end; i += THREADS)
        sum += __expf(loadValue(format, x, i) - top);
    float scale = inverseOrZero(blockSum(sum));
    for (size_t i = first; i < end; i += THREADS)
        storeValue(format, y, i, __expf(loadValue(format, x, i) - top) * scale);
}

// Step 2. The sum is kept relative to the maximum so far, and shrinks whenever that grows.
__global__ void softmaxOnline(Format format, const void *x, void *y, size_t n) {
    size_t first = blockIdx.x * n + threadIdx.x, end = blockIdx.x * n + n;
    float top = LOWEST, sum = 0;
    for (size_t i = first; i < end; i += THREADS) {
        float score = loadValue(format, x, i), newTop = fmaxf(top, score);
        sum = sum * __expf(top - newTop) + __expf(score - newTop);
        top = newTop;
    }
    float rowTop = blockMax(top); // The threads' sums are joined in the same way.
    float scale = inverseOrZero(blockSum(sum * __expf(top - rowTop)));
    for (size_t i = first; i < end; i += THREADS)
        storeValue(format, y, i, __expf(loadValue(format, x, i) - rowTop) * scale);
}

// Step 3. Step 1 again, but its three passes go over registers.
__device__ __forceinline__ void softmaxRow(Format format, const void *x, void *y, unsigned n) {
    float held[HELD], top = LOWEST, sum = 0;
    loadRow(format, x, n, held, -INFINITY); // Past the row's end, scores count as masked.
#pragma unroll
    for (int j = 0; j < HELD; j++)
        top = fmaxf(top, held[j]);
    top = blockMax(top);
#pragma unroll
    for (int j = 0; j < HELD; j++) {
        held[j] = __expf(held[j] - top);
        sum += held[j];
    }
    float scale = inverseOrZero(blockSum(sum));
#pragma unroll
    for (int j = 0; j < HELD; j++)
        held[j] *= scale;
    storeRow(format, y, n, held);
}

__global__ void __launch_bounds__(MOST_THREADS, 2)
    softmaxHeld(Format format, const void *x, void *y, unsigned n) {
    if (format == FP32) // Two calls, so that each is compiled for a constant format.
        softmaxRow(FP32, x, y, n);
    else
        softmaxRow(BF16, x, y, n);
}

enum { SAFE, ONLINE, IN_REGISTERS, STEPS };
static const char *const stepNames[STEPS] = {"safe", "online", "in registers"};

// A block takes a row. Step 2 stands in for step 3 where a block cannot hold one.
static void launchSoftmax(int step, Format format, const void *x, void *y, size_t rows, size_t n) {
    if (step == SAFE)
        softmaxSafe<<<requireGrid(rows), THREADS>>>(format, x, y, n);
    else if (step == ONLINE || !canHold(format, n))
        softmaxOnline<<<requireGrid(rows), THREADS>>>(format, x, y, n);
    else
        softmaxHeld<<<requireGrid(rows), threadsToHold(n)>>>(format, x, y, (unsigned)n);
}

enum { ORDINARY, LARGE, VERY_NEGATIVE, HALF_MASKED, ALL_MASKED, KINDS };

// The rows take turns among the first `kinds` of those.
static void fillScores(Format format, void *x, size_t rows, size_t n, int kinds, unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    for (size_t i = 0; i < rows * n; i++) {
        size_t kind = i / n % kinds;
        float middle = kind == LARGE ? 1000 : kind == VERY_NEGATIVE ? -1000 : 0;
        bool masked = kind == ALL_MASKED || (kind == HALF_MASKED && i % n < n / 2);
        storeValue(format, x, i, masked ? -INFINITY : middle + 8 * fractionAt(sequence, i) - 4);
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Takes the softmax of each row, in FP32 and bfloat16.",
                               "--nx 4096|2048 --ny 16384|10 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t rows = opt.ny, n = opt.nx, count = rows * n, room = count * sizeof(float);
    requireMemory(room + count * sizeof(Expected), 2 * room);
    Expected *expected = (Expected *)hostMalloc(count * sizeof(Expected));
    void *h_values = hostMalloc(room), *d_x, *d_y;
    CHECK(cudaMalloc(&d_x, room));
    CHECK(cudaMalloc(&d_y, room));

    for (int f = FP32; f <= BF16; f++) {
        Format format = (Format)f;
        size_t bytes = count * sizeOf(format);
        fillScores(format, h_values, rows, n, KINDS, opt.seed);
        softmaxOnHost(format, h_values, expected, rows, n);
        CHECK(cudaMemcpy(d_x, h_values, bytes, cudaMemcpyHostToDevice));

        printf("%s%s:\n", nameOf(format),
               canHold(format, n) ? "" : ", where the online kernel stands in for the last");
        double worst = 0;
        for (int step = 0; step < STEPS; step++) {
            poisonDevice(d_y, bytes);
            Timer timer = startTimer(opt.repeat);
            while (timerRunning(&timer))
                launchSoftmax(step, format, d_x, d_y, rows, n);
            CHECK(cudaMemcpy(h_values, d_y, bytes, cudaMemcpyDeviceToHost));
            worst = fmax(worst, checkExpected(stepNames[step], expected, format, h_values, count));
            printTiming(stepNames[step], &timer, 2 * bytes);
        }
        printToleranceUsed(worst);
    }

    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    free(h_values);
    free(expected);
    return reportVerified();
}
