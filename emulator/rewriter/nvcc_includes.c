// cuemu's own headers need a few of the C library's, which nvcc does not include for a program.
#include "rewriter/nvcc_review.h"

#include "support/encoding.h"
#include "support/files.h"
#include "support/memory.h"

#include <string.h>

static const struct {
    const char *stem, *names;
    const char *notFrom; // More of CUDA's headers that are known not to include it.
} leakedHeaders[] = {
    {"stdio",
     "printf fprintf sprintf snprintf puts putchar getchar scanf fscanf sscanf fopen fclose fflush "
     "fgets fputs fread fwrite perror FILE",
     "cuda.h cublas_v2.h"},
    {"stdint",
     "uint8_t uint16_t uint32_t uint64_t uintptr_t uintmax_t intmax_t uint_fast8_t "
     "uint_fast16_t uint_fast32_t uint_fast64_t int_fast32_t int_fast64_t",
     ""},
    {"assert", "__assert_fail", "cuda.h cublas_v2.h"},
};

#define BARE_CUDA_HEADERS                                                                          \
    "cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h cuda_fp16.h cuda_bf16.h mma.h "  \
    "curand_kernel.h curand.h math_constants.h cuComplex.h"

// Whether the #include on this line of the file shows in the preprocessor's output.
static bool wasFollowed(const NvccQuestion *question, const char *path, Text text,
                        const char *directive) {
    int line = 1;
    for (const char *c = text.data; c < directive; c++)
        line += *c == '\n';
    for (size_t i = 0; i < question->inclusions.count; i++) {
        Place from = question->inclusions.items[i].from;
        if (from.line == line && equal(baseName(from.file), baseName(path)))
            return true;
    }
    return false;
}

// Its guard hides a second #include from the preprocessor's output, so the file itself is read.
// One under #if counts, and so does a file that cannot be read.
static bool mayInclude(const NvccQuestion *question, const char *path, const char *stem) {
    Text text;
    if (readFile(path, LARGEST_SOURCE, &text) || strlen(text.data) < text.length)
        return true;
    for (const char *word = text.data; (word = strstr(word, "include")) != NULL; word++) {
        const char *line = word;
        while (line > text.data && line[-1] != '\n' && line[-1] != '\r')
            line--;
        line = copyBytes(line, (size_t)(word - line) + strcspn(word, "\r\n"));
        bool namesHeader = strpbrk(line, "<\"") != NULL; // Otherwise a macro does.
        if (strchr(line, '#') && !startsWith(line + strspn(line, " \t"), "//") &&
            (strstr(line, stem) || (equal(stem, "stdio") && strstr(line, "/FILE.h")) ||
             (!namesHeader && line[strspn(line, " \t")] == '#' &&
              startsWith(line + strspn(line, "# \t"), "include") &&
              !wasFollowed(question, path, text, word))))
            return true;
    }
    return false;
}

static bool isIncluded(const NvccQuestion *question, const char *stem, const char *notFrom) {
    if (question->preIncludes || mayInclude(question, question->path, stem))
        return true;
    bool isOurs = true; // Whether the latest header that a user's file asked for is cuemu's.
    for (size_t i = 0; i < question->inclusions.count; i++) {
        const Inclusion *inclusion = &question->inclusions.items[i];
        const char *name = baseName(inclusion->file);
        if (*inclusion->file == '<')
            continue;
        bool isOwn = startsWith(inclusion->file, question->ownHeaders);
        if (isOwn && equal(name, "cccl.h")) // Under nvcc, CCCL includes far more than here.
            return true;
        if (!inclusion->isFromSystem)
            isOurs = isOwn || *inclusion->from.file == '<';
        bool isAsked = !inclusion->isFromSystem ? *inclusion->from.file != '<' : !isOurs;
        if (isAsked && equal(name, format("%s.h", stem))) // A macro may have named it.
            return true;
        if (isAsked && isOwn &&
            !hasWord(format("%s %s", BARE_CUDA_HEADERS, notFrom), name, strlen(name)))
            return true;
        if (!isOurs && mayInclude(question, inclusion->file, stem))
            return true;
    }
    return false;
}

// Device code under `#if __CUDA_ARCH__` does get <stdio.h> and <assert.h> from nvcc.
static bool mayBeForDevicePass(const Review *review, const Token *token) {
    const Declaration *function = functionAround(review->outline.functions, token);
    return review->question->devicePass && function && function->space != RUNS_ON_HOST;
}

static Token *firstUseOf(const Review *review, const char *names) {
    for (Token *token = review->tokens.first; token < review->tokens.end; token++) {
        if (token->inSystemHeader || !isFreeName(token) || !isAny(token, names) ||
            meaningsOf(review, token) || mayBeForDevicePass(review, token))
            continue;
        // A variable, a constant or a local typedef may have such a name too.
        bool isType = is(token, "FILE") || endsWith(textOf(token), "_t");
        if (isType && isAny(token + 1, "; = }"))
            return NULL;
        if (isType ? !is(token + 1, ",") : is(token + 1, "(") && !is(token - 1, "auto"))
            return token;
    }
    return NULL;
}

void checkIncludes(Review *review) {
    for (size_t i = 0; i < COUNT_OF(leakedHeaders); i++) {
        const char *stem = leakedHeaders[i].stem;
        Token *use = firstUseOf(review, leakedHeaders[i].names);
        if (!use || isIncluded(review->question, stem, leakedHeaders[i].notFrom))
            continue;
        const Declaration *function = functionAround(review->outline.functions, use);
        bool waitsForUse = function && isGeneric(function) && is(use + 1, "(");
        rejectIf(review, waitsForUse ? IF_COMPILED : ALWAYS, function, use,
                 format("%s is not declared, since nothing includes <%s.h>",
                        is(use, "__assert_fail") ? "assert" : textOf(use), stem),
                 format("add `#include <%s.h>` at the top of the file.", stem));
    }
}
