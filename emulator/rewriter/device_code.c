// Branches are reported from the source, not from machine code, so that their counts are the same
// with every compiler.
#include "rewriter/passes.h"
#include "rewriter/work.h"

// `if (T *p = f())` has no expression that could be wrapped.
static bool declaresVariable(Token *first, Token *end) {
    Token *equals = findAtDepth(first, end, "=");
    return equals < end && equals - first >= 2 && first->kind == TOKEN_WORD &&
           equals[-1].kind == TOKEN_WORD && !isAny(equals - 2, ". -> ,");
}

static const char *alwaysTaken(const char *tick, const char *work, RewriteOptions options) {
    return format("%s%s%s", tick, *tick ? ", " : "",
                  options.withoutHooks ? "void()"
                                       : format("void(::cuemu::branch(true, %s))", work));
}

static void wrapCondition(Token *first, Token *end, const char *tick, const char *work,
                          RewriteOptions options) {
    if (first == end || (first + 1 == end && isAny(first, "0 false")) ||
        declaresVariable(first, end) || (options.withoutHooks && !*tick))
        return;
    insertAfter(first - 1, format("%s%s%s(static_cast<bool>(", tick, *tick ? ", " : "",
                                  options.withoutHooks ? "" : "::cuemu::branch"));
    insertBefore(end, options.withoutHooks ? "))" : format("), %s)", work));
}

// A loop with no real condition reports from its increment instead. The compiler can then still see
// that it never ends, and does not warn of a missing return after it.
static void instrumentCondition(Token *keyword, const char *work, RewriteOptions options) {
    Token *first = keyword + 2, *close = keyword[1].partner;
    Token *semicolon = findAtDepth(first, close, ";");
    Token *second = semicolon < close ? findAtDepth(semicolon + 1, close, ";") : close;
    const char *tick = is(keyword, "if") ? breakTick(keyword) : loopTick(keyword, options);
    if (is(keyword, "while") && first + 1 == close && isAny(first, "1 true") &&
        !is(close + 1, ";")) {
        replace(keyword, "for");
        replace(first, format(";; %s", alwaysTaken(tick, work, options)));
    } else if (!is(keyword, "for")) {
        wrapCondition(semicolon < close ? semicolon + 1 : first, close, tick, work, options);
    } else if (second == close) { // A range-based for.
        if (is(close + 1, "{"))
            insertAfter(close + 1, format(" %s;", alwaysTaken(tick, work, options)));
    } else if (second == semicolon + 1) {
        insertAfter(second, format("%s%s", alwaysTaken(tick, work, options),
                                   second + 1 == close ? "" : ", "));
    } else {
        wrapCondition(semicolon + 1, second, tick, work, options);
    }
}

static void precedeJump(Token *keyword, Token *semicolon, const char *call) {
    insertBefore(keyword, format("do { %s; ", call));
    insertAfter(semicolon, " } while (false);");
}

// The C library would write these functions' results where the runtime cannot see it.
static void redirectMathCall(Token *name) {
    bool isStandard = is(name - 1, "::") && is(name - 2, "std");
    if (isStandard)
        replace(name - 2, "cuemu");
    else if (!isAny(name - 1, ":: . ->"))
        replace(name, format("::cuemu::%s", textOf(name)));
}

void instrumentDeviceCode(const Declaration *function, Declarations functions,
                          RewriteOptions options) {
    if (function->isConstexpr)
        return;
    Work work = weighFunction(function, functions);
    for (Token *token = function->body; token < function->body->partner; token++) {
        if (token->kind != TOKEN_WORD)
            continue;
        if (isAny(token, "if while for") && is(token + 1, "("))
            instrumentCondition(token, workAt(work, token), options);
        else if (is(token, "return") && is(token + 1, ";") && !options.withoutHooks)
            precedeJump(token, token + 1, "::cuemuReturning()");
        else if (is(token, "goto") && token[1].kind == TOKEN_WORD && is(token + 2, ";"))
            precedeJump(token, token + 2, alwaysTaken(jumpTick(), workAt(work, token), options));
        else if (is(token + 1, "(") &&
                 isAny(token, "sincos sincosf modf modff frexp frexpf remquo remquof"))
            redirectMathCall(token);
    }
}
