// Seeded weights, and the host's check of a text: the whole model in double precision.
// It checks each row of the cache, and then goes on from the device's copy of that row. So one
// rounding to bfloat16 cannot spread, and any position can be checked without those before it.
#pragma once

#include "text.h"

static inline void fillAround(Format format, void *array, size_t first, size_t n, float middle,
                              float reach, unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    for (size_t i = first; array && i < first + n; i++)
        storeValue(format, array, i, middle + reach * (2 * fractionAt(sequence, i) - 1));
}

// The sums come out about as large as the vector's values, in a model of any width.
static inline void fillLinear(Format format, Linear p, unsigned seed) {
    fillAround(format, p.norm, 0, p.cols, 1.5f, 0.5f, seed);
    fillAround(format, p.norm, p.cols, p.cols, 0, 0.2f, seed);
    fillAround(format, p.weights, 0, (size_t)p.rows * p.cols, 0, sqrtf(3.0f / p.cols), seed);
    fillAround(format, p.bias, 0, p.rows, 0, 0.2f, seed);
}

static inline void fillModel(Model m, unsigned seed) {
    size_t width = widthOf(m);
    fillLinear(m.format, scorerOf(m), seed);
    fillAround(m.format, m.weights, m.vocabulary * width, m.context * width, 0.05f, 0.1f, seed);
    for (int number = 0; number < m.layers; number++) {
        Layer layer = layerOf(m, number);
        Linear parts[] = {layer.split, layer.merge, layer.widen, layer.narrow};
        for (int part = 0; part < 4; part++)
            fillLinear(m.format, parts[part], seed);
    }
}

// Each y may be off as one float sum may, with this product's terms for each of `depth` layers.
static inline void linearOnHost(Format format, Linear p, const double *x, int depth, Expected *y) {
    double *in = (double *)hostMalloc(p.cols * sizeof(double)), mean = 0, variance = 0;
    for (int col = 0; col < p.cols; col++)
        mean += x[col] / p.cols;
    for (int col = 0; col < p.cols; col++)
        variance += (x[col] - mean) * (x[col] - mean) / p.cols;
    for (int col = 0; col < p.cols; col++) {
        in[col] = x[col];
        if (p.norm)
            in[col] = (x[col] - mean) / sqrt(variance + 1e-5) * loadValue(format, p.norm, col) +
                      loadValue(format, p.norm, p.cols + col);
    }
    for (size_t row = 0; row < (size_t)p.rows; row++) {
        double sum = p.bias ? loadValue(format, p.bias, row) : 0, sizes = fabs(sum);
        for (int col = 0; col < p.cols; col++) {
            double term = loadValue(format, p.weights, row * p.cols + col) * in[col];
            sum += term;
            sizes += fabs(term);
        }
        y[row].value = sum;
        y[row].slack = sumError((size_t)p.cols * depth) * sizes;
    }
    free(in);
}

static inline void attendOnHost(Model m, const void *cache, size_t position, double *out) {
    size_t width = widthOf(m);
    for (size_t first = 0; first < width; first += HEAD) {
        double total = 0, sum[HEAD] = {};
        for (size_t row = 0; row <= position; row++) {
            double score = 0;
            for (size_t col = first; col < first + HEAD; col++)
                score += (double)loadValue(m.format, cache, 3 * position * width + col) *
                         loadValue(m.format, cache, (3 * row + 1) * width + col);
            double weight = exp(score / sqrt((double)HEAD)); // A double has room for any of ours.
            total += weight;
            for (size_t e = 0; e < HEAD; e++)
                sum[e] += weight * loadValue(m.format, cache, (3 * row + 2) * width + first + e);
        }
        for (size_t e = 0; e < HEAD; e++)
            out[first + e] = sum[e] / total;
    }
}

// The model and the text are on the host. Returns the largest share of a logit's tolerance in use.
static inline double checkPass(const char *what, Model m, Text text, int position) {
    size_t width = widthOf(m), token = text.tokens[position];
    double *x = (double *)hostMalloc(5 * width * sizeof(double)), *in = x + width;
    Expected *y = (Expected *)hostMalloc((4 * width + m.vocabulary) * sizeof(Expected));
    char where[128];
    for (size_t i = 0; i < width; i++)
        x[i] = (double)loadValue(m.format, m.weights, token * width + i) +
               loadValue(m.format, m.weights, ((size_t)m.vocabulary + position) * width + i);
    for (int number = 0; number < m.layers; number++) {
        Layer layer = layerOf(m, number);
        const char *cache = text.cache + cacheBytes(m, number, text.length);
        linearOnHost(m.format, layer.split, x, number + 1, y);
        snprintf(where, sizeof where, "%s, position %d, cache of layer %d", what, position, number);
        checkExpected(where, y, m.format, cache + cacheBytes(m, 1, position), 3 * width);
        attendOnHost(m, cache, position, in);
        linearOnHost(m.format, layer.merge, in, 1, y);
        for (size_t i = 0; i < width; i++)
            x[i] += y[i].value;
        linearOnHost(m.format, layer.widen, x, 1, y);
        for (size_t i = 0; i < 4 * width; i++) {
            double v = y[i].value;
            in[i] = v / 2 * (1 + tanh(sqrt(2 / acos(-1.0)) * (v + 0.044715 * v * v * v)));
        }
        linearOnHost(m.format, layer.narrow, in, 1, y);
        for (size_t i = 0; i < width; i++)
            x[i] += y[i].value;
    }
    linearOnHost(m.format, scorerOf(m), x, m.layers + 1, y);
    snprintf(where, sizeof where, "%s, position %d, logits", what, position);
    const float *logits = text.logits + (size_t)position * m.vocabulary;
    double worst = checkExpected(where, y, FP32, logits, m.vocabulary);
    free(x);
    free(y);
    return worst;
}

// A text's tokens, cache and logits, copied to the host.
static inline Text copyToHost(Model m, Text d_text) {
    Text text = d_text;
    size_t tokens = (text.length + 1) * sizeof(int), cache = cacheBytes(m, m.layers, text.length);
    text.tokens = (int *)hostMalloc(tokens);
    text.cache = (char *)hostMalloc(cache);
    text.logits = (float *)hostMalloc(logitBytes(m, text.length));
    CHECK(cudaMemcpy(text.tokens, d_text.tokens, tokens, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(text.cache, d_text.cache, cache, cudaMemcpyDeviceToHost));
    CHECK(
        cudaMemcpy(text.logits, d_text.logits, logitBytes(m, text.length), cudaMemcpyDeviceToHost));
    return text;
}

static inline void freeCopy(Text text) {
    free(text.tokens);
    free(text.cache);
    free(text.logits);
}

// The text must be the prompt, and from there on the first of the largest logits.
static inline void checkChoices(const char *what, Model m, Text text, const int *prompt) {
    int *expected = (int *)hostMalloc((text.length + 1) * sizeof(int));
    memcpy(expected, prompt, text.given * sizeof(int));
    for (int next = text.given; next <= text.length; next++) {
        const float *logits = text.logits + (size_t)(next - 1) * m.vocabulary;
        expected[next] = 0;
        for (int token = 0; token < m.vocabulary; token++)
            if (logits[token] > logits[expected[next]])
                expected[next] = token;
    }
    checkInts(what, expected, text.tokens, text.length + 1);
    free(expected);
}

// Checks every choice. Of the passes it checks all in a small model, and in a large one about four.
static inline double checkText(const char *what, Model h_model, Text d_text, const int *prompt) {
    Text text = copyToHost(h_model, d_text);
    bool large = (double)countWeights(h_model) * text.length > 2e8;
    int gap = large ? (text.length + 3) / 4 : 1;
    double worst = 0;
    checkChoices(what, h_model, text, prompt);
    for (int position = (text.length - 1) % gap; position < text.length; position += gap)
        worst = fmax(worst, checkPass(what, h_model, text, position));
    freeCopy(text);
    return worst;
}

static inline void poisonText(Model m, Text text) {
    poisonDevice(text.tokens + text.given, (text.length + 1 - text.given) * sizeof(int));
    poisonDevice(text.cache, cacheBytes(m, m.layers, text.length));
    poisonDevice(text.logits, logitBytes(m, text.length));
}
