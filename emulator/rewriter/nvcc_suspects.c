// Guesses whether a function makes a call that nvcc_calls.c would reject. A wrong yes costs a
// second compilation and a wrong no a warning; neither blames right code.
#include "rewriter/nvcc_review.h"

#include <string.h>

enum { HOLDS_INTEGER = 1, HOLDS_FLOAT = 2, HOLDS_DOUBLE = 4, HOLDS_UNKNOWN = 8 };

static unsigned kindOfLiteral(const Token *number) {
    const char *text = textOf(number);
    if (startsWith(text, "0x") || !strpbrk(text, ".eE"))
        return HOLDS_INTEGER;
    return strpbrk(text, "fF") ? HOLDS_FLOAT : HOLDS_DOUBLE;
}

static unsigned kindOfType(const Token *type) {
    while (isAny(type, "* & const __restrict__"))
        type--;
    if (isAny(type, "int unsigned long short char size_t uint32_t int64_t uint64_t"))
        return HOLDS_INTEGER;
    return is(type, "float") ? HOLDS_FLOAT : is(type, "double") ? HOLDS_DOUBLE : HOLDS_UNKNOWN;
}

static unsigned kindOfOperand(const Declaration *function, Token *word) {
    if (isAny(word, "threadIdx blockIdx blockDim gridDim warpSize"))
        return HOLDS_INTEGER;
    if (is(word + 1, "(") && word->text[word->length - 1] == 'f')
        return HOLDS_FLOAT;
    Token *local = localDeclaration(function, word);
    unsigned named = kindOfType(word);
    if (named != HOLDS_UNKNOWN || !local)
        return named;
    return kindOfType(is(local - 1, ",") ? statementStart(local) : local - 1);
}

// The widest kind among an expression's operands, which is most often its own.
static unsigned kindOfExpression(const Declaration *function, Token *first, Token *end) {
    unsigned widest = 0;
    for (Token *token = first; token < end; token++) {
        unsigned kind = token->kind == TOKEN_NUMBER ? kindOfLiteral(token)
                        : isFreeName(token)         ? kindOfOperand(function, token)
                                                    : 0;
        widest = kind > widest ? kind : widest;
        if (is(token, "["))
            token = token->partner;
        else if (kind == HOLDS_FLOAT && is(token + 1, "("))
            token = token[1].partner;
    }
    return widest;
}

static bool mixesMathArguments(const Declaration *function, Token *open) {
    unsigned kinds = 0;
    for (Token *first = open + 1, *end; first < open->partner; first = end + 1) {
        end = findAtDepth(first, open->partner, ",");
        kinds |= kindOfExpression(function, first, end);
    }
    return (kinds & HOLDS_INTEGER) || ((kinds & HOLDS_DOUBLE) && kinds != HOLDS_DOUBLE);
}

static bool mayBeHostLibrary(const Review *review, const Declaration *function, Token *name) {
    if (!isFreeName(name) && !isStandardName(name))
        return false;
    if (is(name + 1, "(") && isAny(name, MATH_OF_ONE " " MATH_OF_SEVERAL))
        return !review->question->relaxedConstexpr && mixesMathArguments(function, name + 1);
    if (isStandardName(name))
        return !startsWith(name->text, "is_") && !startsWith(name->text, "enable_if") &&
               !endsWith(textOf(name), "_t") && !endsWith(textOf(name), "_v") &&
               (isAny(name, "min max") || !mayBeBuiltIn(name)) && !isAny(name, "move forward");
    if (meaningsOf(review, name) || !isAny(name + 1, "( <"))
        return false;
    return isAny(name, HOST_C_FUNCTIONS
                 " " STANDARD_TYPES
                 " swap sort reverse fill copy accumulate clamp make_pair cout cerr") &&
           !localDeclaration(function, name);
}

static bool mayCallHost(const Review *review, const Declaration *function, Token *name) {
    unsigned meanings = meaningsOf(review, name);
    if (meanings & MEANS_HOST_TYPE)
        return true;
    if (meanings & (MEANS_HOST_FUNCTION | MEANS_HOST_CONSTEXPR))
        return name > function->parameters && argumentsOf(name) && !(meanings & MEANS_TYPE) &&
               !(isFreeName(name) && mayBeBuiltIn(name));
    return mayBeHostLibrary(review, function, name);
}

static bool mayCallDevice(const Review *review, Token *name) {
    unsigned meanings = meaningsOf(review, name);
    if (meanings & MEANS_DEVICE_TYPE)
        return !is(name + 1, "*");
    return (meanings & (MEANS_FUNCTION | MEANS_TYPE)) == MEANS_DEVICE_FUNCTION &&
           argumentsOf(name) && !(isFreeName(name) && mayBeBuiltIn(name));
}

// A kernel template may be handed a lambda, or a type with host operators or constructors.
static bool mayPassHostCode(const Review *review, const Declaration *function) {
    bool launchesTemplate = false, hasHostCode = review->hasHostOperator;
    FOR_EACH_IN_BODY (token, function) {
        launchesTemplate |= !!(meaningsOf(review, token) & MEANS_KERNEL_TEMPLATE);
        hasHostCode |=
            (is(token, "[") && lambdaBody(token)) ||
            ((meaningsOf(review, token) & MEANS_HOST_TYPE) &&
             (is(token - 1, "<") || is(token + 1, "*"))) ||
            (isStandardName(token) && isAny(token, "plus multiplies less greater complex"));
    }
    return launchesTemplate && hasHostCode;
}

void screenCalls(Review *review, const Declaration *function) {
    if (runsOnDeviceOnly(function)) {
        for (Token *token = function->start; token < function->end && !review->needsListing;
             token++)
            review->needsListing =
                token->kind == TOKEN_WORD && mayCallHost(review, function, token);
        Token *owner = nameOfClass(function->scope);
        review->needsListing |=
            owner && review->hasHostOperator && (meaningsOf(review, owner) & MEANS_HOST_TYPE);
        return;
    }
    review->needsListing |= mayPassHostCode(review, function);
    if (!isGeneric(function))
        FOR_EACH_IN_BODY (token, function)
            review->needsListing |= token->kind == TOKEN_WORD && mayCallDevice(review, token);
}
