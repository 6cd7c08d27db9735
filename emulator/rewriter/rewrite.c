#include "rewriter/rewrite.h"

#include "rewriter/emit.h"
#include "rewriter/lexer.h"
#include "rewriter/passes.h"
#include "rewriter/powers.h"
#include "rewriter/unsupported.h"

#include <string.h>

// Once the passes have read CUDA's keywords, the compiler must not see them.
static void eraseKeywords(Tokens tokens) {
    for (Token *token = tokens.first; token < tokens.end; token++) {
        if (token->length < strlen("__host__") || token->text[1] != '_' || token->replacement)
            continue;
        if (isAny(token, "__global__ __host__ " MEMORY_SPACES))
            replace(token, "");
        else if (is(token, "__noinline__") && !isAny(token + 1, ") ,"))
            replace(token, "__attribute__((noinline))");
        else if (isAny(token, "__launch_bounds__ __maxnreg__ __cluster_dims__") &&
                 is(token + 1, "("))
            erase(token, stepOver(token + 1));
    }
}

// The host compiler would warn about nvcc's pragmas, or unroll what the counters tell apart.
static void blankNvccPragmas(Text text) {
    for (char *line = text.data; (line = strstr(line, "\n#pragma ")) != NULL;) {
        const char *name = ++line + strlen("#pragma ");
        if (startsWith(name, "unroll") || startsWith(name, "nounroll") || startsWith(name, "nv_") ||
            startsWith(name, "hd_warning_disable") || startsWith(name, "diag_"))
            memset(line, ' ', strcspn(line, "\n"));
    }
}

static void rewriteFunction(const Declaration *function, Declarations all, RewriteOptions options,
                            bool mayWait) {
    if (function->space == RUNS_AS_KERNEL)
        rewriteKernel(function, all, options, mayWait);
    if (!function->body)
        return;
    if (function->space != RUNS_ON_HOST && options.forDebugger)
        markLines(function);
    if (function->space == RUNS_AS_KERNEL && options.forDebugger)
        nameKernelFrame(function);
    if (function->space != RUNS_ON_HOST) {
        instrumentDeviceCode(function, all, options);
        markUnusedAtomics(function, all);
        redirectDeviceCalls(function, options);
        if (!options.withoutHooks) {
            watchLocals(function);
            watchPowers(function);
        }
    }
    if (function->space == RUNS_ON_HOST || function->space == RUNS_ON_BOTH)
        annotateApiCalls(function);
    if (function->space == RUNS_ON_HOST)
        keepKernelPointers(function, all);
    rewriteLocalVariables(function);
}

bool rewriteCuda(Text preprocessed, RewriteOptions options, Rewritten *result) {
    int errorsBefore = errorCount();
    Tokens tokens = lexPreprocessed(preprocessed);
    if (!matchBrackets(tokens))
        return false;
    refuseExperimentalWmma(tokens);
    Outline outline = findOutline(tokens);
    checkExecutionSpaces(tokens, outline.functions, options);
    const bool *mayWait = findWaitingFunctions(tokens, outline.functions, options);
    for (size_t i = 0; i < outline.functions.count; i++)
        rewriteFunction(&outline.functions.items[i], outline.functions, options, mayWait[i]);
    rewriteGlobalVariables(outline.variables, options);
    eraseKeywords(tokens);

    // These come last, because they move text that the other passes may edit.
    for (size_t i = 0; i < outline.functions.count; i++)
        if (outline.functions.items[i].body && outline.functions.items[i].space != RUNS_ON_HOST)
            rewriteAssembly(&outline.functions.items[i]);
    rewriteLaunches(tokens);

    *result = (Rewritten){emit(tokens), tokens, outline};
    blankNvccPragmas(result->text);
    return errorCount() == errorsBefore;
}
