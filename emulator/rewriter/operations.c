// Types are unknown here, so an operator costs the same for all of them.
#include "rewriter/operations.h"

#include "support/memory.h"

#include <ctype.h>

enum { BY_CONSTANT = 2, DIVISION = 16, MOST_OPERATIONS = 1 << 16 };

#define TYPES                                                                                      \
    "float double int unsigned signed long short char bool void const volatile size_t auto"

// Any other function is one instruction. A shuffle, or a special function such as __expf, is one
// too, but its unit is four or eight times narrower.
static const struct {
    int instructions;
    const char *names;
} calls[] = {
    {0, TYPES " if return sizeof alignof decltype static_assert assert float2 float4 dim3 __ldg"},
    {4, "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync shfl shfl_up shfl_down "
        "shfl_xor __reduce_add_sync __reduce_min_sync __reduce_max_sync"},
    {8, "__expf __exp10f __logf __log2f __log10f __sinf __cosf __fdividef __frcp_rn __fsqrt_rn "
        "sqrt sqrtf rsqrt rsqrtf exp expf exp2 exp2f exp10f"},
    {24, "log logf log2 log2f log10 log10f log1p log1pf expm1 expm1f sin sinf cos cosf tan tanf "
         "sincos sincosf sinpif cospif asin asinf acos acosf atan atanf atan2 atan2f sinh sinhf "
         "cosh coshf tanh tanhf erf erff erfc erfcf cbrt cbrtf hypot hypotf fmod fmodf __powf "
         "__tanf __sincosf __match_any_sync reduce inclusive_scan exclusive_scan curand "
         "curand_uniform curand_normal"},
    {64, "pow powf lgamma lgammaf tgamma tgammaf"},
};

static bool isCounter(const Scope *scope, const Token *token) {
    for (const Counter *counter = scope->unrolled; counter; counter = counter->outer)
        if (sameText(counter->name, token))
            return true;
    return false;
}

// TILE and kTile are taken for constants, unless they are parameters.
static bool isConstant(const Scope *scope, const Token *token) {
    if (token->kind != TOKEN_WORD || isCounter(scope, token))
        return token->kind == TOKEN_NUMBER || token->kind == TOKEN_WORD;
    bool looksSo = token->length > 1 && token->text[0] == 'k' && isupper(token->text[1] & 0x7f);
    for (unsigned i = 0; !looksSo && i < token->length; i++)
        if (islower(token->text[i] & 0x7f))
            return false;
    const Token *parameters = scope->function->parameters;
    for (const Token *other = parameters; other && other < parameters->partner; other++)
        if (sameText(other, token) && isAny(other + 1, ", )"))
            return false;
    return !isAny(token + 1, "[ (");
}

bool isConstantExpression(const Scope *scope, const Token *first, const Token *end) {
    for (const Token *token = first; token < end; token++)
        if (token->kind != TOKEN_SYMBOL && !isConstant(scope, token))
            return false;
    return first < end;
}

bool isIndexArithmetic(const Scope *scope, const Token *first, const Token *end) {
    bool usesCounter = false;
    for (const Token *token = first; token < end; token++) {
        if (is(token, "["))
            return false;
        usesCounter |= isCounter(scope, token);
    }
    return usesCounter;
}

// The operand that starts or ends at this token.
static bool isConstantOperand(const Scope *scope, const Token *token) {
    if (!isAny(token, "( )"))
        return isConstant(scope, token);
    const Token *open = opensGroup(token) ? token : token->partner;
    return isConstantExpression(scope, open, open->partner);
}

static int costOfCall(const Scope *scope, const Token *name) {
    int own = scope->costOfCall(scope, name);
    if (own >= 0)
        return own;
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (isAny(name, calls[i].names))
            return calls[i].instructions;
    return startsWith(name->text, "make_") ? 0 : 1;
}

// The > of `name<...>(` or `name<...>::`, or NULL.
static Token *endOfTemplateArguments(Token *open, Token *end) {
    Token *close = is(open, "<") && !is(open + 1, "<") ? closingAngle(open) : NULL;
    bool isPlain = close && close < end && findAtDepth(open, close, "&& || ?") == close;
    return isPlain && isAny(close + 1, "( ::") ? close : NULL;
}

static bool followsOperand(const Token *token) {
    return token[-1].kind == TOKEN_SYMBOL
               ? isAny(token - 1, ") ]")
               : !isAny(token - 1, TYPES " return") && !is(token + 1, ")");
}

int countOperations(const Scope *scope, Token *first, Token *end) {
    int products = 0, sums = 0, others = 0;
    const Token *subscriptEnd = first;
    for (Token *token = first; token < end; token++) {
        if (lambdaBody(token)) {
            token = lambdaBody(token)->partner;
        } else if (token->kind == TOKEN_WORD) {
            Token *close = endOfTemplateArguments(token + 1, end);
            others += is(token + 1, "(") && others < MOST_OPERATIONS ? costOfCall(scope, token) : 0;
            token = close ? close : token;
        } else if (is(token, "[")) {
            subscriptEnd = token > subscriptEnd ? token->partner : subscriptEnd;
        } else if (isAny(token, "++ --")) {
            sums++;
        } else if (token->kind == TOKEN_SYMBOL && token > first && followsOperand(token)) {
            const Token *left = token - 1, *sign = token;
            token += isAny(token, "< >") && isAny(token + 1, "< > <= >="); // A shift is two tokens.
            bool byConstant = isConstantOperand(scope, token + 1);
            if (byConstant && isConstantOperand(scope, left))
                continue;
            if (isAny(sign, "/ % /= %="))
                others += byConstant ? BY_CONSTANT : DIVISION;
            else if (token < subscriptEnd) // nvcc steps an address along, or folds it in.
                continue;
            else if (isAny(sign, "* *="))
                products++;
            else if (isAny(sign, "+ - += -="))
                sums++;
            else
                others += isAny(sign, "< > <= >= == != & | ^ &= |= ^= ?");
        }
    }
    others += products > sums ? products : sums; // A multiply-add is one instruction.
    return others < MOST_OPERATIONS ? others : MOST_OPERATIONS;
}
