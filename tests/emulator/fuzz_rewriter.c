// Feeds damaged CUDA source to the decoder, the lexer and the rewriter, under ASan and UBSan.
//     fuzz_rewriter SEED ROUNDS FILE...
// Besides not crashing, a rewrite that succeeds must leave no launch behind and move no line.
#include "rewriter/architecture.h"
#include "rewriter/lexer.h"
#include "rewriter/nvcc.h"
#include "rewriter/passes.h"
#include "rewriter/pasted.h"
#include "rewriter/unsupported.h"
#include "support/encoding.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/source.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const balanced =
    "<<< >>> <<<1,1>>> <<<1,1>>>() < > << >> :: , ; = * & ? : -> . () [] {} (void*) [=] ... "
    "__global__ __device__ __host__ __shared__ __constant__ __managed__ __launch_bounds__ "
    "__noinline__ template operator extern static const constexpr struct namespace enum typedef "
    "alignas decltype if for while do goto return switch asm void int k 1 true \"C\" std "
    "cudaMalloc cudaMalloc() cudaFree(p); cudaLaunchKernel reinterpret_cast sincos cout";
static const char *const unbalanced =
    "( ) [ ] { } \" ' /* */ // \\ \n \r\n \\\n R\"x( # \n#\t \n#if\t0\n \n#endif\n \n#pragma "
    "\xFF\xFE \xEF\xBB\xBF \xE2\x80\x9C \xC2\xA0 \xF0\x9F \x81\\\n";
static const char *const markers[] = {"\n# 1 \"system.h\" 1 3\n", "\n# 7 \"a\\303\\\\b.cu\" 2\n",
                                      "\n# 99999999999999999999 \"x\"\n", "\n# 3 \"",
                                      "\n#pragma unroll"};

static uint64_t state;

static size_t below(size_t limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return limit ? (size_t)(state >> 33) % limit : 0;
}

static const char *anyOf(const char *words) {
    Strings list = split(words, " ");
    return list.items[below(list.count)];
}

// A few neighbouring declarations: short inputs make many more rounds a second.
static Text excerptOf(Text source) {
    const char *start = strstr(source.data + below(source.length), "\n}\n");
    start = start ? start + 2 : source.data;
    const char *end = start;
    for (size_t functions = 1 + below(4); functions > 0 && end; functions--)
        end = strstr(end + (*end != '\0'), "\n}\n");
    Text excerpt = emptyText();
    addBytes(&excerpt, start, end ? (size_t)(end + 3 - start) : strlen(start));
    return excerpt;
}

static Text splice(Text text, const char *at, size_t removed, const char *inserted) {
    Text result = emptyText();
    addBytes(&result, text.data, (size_t)(at - text.data));
    addString(&result, inserted);
    addString(&result, at + removed);
    return result;
}

// Most changes keep the brackets balanced, or the passes behind matchBrackets would see few inputs.
static Text mutate(Text text) {
    Tokens tokens = lexSource(text, "fuzz");
    size_t count = (size_t)(tokens.end - tokens.first);
    Token *token = tokens.first + below(count), *other = tokens.first + below(count);
    size_t removable = isAny(token, "( ) [ ] { }") ? 0 : token->length;
    switch (below(16)) {
    case 0:
        return splice(text, text.data + below(text.length), 0, anyOf(unbalanced));
    case 1:
        return splice(text, token->text, 0, markers[below(COUNT_OF(markers))]);
    case 2:
        return below(4) ? text : splice(text, token->text, strlen(token->text), "");
    case 3:
    case 4:
        return splice(text, token->text, removable,
                      isAny(other, "( ) [ ] { }") ? "" : textOf(other));
    case 5:
    case 6:
    case 7:
        return splice(text, token->text, removable, "");
    default:
        return splice(text, token->text, below(2) * removable, format(" %s ", anyOf(balanced)));
    }
}

static size_t linesIn(Text text) {
    size_t lines = 0;
    for (size_t i = 0; i < text.length; i++)
        lines += text.data[i] == '\n';
    return lines;
}

static void require(bool holds, const char *property, Text input) {
    if (holds)
        return;
    printf("FAILED: %s, in this text:\n%s\n", property, input.data);
    exit(EXIT_FAILURE);
}

static void decodeDamagedBytes(Text text) {
    Text bytes = emptyText();
    bool wide = below(2);
    for (size_t i = 0; i < text.length && i < 256; i++) {
        addChar(&bytes, (char)(below(40) ? text.data[i] : (char)below(256)));
        if (wide)
            addChar(&bytes, (char)(below(40) ? 0 : below(256)));
    }
    bytes.data[bytes.length -= bytes.length ? below(2) : 0] = '\0';
    Source source;
    if (decodeSource(bytes, &source))
        return;
    require(strlen(source.text.data) == source.text.length, "decoded text holds no NUL", text);
    reportPastedCharacters(lexSource(source.text, "fuzz"));
}

// Stands in for the compiler, with functions, calls and errors on lines taken at random.
static Text anyListing(const NvccQuestion *question, Text source, ProbeKind kind) {
    (void)question;
    Text answer = emptyText();
    size_t lines = linesIn(source) + 2;
    for (int i = 0; i < 20; i++)
        addString(&answer,
                  kind == PROBE_ERRORS
                      ? format(PROBE_FILE ":%zu: error: no\n", below(lines))
                      : format("\t.globl f%d\nf%d:\n\t.loc 1 %zu\n\t.loc 1 %zu\n\tcall f%zu\n", i,
                               i, below(lines), below(lines), below(30)));
    return answer;
}

// Returns whether the rewriter accepted the input.
static bool fuzzOnce(Text source) {
    Text original = excerptOf(source), input = original;
    for (size_t changes = 1 + below(6); changes > 0; changes--)
        input = mutate(input);
    decodeDamagedBytes(input);
    refuseToolkitHeaders(inclusionsIn(input), "/own");
    mergeDevicePass(&original, input);

    RewriteOptions options = {below(2), below(2), below(2), below(2), false};
    Rewritten rewritten;
    if (!rewriteCuda(input, options, &rewritten))
        return false;
    Text output = rewritten.text;
    NvccQuestion question = {&rewritten, "fuzz", "/own", .architecture = 750,
                             .compile = anyListing};
    warnOfNvccRejections(&question);
    require(linesIn(output) == linesIn(input), "the rewrite keeps every line", input);
    Tokens tokens = lexPreprocessed(output);
    require(matchBrackets(tokens), "the rewrite keeps brackets balanced", output);
    for (Token *token = tokens.first; token < tokens.end; token++)
        require(!startsLaunch(token) || !startsWith(token->text, "<<<"), "no launch is left",
                output);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        puts("usage: fuzz_rewriter SEED ROUNDS FILE...");
        return 2;
    }
    state = strtoull(argv[1], NULL, 10);
    long rounds = strtol(argv[2], NULL, 10), accepted = 0;
    stderr = fopen("/dev/null", "w"); // The sanitizers still write to descriptor 2.
    for (long round = 0; round < rounds; round++) {
        Text source = emptyText();
        const char *path = argv[3 + below((size_t)argc - 3)];
        require(!readFile(path, LARGEST_SOURCE, &source), "the seed files can be read", source);
        accepted += fuzzOnce(source);
        releaseAll();
    }
    printf("%ld inputs, of which the rewriter accepted %ld\n", rounds, accepted);
    // If nearly all were accepted or refused, one side of the rewriter went untested.
    return accepted > rounds / 5 && accepted < rounds * 19 / 20 ? EXIT_SUCCESS : EXIT_FAILURE;
}
