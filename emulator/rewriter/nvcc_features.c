// What CUDA 13 has removed, and what it has only for a newer -arch than the one given.
#include "rewriter/nvcc_review.h"

#include "support/memory.h"

#include <string.h>

static const struct {
    const char *name, *replacement;
} removedFields[] = {
    {"clockRate", "cudaDevAttrClockRate"},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate"},
    {"computeMode", "cudaDevAttrComputeMode"},
    {"deviceOverlap", "cudaDevAttrGpuOverlap"},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"},
};

// The object before the . or -> must be declared as a cudaDeviceProp: other structs have such
// fields.
static bool isOfDeviceProperties(const Review *review, Token *field) {
    Token *object = field - 2;
    while (is(object, "]"))
        object = object->partner - 1;
    for (Token *token = object - 1; token >= review->tokens.first; token--) {
        if (!sameText(token, object) || token->inSystemHeader)
            continue;
        Token *type = token - 1;
        while (isAny(type, "* & const >"))
            type--;
        if (type->kind == TOKEN_WORD && !isAny(type, "return else"))
            return is(type, "cudaDeviceProp");
    }
    return false;
}

static void checkRemoved(Review *review, const Declaration *function, Token *name) {
    if (isFreeName(name) && isAny(name, "cudaThreadSynchronize cudaThreadExit") &&
        !meaningsOf(review, name))
        reject(review, name, format("CUDA 13 has removed %s", textOf(name)),
               format("call `%s` instead.",
                      is(name, "cudaThreadExit") ? "cudaDeviceReset" : "cudaDeviceSynchronize"));
    for (size_t i = 0; i < COUNT_OF(removedFields); i++)
        if (is(name, removedFields[i].name) && isAny(name - 1, ". ->") &&
            isOfDeviceProperties(review, name))
            rejectIn(review, function, name,
                     format("CUDA 13 has removed %s from cudaDeviceProp", textOf(name)),
                     format("read it into an int: `cudaDeviceGetAttribute(&value, %s, device)`.",
                            removedFields[i].replacement));
}

typedef struct {
    const char *name;
    int architecture; // 0 if every GPU has it.
} NewFeature;

// Each needs all of its pieces in one instruction.
static const struct {
    const char *pieces;
    int architecture;
} newInstructions[] = {
    {"barrier.cluster", 900},    {"%cluster", 900},           {"%ncluster", 900},
    {"stmatrix.", 900},          {"cp.async", 800},           {"redux.sync", 800},
    {"mma.sync .bf16", 800},     {"mma.sync .tf32", 800},     {"mma.sync .f64", 800},
    {"mma.sync .m16n8k16", 800}, {"mma.sync .m16n8k32", 800},
};

static NewFeature featureOfAssembly(Token *keyword) {
    const char *text = originalText(keyword, statementEnd(keyword));
    for (size_t i = 0; i < COUNT_OF(newInstructions); i++) {
        Strings pieces = split(newInstructions[i].pieces, " ");
        if (strstr(text, pieces.items[0]) && strstr(text, pieces.items[pieces.count - 1]))
            return (NewFeature){format("this use of %s", pieces.items[0]),
                                newInstructions[i].architecture};
    }
    return (NewFeature){0};
}

static NewFeature featureOfWord(Token *word) {
    Token *close = is(word, "fragment") && is(word + 1, "<") ? closingAngle(word + 1) : NULL;
    Token *type = close ? findWord(word, close, "__nv_bfloat16 nv_bfloat16 tf32 double") : NULL;
    if (type && findWord(word, close, "matrix_a matrix_b accumulator"))
        return (NewFeature){format("a WMMA fragment of %s", textOf(type)), 800};
    if (is(word + 1, "(") && isAny(word, "__reduce_add_sync __reduce_min_sync __reduce_max_sync "
                                         "__reduce_and_sync __reduce_or_sync __reduce_xor_sync"))
        return (NewFeature){textOf(word), 800};
    if (is(word + 1, "(") && isAny(word, "this_cluster __cluster_dims__"))
        return (NewFeature){textOf(word), 900};
    return (NewFeature){0};
}

static void checkArchitecture(Review *review, const Declaration *function, Token *word) {
    bool isAssembly = isAny(word, "asm __asm__ __asm");
    NewFeature feature = isAssembly ? featureOfAssembly(word) : featureOfWord(word);
    const NvccQuestion *question = review->question;
    // Code that was chosen for a newer architecture may be under an #if that nvcc finds false.
    if (feature.architecture <= question->architecture ||
        feature.architecture <= question->devicePass || meaningsOf(review, word))
        return;
    const char *cause =
        format("%s needs sm_%d or newer, and this is compiled for sm_%d", feature.name,
               feature.architecture / 10, question->architecture / 10);
    const char *hint = format("compile with `-arch=sm_%d`.", feature.architecture / 10);
    if (isAssembly)
        rejectIf(review, IF_RUN, function, word, cause, hint);
    else
        rejectIn(review, function, word, cause, hint);
}

void checkFeatures(Review *review, const Declaration *function) {
    Token *cluster = findWord(function->start, function->body, "__cluster_dims__");
    if (cluster)
        checkArchitecture(review, function, cluster);
    FOR_EACH_IN_BODY (token, function) {
        if (token->kind != TOKEN_WORD)
            continue;
        checkRemoved(review, function, token);
        if (function->space != RUNS_ON_HOST)
            checkArchitecture(review, function, token);
    }
}
