#include "rewriter/passes.h"

#include "rewriter/parameters.h"

#include <string.h>

// cudaFree, cublasSgemm and the like.
static bool isApiCall(const Token *token) {
    if (token->kind != TOKEN_WORD || !is(token + 1, "(") || isAny(token - 1, ". ->"))
        return false;
    size_t prefix = strspn(token->text, "abcdefghijklmnopqrstuvwxyz");
    return token->text[prefix] >= 'A' && token->text[prefix] <= 'Z' &&
           hasWord("cuda cublas curand cufft nccl", token->text, prefix);
}

static bool followsLabel(Token *colon) {
    Token *token = colon;
    while (token->kind != TOKEN_EDGE && !isAny(token, "? ; { } ("))
        token = stepBack(token);
    return isAny(token, "; { }");
}

static bool isWholeStatement(Token *call) {
    Token *previous = call - 1, *semicolon = stepOver(call + 1);
    if (!is(semicolon, ";") ||
        (is(semicolon + 1, "}") && is(semicolon + 2, ")") && is(semicolon[1].partner - 1, "(")))
        return false; // The last statement of ({ ... }) is its value.
    if (is(previous, ")"))
        return isAny(previous->partner - 1, "if for while");
    return isAny(previous, "; { } else do") || (is(previous, ":") && followsLabel(previous));
}

// Narrows [*first, *end) to the operand of any casts and parentheses around it.
static void skipCasts(Token **first, Token **end) {
    for (;;) {
        Token *token = *first, *angle;
        if (is(token, "(") && token->partner + 1 == *end) {
            (*first)++;
            (*end)--;
        } else if (is(token, "(") && is(token->partner - 1, "*")) {
            *first = token->partner + 1;
        } else if (isAny(token, "reinterpret_cast static_cast const_cast") && is(token + 1, "<") &&
                   (angle = closingAngle(token + 1)) && is(angle + 1, "(") &&
                   angle[1].partner + 1 == *end) {
            *first = angle + 1;
        } else {
            return;
        }
    }
}

// cudaMalloc((void **)&d_a, n) becomes cudaMalloc((void **)cuemu::named("d_a", &d_a), n).
static void nameAllocation(Token *call) {
    Token *first = call + 2, *end = findAtDepth(first, call[1].partner, ",");
    skipCasts(&first, &end);
    if (first >= end || first->kind == TOKEN_NUMBER || isAny(first, "__null nullptr") ||
        findAtDepth(first, end, "+ - ? <") < end)
        return;
    const char *name = format("*%s", originalText(first, end));
    if (is(first, "&")) {
        Token *operand = first + 1, *operandEnd = end;
        skipCasts(&operand, &operandEnd);
        name = originalText(operand, operandEnd);
    }
    insertBefore(first, format("::cuemu::named(%s, ", quoted(name)));
    insertAfter(end - 1, ")");
}

static bool findArgument(Token *call, int position, Token **first, Token **end) {
    Token *close = call[1].partner;
    for (*first = call + 2; position-- > 0 && *first < close;)
        *first = endOfParameter(*first, close) + 1;
    *end = endOfParameter(*first, close);
    return *first < *end;
}

static void watchFillValue(Token *call, int position) {
    Token *first, *end;
    if (!findArgument(call, position, &first, &end) || is(first, "{"))
        return;
    insertAfter(first - 1, "::cuemu::fillValue(");
    insertBefore(end, ")");
}

// cudaMemcpy(&x, ...) becomes cudaMemcpy((cuemu::measure(&x), &x), ...). Only a name or its address
// is sure to be safe to evaluate twice.
static void measureArgument(Token *call, int position) {
    Token *first, *end;
    if (!findArgument(call, position, &first, &end))
        return;
    skipCasts(&first, &end);
    Token *name = is(first, "&") ? first + 1 : first;
    if (name + 1 != end || name->kind != TOKEN_WORD || isAny(name, "__null nullptr"))
        return;
    insertBefore(first, format("(::cuemu::measure(%s), ", originalText(first, end)));
    insertAfter(name, ")");
}

// Unpacking the argument array needs the kernel's type, which a (void *) cast would throw away.
static void keepKernelType(Token *call) {
    Token *first = call + 2, *end = findAtDepth(first, call[1].partner, ",");
    if (is(first, "(") && is(first->partner - 1, "*") && first->partner + 1 < end)
        erase(first, first->partner + 1);
    else if (is(first, "reinterpret_cast") && is(first + 1, "<") && closingAngle(first + 1))
        erase(first, closingAngle(first + 1) + 1);
}

void annotateApiCalls(const Declaration *function) {
    const Token *endOfLoopHeader = function->body;
    for (Token *token = function->body; token < function->body->partner; token++) {
        if (is(token, "for") && is(token + 1, "(") && token > endOfLoopHeader)
            endOfLoopHeader = token[1].partner;
        if (!isApiCall(token))
            continue;
        // A comma works whatever the call returns, should it be the user's own cudaSomething().
        if (token > endOfLoopHeader && isWholeStatement(token))
            insertBefore(token, "::cuemu::discard(), ");
        if (isAny(token, "cudaMalloc cudaMallocManaged cudaMallocHost cudaHostAlloc "
                         "cudaMallocPitch cudaMallocAsync cudaMallocFromPoolAsync"))
            nameAllocation(token);
        else if (isAny(token, "cudaLaunchKernel cudaLaunchCooperativeKernel"))
            keepKernelType(token);
        else if (isAny(token, "cudaMemset cudaMemsetAsync"))
            watchFillValue(token, 1);
        else if (isAny(token, "cudaMemset2D cudaMemset2DAsync"))
            watchFillValue(token, 2);
        if (isAny(token,
                  "cudaMemcpy cudaMemcpyAsync cudaMemcpyFromSymbol cudaMemcpy2D cudaMemcpy2DAsync"))
            measureArgument(token, 0);
        if (isAny(token, "cudaMemcpy cudaMemcpyAsync cudaMemcpyToSymbol"))
            measureArgument(token, 1);
        else if (isAny(token, "cudaMemcpy2D cudaMemcpy2DAsync"))
            measureArgument(token, 2);
    }
}
