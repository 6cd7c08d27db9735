// A test: the kernels on --ny rows, or heads, of bfloat16 that repeat after every PERIOD. The
// lessons' references check the first of those, and the device checks that all others equal them.
#include "../../23_tensor_cores/warp_mma.h"
#include "../../common/device_check.h"
#include "../attention_reference.h"
#include "../block_reduce.h"
#include "../held_row.h"

// Each program has a main.
namespace softmax {
#include "../softmax.cu"
}
namespace norms {
#include "../layer_norm.cu"
}
namespace simple {
#include "../attention.cu"
}
namespace flash {
#include "../attention_flash.cu"
}

// An index that wraps at a power of two lands on another row of the period.
enum { PERIOD = 3, TOKENS = 32, SIZE = 64, ROW = TOKENS * SIZE, REPEATED = PERIOD * ROW };

static __global__ void repeatStart(bf16 *values, size_t count) {
    FOR_EACH_INDEX (i, count - REPEATED)
        values[REPEATED + i] = values[i % REPEATED];
}

static __global__ void compareWithStart(Tally *tallies, const bf16 *got, size_t count) {
    FOR_EACH_INDEX (i, count)
        tallyElement(tallies, i, loadValue(BF16, got, i % REPEATED), loadValue(BF16, got, i), 0);
}

static void checkRepeats(const char *what, const Expected *expected, bf16 *d_got, size_t count) {
    bf16 start[REPEATED];
    CHECK(cudaMemcpy(start, d_got, sizeof start, cudaMemcpyDeviceToHost));
    checkExpected(what, expected, BF16, start, REPEATED);
    Tally *d_tallies = startTallies(count);
    compareWithStart<<<sweepBlocks(count), SWEEP_THREADS>>>(d_tallies, d_got, count);
    checkTallies(what, d_tallies, count);
    poisonDevice(d_got, count * sizeof(bf16));
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks the chapter's kernels on the device.", "--ny 4");
    if (opt.ny <= PERIOD || opt.ny > LONGEST_SEQUENCE)
        exitWith(PRIMER_BAD_USAGE, "--ny must be from %d to 2^30.", PERIOD + 1);
    useDevice(opt.device);
    requireKernelFor((const void *)flash::attentionFlash64, 8, 0, "bfloat16 tensor cores");
    size_t rows = opt.ny, count = rows * ROW, bytes = count * sizeof(bf16);
    requireMemory(0, 3 * bytes);
    static Expected expected[REPEATED];
    bf16 h_x[REPEATED], h_twice[REPEATED], *d_x, *d_y, *d_sum;
    CHECK(cudaMalloc(&d_x, bytes));
    CHECK(cudaMalloc(&d_y, bytes));
    CHECK(cudaMalloc(&d_sum, bytes));
    softmax::fillScores(BF16, h_x, PERIOD, ROW, 1, 1);
    CHECK(cudaMemcpy(d_x, h_x, sizeof h_x, cudaMemcpyHostToDevice));
    repeatStart<<<sweepBlocks(count), SWEEP_THREADS>>>(d_x, count);
    poisonDevice(d_y, bytes);

    softmax::softmaxOnHost(BF16, h_x, expected, PERIOD, ROW);
    for (int step = 0; step < softmax::STEPS; step++) {
        softmax::launchSoftmax(step, BF16, d_x, d_y, rows, ROW);
        checkRepeats(softmax::stepNames[step], expected, d_y, count);
    }

    // x is also the update, and its first two rows are the gains and the biases.
    for (size_t i = 0; i < REPEATED; i++)
        storeValue(BF16, h_twice, i, 2 * loadValue(BF16, h_x, i));
    norms::layerNormOnHost(BF16, h_twice, h_x, h_x + ROW, expected, PERIOD, ROW);
    for (int step = 0; step < norms::STEPS; step++) {
        norms::launchLayerNorm(step, BF16, {d_x, d_x, d_x + ROW, d_y, rows, ROW, d_x, d_sum});
        checkRepeats(norms::stepNames[step], expected, d_y, count);
    }

    // x is the queries, the keys and the values.
    attentionOnHost({h_x, h_x, h_x, NULL, PERIOD, TOKENS, TOKENS, SIZE, true}, BF16, expected);
    Attention p = {d_x, d_x, d_x, d_y, (int)rows, TOKENS, TOKENS, SIZE, true};
    simple::launchTiled(p);
    checkRepeats("tiled", expected, d_y, count);
    flash::launchFlash(p);
    checkRepeats("flash", expected, d_y, count);

    CHECK(cudaFree(d_x));
    CHECK(cudaFree(d_y));
    CHECK(cudaFree(d_sum));
    return reportVerified();
}
