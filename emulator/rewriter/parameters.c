#include "rewriter/parameters.h"

#include "rewriter/outline.h"

static Token *declaredName(Token *token, Token *end, bool hasType) {
    Token *name = NULL;
    for (; token < end && !isAny(token, "= ["); token = stepOver(token)) {
        if (is(token, "<") && closingAngle(token))
            token = closingAngle(token);
        else if (is(token, "(") && isAny(token + 1, "* &") && !takesAttributeArguments(token - 1))
            return declaredName(token + 1, token->partner, true);
        else if (isAny(token, "void bool char short int long float double signed unsigned auto"))
            hasType = true;
        else if (token->kind != TOKEN_WORD || is(token + 1, "::") ||
                 takesAttributeArguments(token) ||
                 isAny(token, "const volatile register struct class union enum typename template "
                              "__restrict__ __restrict"))
            hasType |= is(token, "decltype");
        else if (hasType && !is(token - 1, "::"))
            name = token;
        else
            hasType = true;
    }
    return name;
}

Token *nameOfParameter(Token *first, Token *end) {
    return declaredName(first, end, false);
}

Token *endOfParameter(Token *token, Token *close) {
    for (; token < close && !is(token, ","); token = stepOver(token))
        if (is(token, "<") && closingAngle(token) && closingAngle(token) < close)
            token = closingAngle(token);
    return token;
}
