// A block that waits for a later one can go on only if one worker has them both. A checked launch
// finds that out as it runs, and starts again; an unchecked one cannot, so it is told beforehand.
//
// To wait, a kernel needs a way of seeing another block's writes and a loop with no end in sight.
// It is enough that each stands somewhere in the kernel or in a function that it names.
#include "rewriter/passes.h"

#include "support/memory.h"

enum { LOOKS = 1, LOOPS = 2, WAITS = LOOKS | LOOPS };

static unsigned traitsOfLoop(Token *keyword) {
    Token *close = keyword[1].partner, *condition = findAtDepth(keyword + 2, close, ";");
    Token *end = condition < close ? findAtDepth(condition + 1, close, ";") : close;
    if (condition < close && (findAtDepth(condition, end, "< <= > >=") == end ||
                              findAtDepth(condition, end, "&&") < end || end + 1 >= close))
        return LOOPS;
    // A loop that counts may still be a wait with a limit.
    for (Token *token = close, *last = endOfStatement(close + 1); token < last; token++)
        if (isAny(token, "break return"))
            return LOOPS;
    return 0;
}

static bool isVolatileType(const Token *token) {
    return is(token, "volatile") && !isAny(token - 1, "asm __asm__ __asm");
}

static unsigned ownTraits(const Declaration *function) {
    unsigned traits = 0;
    for (Token *token = function->start; token < function->end; token++) {
        if (isVolatileType(token) || isPollingAsm(token) ||
            (isAtomicCall(token) && !isStatement(token)))
            traits |= LOOKS;
        else if ((token > function->body && sameText(token, function->name) &&
                  !function->isLambda) ||
                 isAny(token, "goto __threadfence") ||
                 (is(token, "while") && !isAny(token + 2, "0 false")))
            traits |= LOOPS;
        else if (is(token, "for") && is(token + 1, "("))
            traits |= traitsOfLoop(token);
    }
    return traits;
}

static bool mentionsName(const Declaration *function, const Token *name) {
    for (const Token *token = function->body; token < function->end; token++)
        if (sameText(token, name))
            return true;
    return false;
}

// A volatile variable or member is used without the word.
static bool hasVolatileOutsideFunctions(Tokens tokens, Declarations functions) {
    for (const Token *token = tokens.first; token < tokens.end; token++) {
        bool outside = !token->inSystemHeader && is(token, "volatile");
        for (size_t i = 0; outside && i < functions.count; i++)
            outside = token < functions.items[i].start || token >= functions.items[i].end;
        if (outside)
            return true;
    }
    return false;
}

// Any function might then call it.
static bool hasAddressTaken(Tokens tokens, const Declaration *function) {
    for (const Token *token = tokens.first; token < tokens.end; token++)
        if (!token->inSystemHeader && sameText(token, function->name) &&
            isAny(token + 1, ", ; ) }"))
            return true;
    return false;
}

static bool isDeviceCode(const Declaration *function) {
    return function->body && function->space != RUNS_ON_HOST;
}

static bool inheritTraits(Declarations functions, unsigned *traits) {
    bool changed = false;
    for (size_t callee = 0; callee < functions.count; callee++) {
        const Declaration *called = &functions.items[callee];
        for (size_t i = 0; traits[callee] && called->space != RUNS_AS_KERNEL && i < functions.count;
             i++) {
            // A constructor or an operator is called without its name.
            if (!(traits[callee] & ~traits[i]) || !isDeviceCode(&functions.items[i]) ||
                !(called->isMember || mentionsName(&functions.items[i], called->name)))
                continue;
            traits[i] |= traits[callee];
            changed = true;
        }
    }
    return changed;
}

bool *findWaitingFunctions(Tokens tokens, Declarations functions, RewriteOptions options) {
    unsigned *traits = allocate((functions.count + 1) * sizeof *traits);
    unsigned ofAll = hasVolatileOutsideFunctions(tokens, functions) ? LOOKS : 0;
    for (size_t i = 0; i < functions.count; i++) {
        const Declaration *function = &functions.items[i];
        bool isElsewhere =
            options.relocatable && !function->body && function->space != RUNS_ON_HOST;
        traits[i] = isDeviceCode(function) ? ownTraits(function) : isElsewhere ? WAITS : 0;
        if (traits[i] && function->space != RUNS_AS_KERNEL && hasAddressTaken(tokens, function))
            ofAll |= traits[i];
    }
    while (inheritTraits(functions, traits)) {
    }
    bool *mayWait = allocate(functions.count + 1);
    for (size_t i = 0; i < functions.count; i++)
        mayWait[i] = (traits[i] | ofAll) == WAITS;
    return mayWait;
}
