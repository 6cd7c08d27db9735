// A CPU's pow is exact where it can be, and a GPU's may be a little short, so that `int stride =
// pow(2, k)` comes out as 7 for 8. With no types to go by, only the plain spellings are found.
#include "rewriter/powers.h"

static bool isIntegerType(const Token *token) {
    return isAny(token, "int unsigned long short size_t int32_t uint32_t int64_t uint64_t");
}

// The call is the tokens from `first` to `last`.
static bool becomesInteger(const Token *first, const Token *last) {
    const Token *before = first - 1;
    if (is(before, ")"))
        return isIntegerType(before - 1);     // (int)pow(2, k)
    if (is(before, "(") && is(last + 1, ")")) // int(pow(2, k)), static_cast<int>(pow(2, k))
        return isIntegerType(before - 1) || (isAny(before - 1, "> )") && isIntegerType(before - 2));
    return is(before, "=") && isIntegerType(before - 2) && isAny(last + 1, "; ,");
}

void watchPowers(const Declaration *function) {
    for (Token *token = function->body; !function->isConstexpr && token < function->body->partner;
         token++) {
        if (!is(token, "pow") || !is(token + 1, "("))
            continue;
        Token *first = is(token - 1, "::") && is(token - 2, "std") ? token - 2 : token;
        if (!becomesInteger(first, token[1].partner))
            continue;
        insertBefore(first, "::cuemu::cutPower(");
        insertAfter(token[1].partner, ")");
    }
}
