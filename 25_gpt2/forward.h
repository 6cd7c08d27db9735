// One pass through the model: it reads the token at the position, and chooses the next.
// The position and the tokens stay on the device. So every pass is the same launches with the same
// arguments, and the host need not wait for one pass before it queues another.
#pragma once

#include "attend.h"
#include "product.h"
#include "text.h"

enum { THREADS = 256, CHOOSE_THREADS = 1024, MOST_HEADS = WIDEST / 4 / HEAD };

__global__ void embed(Model m, Text text) {
    letNextStart();
    size_t width = widthOf(m), col = blockIdx.x * HEAD + threadIdx.x;
    size_t position = *text.position, token = text.tokens[position];
    text.x[col] = loadValue(m.format, m.weights, token * width + col) +
                  loadValue(m.format, m.weights, (m.vocabulary + position) * width + col);
}

// Greedy decoding: the token with the largest logit, and of equals the first. One block.
__global__ void __launch_bounds__(CHOOSE_THREADS) choose(int vocabulary, Text text) {
    __shared__ int chosen;
    int position = *text.position, favourite = 0;
    const float *logits = text.logits + (size_t)position * vocabulary;
    float best = -INFINITY;
    waitForPrevious();
#pragma unroll 16
    for (int token = threadIdx.x; token < vocabulary; token += CHOOSE_THREADS) {
        favourite = logits[token] > best ? token : favourite;
        best = fmaxf(best, logits[token]);
    }
    if (threadIdx.x == 0)
        chosen = vocabulary - 1;
    if (best == blockMax(best))
        atomicMin(&chosen, favourite);
    __syncthreads();
    if (threadIdx.x == 0) {
        if (position + 1 >= text.given)
            text.tokens[position + 1] = chosen;
        *text.position = position + 1;
    }
}

// The two kernels that fusion does away with. The first is one block.
__global__ void normalise(Format format, Linear p, const float *x, float *y) {
    float sum = 0, squares = 0;
    for (int col = threadIdx.x; col < p.cols; col += THREADS)
        sum += x[col];
    float mean = blockSum(sum) / (float)p.cols;
    for (int col = threadIdx.x; col < p.cols; col += THREADS)
        squares += (x[col] - mean) * (x[col] - mean);
    float scale = rsqrtf(blockSum(squares) / (float)p.cols + EPSILON);
    for (int col = threadIdx.x; col < p.cols; col += THREADS)
        y[col] = (x[col] - mean) * scale * loadValue(format, p.norm, col) +
                 loadValue(format, p.norm, p.cols + col);
}

__global__ void finish(Ending ending, const float *sums, float *y, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n)
        y[i] = ending == GELU ? gelu(sums[i]) : y[i] + sums[i];
}

typedef struct {
    Model model;
    Text text;
    bool fused;
    Queue queue;
} Pass;

// A layer norm if there is one, the product, and its ending: in one launch, or in up to three.
template <Input input> void apply(Pass pass, Linear p, const void *x, Destination to) {
    Format format = pass.model.format;
    if (!pass.fused && input == NORMED) {
        normalise<<<1, THREADS, 0, pass.queue.stream>>>(format, p, (const float *)x,
                                                        pass.text.between);
        apply<PLAIN>(pass, p, pass.text.between, to);
        return;
    }
    if (pass.fused || to.ending == STORE) {
        launchProduct<input>(format, p, x, to, pass.queue);
        return;
    }
    float *y = (float *)to.y, *sums = to.ending == ADD ? pass.text.between : y;
    launchProduct<input>(format, p, x, {sums, STORE, FP32, NULL}, pass.queue);
    finish<<<(p.rows + THREADS - 1) / THREADS, THREADS, 0, pass.queue.stream>>>(to.ending, sums, y,
                                                                                p.rows);
}

static inline void launchPass(Pass pass) {
    Model m = pass.model;
    Text t = pass.text;
    // This one never starts early, so the others can read the position before they wait.
    embed<<<m.heads, HEAD, 0, pass.queue.stream>>>(m, t);
    for (int number = 0; number < m.layers; number++) {
        Layer layer = layerOf(m, number);
        char *cache = t.cache + cacheBytes(m, number, t.length);
        apply<NORMED>(pass, layer.split, t.x, {cache, STORE, m.format, t.position});
        launchAttend(m, cache, t.position, t.found, pass.queue);
        apply<JOINED>(pass, layer.merge, t.found, {t.x, ADD, FP32, NULL});
        apply<NORMED>(pass, layer.widen, t.x, {t.wide, GELU, FP32, NULL});
        apply<PLAIN>(pass, layer.narrow, t.wide, {t.x, ADD, FP32, NULL});
    }
    apply<NORMED>(pass, scorerOf(m), t.x, {t.logits, STORE, FP32, t.position});
    launch(choose, 1, CHOOSE_THREADS, pass.queue, m.vocabulary, t);
    CHECK(cudaGetLastError());
}

// Code for an older GPU has no waits in it, even when it runs on a newer one.
static inline bool canStartEarly(void) {
    cudaFuncAttributes compiled;
    CHECK(cudaFuncGetAttributes(&compiled, choose));
    return compiled.ptxVersion >= 90;
}

// Records a fused pass, as in chapter 11. Nothing runs until the graph is launched.
static inline cudaGraphExec_t recordPass(Model model, Text text, bool early) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launchPass({model, text, true, {stream, early}});
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiateWithFlags(&replay, graph, 0));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaStreamDestroy(stream));
    return replay;
}
