// Turns preprocessed CUDA into C++, with every token still on its line.
#ifndef CUEMU_REWRITER_REWRITE_H
#define CUEMU_REWRITER_REWRITE_H

#include "rewriter/outline.h"

typedef struct {
    bool relocatable;      // -rdc=true: other files can name this one's __device__ variables.
    bool relaxedConstexpr; // Device code may call std::min and the like.
    bool forClang;
    bool withoutHooks; // Nothing will be checked or counted.
    bool forDebugger;
} RewriteOptions;

typedef struct {
    Text text;
    Tokens tokens; // The input's, with the edits that made the text.
    Outline outline;
} Rewritten;

// Returns false after reporting errors.
bool rewriteCuda(Text preprocessed, RewriteOptions options, Rewritten *result);

#endif
