// What GPT-2 consists of. All its weights lie in one array, in this order: a row for each token of
// the vocabulary, a row for each position, the layers one after another, and a last layer norm.
#pragma once

#include "../common/formats.h"

enum { HEAD = 64 };   // numbers in a query, a key or a value, in every size of GPT-2
#define EPSILON 1e-5f // Layer norm adds it to the variance.

typedef struct {
    Format format;
    int layers, heads, vocabulary, context; // The 124M model has 12, 12, 50257 and 1024.
    char *weights;
} Model;

// y = weights * norm(x) + bias
typedef struct {
    int rows, cols;
    void *norm; // a gain for each column and then a bias for each, or NULL for no layer norm
    void *weights;
    void *bias; // one for each row, or NULL
} Linear;

typedef struct {
    Linear split;  // makes the query, the key and the value of every head
    Linear merge;  // mixes what the heads found
    Linear widen;  // to four times the width,
    Linear narrow; // and back
} Layer;

__host__ __device__ static inline int widthOf(Model m) {
    return m.heads * HEAD;
}

// Where a layer's weights begin. A layer has 12 squares of the width, and 13 rows in small parts.
static inline size_t startOfLayer(Model m, int layer) {
    size_t width = widthOf(m);
    return ((size_t)m.vocabulary + m.context + layer * (12 * width + 13)) * width;
}

static inline size_t countWeights(Model m) {
    return startOfLayer(m, m.layers) + 2 * widthOf(m);
}

// These two hand out the next part of the array, and move `at` past it.
static inline void *take(Model m, size_t *at, size_t count) {
    *at += count;
    return m.weights + (*at - count) * sizeOf(m.format);
}

static inline Linear takeLinear(Model m, size_t *at, int rows, int cols, bool withNorm) {
    Linear linear = {rows, cols, NULL, NULL, NULL};
    linear.norm = withNorm ? take(m, at, 2 * cols) : NULL;
    linear.weights = take(m, at, (size_t)rows * cols);
    linear.bias = take(m, at, rows);
    return linear;
}

static inline Layer layerOf(Model m, int number) {
    size_t at = startOfLayer(m, number);
    int width = widthOf(m);
    Layer layer;
    layer.split = takeLinear(m, &at, 3 * width, width, true);
    layer.merge = takeLinear(m, &at, width, width, false);
    layer.widen = takeLinear(m, &at, 4 * width, width, true);
    layer.narrow = takeLinear(m, &at, width, 4 * width, false);
    return layer;
}

// The last product scores every token of the vocabulary. Its matrix is the tokens' own rows again.
static inline Linear scorerOf(Model m) {
    size_t at = startOfLayer(m, m.layers);
    Linear scorer = {m.vocabulary, widthOf(m), take(m, &at, 2 * widthOf(m)), m.weights, NULL};
    return scorer;
}

// The least that n tokens must read: for each, every weight but those of the other positions, and
// the keys and values up to its own.
static inline size_t bytesToGenerate(Model m, size_t n) {
    size_t width = widthOf(m), weights = countWeights(m) - (m.context - 1) * width;
    return (n * weights + n * (n + 1) * m.layers * width) * sizeOf(m.format);
}
