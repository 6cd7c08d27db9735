// warpSize, min and max are constants here, and not under nvcc. Where one stands in a place that
// may need a constant, a probe in which they are not shows whether it does.
#include "rewriter/nvcc_review.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

// Whether the token lies in the [ ] of a declaration such as `float a[8][n]`.
static bool sizesArray(Token *token) {
    for (Token *open = token - 1, *start = statementStart(token); open > start; open--) {
        if (!is(open, "[") || open->partner < token)
            continue;
        Token *name = open - 1;
        while (is(name, "]"))
            name = name->partner - 1;
        return name->kind == TOKEN_WORD && name[-1].kind == TOKEN_WORD &&
               !isAny(name - 1, "return else do new");
    }
    return false;
}

bool mayNeedConstant(Token *token) {
    Token *start = statementStart(token);
    if (findWord(start, token, "constexpr __shared__ static_assert case template") ||
        sizesArray(token) ||
        (is(start - 1, "{") && findWord(statementStart(start - 1), start, "enum")))
        return true;
    for (Token *open = start, *close; open < token; open++)
        if (is(open, "<") && open[-1].kind == TOKEN_WORD && !is(open + 1, "<") &&
            (close = closingAngle(open)) && close > token && !findWord(open, close, "threadIdx") &&
            findAtDepth(open, close, "&& || ?") == close)
            return true;
    return false;
}

typedef struct {
    Token *token;
    const Token *root; // The warpSize, min or max that it was computed from; NULL for a variable.
} Doubt;

typedef struct {
    Doubt *items;
    size_t count;
} Doubts;

static bool isConstantOnlyHere(const Review *review, const Token *token) {
    return isFreeName(token) && !meaningsOf(review, token) &&
           (is(token, "warpSize") || (is(token + 1, "(") && isAny(token, "min max")));
}

// locals.c refuses an array whose size is a variable, but it does not run under --fast.
static bool sizesArrayByVariable(const Review *review, Token *token) {
    if (!review->question->withoutHooks || !sizesArray(token))
        return false;
    const Declaration *function = functionAround(review->outline.functions, token);
    if (!function || function->space == RUNS_ON_HOST)
        return false;
    Token *local = localDeclaration(function, token);
    if (!local)
        return isAny(token, "blockDim gridDim");
    if (local < function->body)
        return local > function->parameters;
    return !findWord(statementStart(local), local, "const constexpr");
}

static Doubts findDoubts(const Review *review) {
    Doubts doubts = {0}, derived = {0};
    Table indices = {0};
    for (Token *token = review->tokens.first; token < review->tokens.end; token++) {
        if (token->inSystemHeader || !isFreeName(token))
            continue;
        unsigned index = lookUp(&indices, token->text, token->length);
        const Token *root = isConstantOnlyHere(review, token) ? token
                            : index && derived.items          ? derived.items[index - 1].root
                                                              : NULL;
        if (root ? mayNeedConstant(token) : sizesArrayByVariable(review, token))
            APPEND(doubts, (Doubt){token, root});
        Token *start = root ? statementStart(token) : token;
        Token *equals = findAtDepth(start, token, "=");
        if (equals < token && findWord(start, equals, "const") &&
            !findWord(equals, statementEnd(token), "threadIdx blockIdx blockDim")) {
            APPEND(derived, (Doubt){equals - 1, root});
            *entryFor(&indices, equals[-1].text, equals[-1].length) = (unsigned)derived.count;
        }
    }
    return doubts;
}

// The headers keep their constant under another name.
static Probe probeWithoutConstants(const Review *review) {
    Tokens tokens = review->tokens;
    size_t count = (size_t)(tokens.end - tokens.first);
    const char **kept = (const char **)allocate(count * sizeof(char *));
    for (Token *token = tokens.first; token < tokens.end; token++) {
        kept[token - tokens.first] = token->replacement;
        if (!token->inSystemHeader || token->kind != TOKEN_WORD)
            continue;
        if (is(token, "warpSize") && isFreeName(token) && !is(token - 1, ","))
            replace(token, "cuemuWarpSize");
        else if (is(token, "constexpr") && endsWith(token->place.file, "/cuemu/math.h"))
            replace(token, "");
    }
    Probe probe = makeProbe(tokens, "extern const int warpSize;");
    for (size_t i = 0; i < count; i++)
        tokens.first[i].replacement = kept[i];
    return probe;
}

static void rejectDoubt(Review *review, Doubt doubt) {
    const Token *root = doubt.root;
    if (!root) {
        reject(review, doubt.token, "an array in device code needs a constant size",
               "use the largest size that can occur.");
        return;
    }
    const char *name = textOf(root);
    const char *cause = root == doubt.token
                            ? format("%s is not a compile-time constant", name)
                            : format("%s comes from %s, which is not a compile-time constant",
                                     textOf(doubt.token), name);
    reject(review, doubt.token, cause,
           is(root, "warpSize")
               ? "write `32` in place of warpSize, or a constant of your own that is 32."
               : format("write `(a %c b ? a : b)` in place of %s(a, b).",
                        is(root, "min") ? '<' : '>', name));
}

void checkConstants(Review *review) {
    Doubts doubts = findDoubts(review);
    if (doubts.count == 0)
        return;
    Probe probe = probeWithoutConstants(review);
    Strings lines =
        split(review->question->compile(review->question, probe.text, PROBE_ERRORS).data, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        Token *token = startsWith(line, PROBE_FILE ":")
                           ? tokenOnLine(&probe, strtol(line + strlen(PROBE_FILE ":"), NULL, 10))
                           : NULL;
        if (!token || token->inSystemHeader)
            continue;
        const Declaration *function = functionAround(review->outline.functions, token);
        bool isOnDevice =
            function && function->space != RUNS_ON_HOST && hasPlainSpace(review, function);
        if (!strstr(line, ": error: ") && !(isOnDevice && strstr(line, "[-Wvla")))
            continue;
        for (Doubt *doubt = doubts.items; doubt < doubts.items + doubts.count; doubt++)
            if (statementEnd(doubt->token) == statementEnd(token))
                rejectDoubt(review, *doubt);
    }
}
