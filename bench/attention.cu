// Softmax and layer norm are compared with the faster of eager and compiled PyTorch. Attention is
// in bfloat16, on uniformly random numbers, and a size is sequences x heads x length x head size.
// Its ratio is to PyTorch's flash back end; the cuDNN back end is verified and shown, for scale.
// Operations: softmax, layer norm, attention
#include "../23_tensor_cores/warp_mma.h"
#include "../24_attention/attention_reference.h"
#include "../24_attention/block_reduce.h"
#include "../24_attention/held_row.h"
#include "harness.h"

// Each program has a main.
namespace softmax {
#include "../24_attention/softmax.cu"
}
namespace norms {
#include "../24_attention/layer_norm.cu"
}
namespace simple {
#include "../24_attention/attention.cu"
}
namespace flash {
#include "../24_attention/attention_flash.cu"
}

// An output on the device, and what it should hold.
struct Output {
    Format format;
    size_t count;
    void *d_values, *h_values;
    Expected *expected;
    Action collect;

    Output(Format format, size_t count, const Torch *torch)
        : format(format), count(count), h_values(hostMalloc(bytes())),
          expected((Expected *)hostMalloc(count * sizeof(Expected))),
          collect(torchAction(torch, "collect", {}, {})) {
        CHECK(cudaMalloc(&d_values, bytes()));
    }
    Output(const Output &) = delete;
    ~Output() {
        CHECK(cudaFree(d_values));
        free(h_values);
        free(expected);
    }
    size_t bytes() const {
        return count * sizeOf(format);
    }
    void poison() const {
        poisonDevice(d_values, bytes());
    }
    void verify(const char *what) const {
        if (collect)
            collect();
        CHECK(cudaMemcpy(h_values, d_values, bytes(), cudaMemcpyDeviceToHost));
        checkExpected(what, expected, format, h_values, count);
    }
    void judge(Case &contest, const char *what) const {
        contest.target = 1;
        contest.run([&] { poison(); }, [&] { verify(what); });
    }
};

static void runRows(Format format, size_t rows, size_t n, const Torch *torch) {
    std::string size = std::to_string(rows) + "x" + std::to_string(n) + ", " + nameOf(format);
    size_t rowBytes = n * sizeOf(format), bytes = rows * rowBytes, all = bytes + 2 * rowBytes;
    if (!fitsInMemory(size.c_str(), 2 * all + rows * n * sizeof(Expected), 6 * all))
        return;
    Output y(format, rows * n, torch);
    char *h_x = (char *)hostMalloc(all), *d_x; // The gains and the biases follow the matrix.
    CHECK(cudaMalloc(&d_x, all));
    softmax::fillScores(format, h_x, rows + 2, n, 1, 1);
    CHECK(cudaMemcpy(d_x, h_x, all, cudaMemcpyHostToDevice));
    char *d_gain = d_x + bytes, *d_bias = d_gain + rowBytes;
    auto finish = [&](Case &contest, const char *operation) {
        for (bool compiled : {false, true})
            contest.torchPeer(torch, operation, {d_x, y.d_values, d_gain, d_bias},
                              {rows, n, format == BF16, compiled},
                              compiled ? "PyTorch, compiled" : "PyTorch, eager");
        contest.plainCopy();
        y.judge(contest, operation);
    };

    Case weights("softmax", size, 2.0 * bytes, 0);
    softmax::softmaxOnHost(format, h_x, y.expected, rows, n);
    auto bySoftmax = [&](int step) -> Action {
        return [&, step] { softmax::launchSoftmax(step, format, d_x, y.d_values, rows, n); };
    };
    weights.step("safe", bySoftmax(softmax::SAFE));
    weights.step("online", bySoftmax(softmax::ONLINE));
    weights.tuned("in registers", bySoftmax(softmax::IN_REGISTERS));
    finish(weights, "softmax");

    Case normal("layer norm", size, 2.0 * bytes, 0);
    norms::layerNormOnHost(format, h_x, h_x + bytes, h_x + bytes + rowBytes, y.expected, rows, n);
    norms::Norm p = {d_x, d_gain, d_bias, y.d_values, rows, n, NULL, NULL};
    normal.step("three passes", [=] { norms::launchLayerNorm(norms::PASSES, format, p); });
    normal.tuned("in registers", [=] { norms::launchLayerNorm(norms::IN_REGISTERS, format, p); });
    finish(normal, "layer_norm");

    CHECK(cudaFree(d_x));
    free(h_x);
}

// The lessons' reference, in double precision. The host would take many minutes over this size.
static __global__ void expectAttention(Attention p, Expected *out) {
    FOR_EACH_INDEX (row, (size_t)p.heads * p.m)
        attendExactly(p, row, BF16, &out[row * p.d]);
}

static void runAttention(size_t sequences, size_t heads, size_t n, size_t d, bool causal,
                         const Torch *torch) {
    char size[64];
    snprintf(size, sizeof size, "%zux%zux%zux%zu%s", sequences, heads, n, d,
             causal ? ", causal" : "");
    Attention p = {NULL,   NULL,   NULL,   NULL,  (int)(sequences * heads),
                   (int)n, (int)n, (int)d, causal};
    bool wholeLadder = d == 64 && !causal; // The first steps take seconds to time.
    size_t count = countOutputs(p), bytes = count * sizeof(bf16);
    size_t bytesExpected = count * sizeof(Expected);
    size_t bytesScores = wholeLadder ? p.heads * n * n * sizeof(float) : 0;
    if (!fitsInMemory(size, 4 * bytes + bytesExpected, 6 * bytes + bytesExpected + bytesScores))
        return;
    Output out(BF16, count, torch);
    bf16 *h_in = (bf16 *)hostMalloc(3 * bytes), *d_in;
    Expected *d_expected;
    float *d_scores;
    CHECK(cudaMalloc(&d_in, 3 * bytes));
    CHECK(cudaMalloc(&d_expected, bytesExpected));
    CHECK(cudaMalloc(&d_scores, bytesScores));
    fillInputs(p, h_in, 1);
    CHECK(cudaMemcpy(d_in, h_in, 3 * bytes, cudaMemcpyHostToDevice));
    p = placedAt(p, d_in, (bf16 *)out.d_values);
    expectAttention<<<sweepBlocks(p.heads * n), SWEEP_THREADS>>>(p, d_expected);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out.expected, d_expected, bytesExpected, cudaMemcpyDeviceToHost));

    Case attention("attention", size, 4.0 * bytes, attentionFlops(p));
    if (wholeLadder) {
        attention.step("naive", [=] { simple::launchNaive(p, d_scores); });
        attention.step("tiled", [=] { simple::launchTiled(p); });
    }
    attention.tuned("flash", [=] { flash::launchFlash(p); });
    std::vector<void *> arrays = {d_in, d_in + count, d_in + 2 * count, p.out};
    attention.torchPeer(torch, "attention", arrays, {sequences, heads, n, d, causal, false},
                        "PyTorch's flash");
    if (Action cudnn =
            torchAction(torch, "attention", arrays, {sequences, heads, n, d, causal, true})) {
        out.poison();
        cudnn();
        out.verify("attention by cuDNN");
        attention.scale("PyTorch's cuDNN", cudnn);
    }
    out.judge(attention, "attention");

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_expected));
    CHECK(cudaFree(d_scores));
    free(h_in);
}

void runCases(const Torch *torch) {
    for (Format format : {FP32, BF16})
        runRows(format, 16384, 4096, torch);
    if (deviceAttribute(cudaDevAttrComputeCapabilityMajor) < 8) {
        printf("skipped: attention on tensor cores needs compute capability 8.0\n");
        return;
    }
    for (size_t d : {64, 128})
        for (bool causal : {false, true})
            runAttention(4, 16, 4096, d, causal, torch);
}
