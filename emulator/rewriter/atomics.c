// An atomic whose result nobody uses can be put off, which lets blocks that update one place still
// run side by side. Without the checks, the runtime cannot see whether the kernel also reads that
// place, so this pass tells it when the pointer has no other use.
#include "rewriter/passes.h"

#include <string.h>

bool isAtomicCall(const Token *token) {
    return token->kind == TOKEN_WORD && is(token + 1, "(") && token->length > strlen("atomic") &&
           startsWith(token->text, "atomic");
}

static bool isInParentheses(Token *token) {
    while (token[-1].kind != TOKEN_EDGE && !opensGroup(token - 1))
        token = stepBack(token - 1) + 1;
    return is(token - 1, "(") || (is(token - 1, "{") && is(token - 2, "("));
}

bool isStatement(Token *call) {
    Token *before = call - 1;
    bool starts =
        isAny(before, "; { } else do") ||
        (is(before, ")") && (isAny(before->partner - 1, "if for while") || is(before - 1, "void")));
    return starts && is(call[1].partner + 1, ";") && !isInParentheses(call);
}

static bool isCudasOwn(const Token *call, Declarations functions) {
    for (size_t i = 0; i < functions.count; i++)
        if (sameText(functions.items[i].name, call))
            return false;
    const char *operation = call->text + strlen("atomic");
    size_t length = strcspn(textOf(call) + strlen("atomic"), "_");
    const char *scope = textOf(call) + strlen("atomic") + length;
    return hasWord("Add Sub Exch Min Max And Or Xor Inc Dec", operation, length) &&
           (!*scope || equal(scope, "_block") || equal(scope, "_system"));
}

// `bins` in atomicAdd(&bins[i], 1) or atomicAdd(bins + i, 1).
static Token *targetOf(Token *call) {
    return is(call + 2, "&") ? call + 3 : call + 2;
}

static bool isParameter(const Declaration *kernel, const Token *name) {
    for (const Token *token = kernel->parameters; token < kernel->parameters->partner; token++)
        if (sameText(token, name) && isAny(token + 1, ", ) ["))
            return true;
    return false;
}

static bool isSoleUse(const Declaration *kernel, Token *call, Declarations functions) {
    const Token *name = targetOf(call);
    if (kernel->space != RUNS_AS_KERNEL || name->kind != TOKEN_WORD || !isParameter(kernel, name) ||
        !isAny(name + 1, "[ + ,"))
        return false;
    for (Token *token = kernel->body; token < kernel->body->partner; token++) {
        Token *user = is(token - 1, "&") ? token - 3 : token - 2;
        if (sameText(token, name) &&
            !(isAtomicCall(user) && isStatement(user) && isCudasOwn(user, functions)))
            return false;
    }
    return true;
}

void markUnusedAtomics(const Declaration *function, Declarations functions) {
    for (Token *token = function->body; token < function->body->partner; token++)
        if (isAtomicCall(token) && !token->after && isStatement(token) &&
            isCudasOwn(token, functions))
            insertAfter(token, isSoleUse(function, token, functions)
                                   ? "<CUEMU_ATOMIC_UNUSED | CUEMU_ATOMIC_SOLE_USE>"
                                   : "<CUEMU_ATOMIC_UNUSED>");
}
