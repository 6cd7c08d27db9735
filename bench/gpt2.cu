// The 124M model with seeded weights in bfloat16, which writes one text from a prompt of one token.
// The rate is for the whole text, and the share of the peak counts the weights, keys and values
// that each token must read. PyTorch runs the same pass on a copy of the weights: eagerly, in a
// CUDA graph, and compiled, with all its tuning, in a CUDA graph. The ratio is to the fastest.
// Operations: gpt2
#include "../25_gpt2/forward.h"
#include "../25_gpt2/reference.h"
#include "harness.h"

namespace lesson {
#include "../25_gpt2/gpt2.cu"
}

// PyTorch rounds every vector to bfloat16, so its text soon differs from ours. Our kernels
// therefore read its text as a prompt, and must find nearly the same logits, which spread by
// about 1.5.
static void checkPeer(Model h_model, Model d_model, Text text, const int *prompt) {
    Text theirs = copyToHost(h_model, text);
    checkChoices("PyTorch's tokens", h_model, theirs, prompt);
    text.given = text.length + 1;
    poisonText(d_model, text);
    lesson::writeText(lesson::FUSED, d_model, text, NULL);
    Text ours = copyToHost(h_model, text);
    checkFloats("PyTorch's logits", ours.logits, theirs.logits,
                (size_t)text.length * h_model.vocabulary, 0, 0.5);
    freeCopy(ours);
    freeCopy(theirs);
}

// The text fills the model's context.
static void runModel(Model h_model, const Torch *torch) {
    size_t length = h_model.context, count = countWeights(h_model),
           all = bytesInAll(h_model, length);
    std::string size = std::to_string(length) + " tokens";
    if (!fitsInMemory(size.c_str(), 2 * all, 6 * all))
        return;
    h_model.weights = (char *)hostMalloc(count * sizeof(bf16));
    fillModel(h_model, 1);
    Model d_model = h_model;
    CHECK(cudaMalloc(&d_model.weights, count * sizeof(bf16)));
    CHECK(
        cudaMemcpy(d_model.weights, h_model.weights, count * sizeof(bf16), cudaMemcpyHostToDevice));
    int prompt[1] = {0};
    Text text = startText(d_model, prompt, 1, length);
    cudaGraphExec_t graph = recordPass(d_model, text, false);
    cudaGraphExec_t early = recordPass(d_model, text, canStartEarly());

    Case contest("gpt2", size, bytesToGenerate(d_model, length), 0);
    bool wholeLadder = length <= lesson::LONGEST_WITHOUT_CACHE, byPeer = false;
    auto ours = [&](int step) -> Action {
        return [&, step] {
            byPeer = false;
            lesson::writeText(step, d_model, text, step == lesson::EARLY ? early : graph);
        };
    };
    for (int step = wholeLadder ? 0 : lesson::GRAPH; step < lesson::EARLY; step++)
        contest.step(lesson::stepNames[step], ours(step));
    contest.tuned(lesson::stepNames[lesson::EARLY], ours(lesson::EARLY));
    const char *ways[] = {"PyTorch, eager", "PyTorch, graph", "PyTorch, compiled, graph"};
    for (size_t way = wholeLadder ? 0 : 1; torch && way < 3; way++) {
        Action work = torchAction(torch, "gpt2", {d_model.weights, text.tokens, text.logits},
                                  {count, (size_t)h_model.layers, (size_t)h_model.heads,
                                   (size_t)h_model.vocabulary, length, way});
        checkThat((bool)work, "PyTorch is ready");
        contest.peer(ways[way], [&, work] {
            byPeer = true;
            work();
        });
    }
    contest.countItems(length, "tokens");
    contest.targetRate = 3000;
    contest.target = 2;
    contest.run([&] { poisonText(d_model, text); },
                [&] {
                    if (byPeer)
                        checkPeer(h_model, d_model, text, prompt);
                    else
                        checkText("gpt2", h_model, text, prompt);
                });

    CHECK(cudaGraphExecDestroy(graph));
    CHECK(cudaGraphExecDestroy(early));
    freeText(text);
    CHECK(cudaFree(d_model.weights));
    free(h_model.weights);
}

void runCases(const Torch *torch) {
    for (int length : {64, 1024})
        runModel({BF16, 12, 12, 50257, length, NULL}, torch);
}
