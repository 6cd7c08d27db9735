// A text in the making, and the device memory that it takes.
#pragma once

#include "model.h"

enum { PARTS = 4 }; // as many floats as a pack holds

// What attention found in one head, among each part of the keys: the state of an online softmax.
typedef struct {
    __align__(16) float sums[PARTS][HEAD]; // All three are read in packs.
    float tops[PARTS], totals[PARTS];
} Found;

typedef struct {
    int length;     // the passes through the model that there is room for
    int given;      // tokens of the prompt, which no choice replaces
    int *position;  // of the token to read next
    int *tokens;    // length + 1
    char *cache;    // layers x length x 3 widths, in the model's format
    float *logits;  // length x vocabulary: how well each token would follow each position
    float *x;       // a width: the vector to which each layer adds
    Found *found;   // one for each head
    float *wide;    // 4 widths
    float *between; // a width: what one kernel leaves for the next, where they are not fused
} Text;

static inline size_t cacheBytes(Model m, int layers, int length) {
    return (size_t)layers * length * 3 * widthOf(m) * sizeOf(m.format);
}

static inline size_t logitBytes(Model m, int length) {
    return (size_t)length * m.vocabulary * sizeof(float);
}

// The model and a text together, but for a few vectors.
static inline size_t bytesInAll(Model m, int length) {
    return countWeights(m) * sizeOf(m.format) + cacheBytes(m, m.layers, length) +
           logitBytes(m, length);
}

static inline Text startText(Model m, const int *h_prompt, int given, int length) {
    Text text = {};
    text.length = length;
    text.given = given;
    size_t vectorBytes = widthOf(m) * sizeof(float);
    CHECK(cudaMalloc(&text.position, sizeof(int)));
    CHECK(cudaMalloc(&text.tokens, (length + 1) * sizeof(int)));
    CHECK(cudaMalloc(&text.cache, cacheBytes(m, m.layers, length)));
    CHECK(cudaMalloc(&text.logits, logitBytes(m, length)));
    CHECK(cudaMalloc(&text.x, vectorBytes));
    CHECK(cudaMalloc(&text.found, m.heads * sizeof(Found)));
    CHECK(cudaMalloc(&text.wide, 4 * vectorBytes));
    CHECK(cudaMalloc(&text.between, vectorBytes));
    CHECK(cudaMemset(text.position, 0, sizeof(int)));
    CHECK(cudaMemcpy(text.tokens, h_prompt, given * sizeof(int), cudaMemcpyHostToDevice));
    return text;
}

static inline void freeText(Text text) {
    void *arrays[] = {text.position, text.tokens, text.cache, text.logits,
                      text.x,        text.found,  text.wide,  text.between};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        CHECK(cudaFree(arrays[i]));
}
