#include "rewriter/parameters.h"

#include "rewriter/outline.h"

#define BASIC_TYPES "void bool char short int long float double signed unsigned auto"

// Any other word names a type, or else the parameter.
static bool isPartOfType(const Token *token) {
    return token->kind != TOKEN_WORD || is(token + 1, "::") || takesAttributeArguments(token) ||
           isAny(token, BASIC_TYPES " const volatile register struct class union enum typename "
                                    "template __restrict__ __restrict");
}

static Token *declaredName(Token *token, Token *end, bool hasType) {
    Token *name = NULL;
    for (; token < end && !isAny(token, "= ["); token = stepOver(token)) {
        if (is(token, "<") && closingAngle(token))
            token = closingAngle(token);
        else if (is(token, "(") && isAny(token + 1, "* &") && !takesAttributeArguments(token - 1))
            return declaredName(token + 1, token->partner, true);
        else if (isPartOfType(token))
            hasType |= isAny(token, BASIC_TYPES " decltype");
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
