// Some lines have no code that is sure to run: a call such as __syncthreads() is inlined from a
// header, and the way into a while loop is a jump that can be bypassed. A breakpoint there would
// slip past the barrier, or never stop. So under -G they begin with a call that does nothing.
#include "rewriter/passes.h"

// As in `__syncwarp();` and `block.sync();`.
static bool isBareCall(const Token *token) {
    while (token->kind == TOKEN_WORD && isAny(token + 1, ". ::"))
        token += 2;
    return token->kind == TOKEN_WORD && is(token + 1, "(") && is(token + 2, ")") &&
           is(token + 3, ";");
}

static void markBlock(Token *open) {
    bool definesType = false;
    for (Token *token = open + 1; token < open->partner; token = stepOver(token)) {
        definesType = !is(token, ";") && (definesType || isAny(token, "struct class union enum"));
        bool followsStatement = isAny(token - 1, "; { }");
        if (is(token, "{") && !definesType)
            markBlock(token);
        else if (is(token, "while") && is(token + 1, "(") && !is(token[1].partner + 1, ";") &&
                 followsStatement)
            insertBefore(token, "::cuemu::markLine(); ");
        else if (isBareCall(token) && (followsStatement || isAny(token - 1, "else do") ||
                                       (is(token - 1, ")") && is(token[-1].partner - 1, "if"))))
            insertBefore(token, "::cuemu::markLine(), ");
    }
}

void markLines(const Declaration *function) {
    if (!function->isConstexpr && !function->name->inSystemHeader)
        markBlock(function->body);
}
