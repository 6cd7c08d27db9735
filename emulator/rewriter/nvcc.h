// Names what nvcc 13 rejects in code that the host compiler accepts. These are warnings: the
// program still builds. Calling right code wrong would fail a student, so doubt means silence.
//
// Tokens settle some rules, such as a missing #include. For the others they only raise a suspicion,
// which is cheap and seldom arises. The host compiler then settles it, since it sees through
// templates and overloads: it compiles the file once more, as a probe (nvcc_probe.h).
#ifndef CUEMU_REWRITER_NVCC_H
#define CUEMU_REWRITER_NVCC_H

#include "rewriter/lexer.h"
#include "rewriter/rewrite.h"

// The function of include/cuemu/nvcc_mark.h, which overloads that nvcc lacks leave in the object.
#define NVCC_MARK "rejectedByNvcc"
#define PROBE_FILE "cuemu-probe"

typedef enum {
    PROBE_LISTING, // The answer is unoptimised assembly; empty if the source does not compile.
    PROBE_ERRORS,  // The answer is the compiler's messages, with those of -Wvla.
} ProbeKind;

typedef struct NvccQuestion {
    const Rewritten *code;
    const char *path, *ownHeaders;
    Inclusions inclusions;
    int architecture; // The oldest that nvcc would compile for, as __CUDA_ARCH__.
    int devicePass;   // The __CUDA_ARCH__ that the device code came from; 0 if it tests none.
    Text hostPass;    // If it does: the file as preprocessed without __CUDA_ARCH__.
    bool relaxedConstexpr, extendedLambda, preIncludes, withoutHooks, mayHoldMark;
    Strings command; // For `compile`.
    Text (*compile)(const struct NvccQuestion *question, Text source, ProbeKind kind);
} NvccQuestion;

void warnOfNvccRejections(const NvccQuestion *question);

#endif
