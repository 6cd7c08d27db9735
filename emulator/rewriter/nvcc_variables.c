// Host variables that device code uses, and dynamic shared memory declared with two types.
#include "rewriter/nvcc_review.h"

#include "support/memory.h"

#include <string.h>

enum {
    HOST_DATA =
        MEANS_HOST_VARIABLE | MEANS_CONST_ARRAY | MEANS_CONSTEXPR_ARRAY | MEANS_COMPUTED_CONST
};

static bool hasVariableIndex(const Declaration *function, Token *name) {
    Token *end = name + 1;
    while (is(end, "["))
        end = stepOver(end);
    for (Token *token = name + 1; token < end; token++) {
        Token *local = token->kind == TOKEN_WORD ? localDeclaration(function, token) : NULL;
        if (isAny(token, "threadIdx blockIdx") ||
            (local && local > function->parameters &&
             !findWord(statementStart(local), local, "const constexpr")))
            return true;
    }
    return false;
}

// nvcc does read a[1] of a constant array in an initializer, in a constexpr function's arguments
// and for a member. It objects in a plain statement.
static bool mayBeFolded(const Declaration *function, Token *name) {
    if (hasVariableIndex(function, name))
        return false;
    Token *start = statementStart(name), *after = name + 1;
    while (is(after, "["))
        after = stepOver(after);
    for (Token *open = start; open < name; open++)
        if (is(open, "(") && open->partner > name && !is(open - 1, "if") &&
            (open[-1].kind == TOKEN_WORD || is(open - 1, ">")))
            return true;
    bool mayDeclare = start->kind == TOKEN_WORD && !isAny(start, "return if") &&
                      (start[1].kind == TOKEN_WORD || isAny(start + 1, "* & < ::"));
    return mayDeclare || !isFreeName(name) || is(after, ".") || mayNeedConstant(name) ||
           !(is(statementEnd(name), ";") || is(start, "if"));
}

static bool mayBeHostData(const Review *review, const Declaration *function, Token *name) {
    unsigned meanings = meaningsOf(review, name);
    if (!function->isMember)
        meanings &= ~MEANS_FIELD;
    if (!(meanings & HOST_DATA) || (meanings & ~HOST_DATA) || isAny(name - 1, ". ->") ||
        (is(name - 1, ")") && is(name - 2, "void")))
        return false;
    if (meanings != MEANS_HOST_VARIABLE &&
        (is(name + 1, "[") ? mayBeFolded(function, name)
                           : (meanings & MEANS_CONSTEXPR_ARRAY) && !is(name - 1, ":")))
        return false;
    return is(name - 1, "::") || !localDeclaration(function, name);
}

static void rejectHostData(Review *review, Condition condition, const Declaration *function,
                           Token *name) {
    const char *text = textOf(name);
    rejectIf(
        review, condition, function, name,
        format("%s uses host variable %s", describeFunction(function), text),
        meaningsOf(review, name) == MEANS_HOST_VARIABLE
            ? format("pass %s to the kernel as an argument, or declare it `__device__` and "
                     "set it with cudaMemcpyToSymbol.",
                     text)
        : meaningsOf(review, name) != MEANS_COMPUTED_CONST
            ? format("declare %s `__constant__`, or pass the kernel a copy in device memory.", text)
            : format("write the value of %s as a number, or pass it to the kernel as an "
                     "argument.",
                     text));
}

// Whether anything but the variable itself seems to be declared under its name.
static bool isDeclaredOnce(const Review *review, const Token *name) {
    int declarations = 0;
    for (Token *token = review->tokens.first; token < review->tokens.end; token++) {
        if (token->inSystemHeader || !sameText(token, name))
            continue;
        const Declaration *function = functionAround(review->outline.functions, token);
        if (!function)
            declarations += !isAny(token - 1, "( [ = + - / sizeof");
        else if (function->space != RUNS_ON_HOST && token > function->body)
            declarations +=
                (token[-1].kind == TOKEN_WORD && !isAny(token - 1, "return else sizeof")) ||
                is(token + 1, "=");
    }
    return declarations == 1;
}

// The host compiler may put a constant's value in place of its name, so the listing lacks it.
static bool isSurelyUsed(const Review *review, const Declaration *function, Token *name) {
    unsigned meanings = meaningsOf(review, name);
    if ((meanings & MEANS_HOST_VARIABLE) || !isFreeName(name) || function->isLambda ||
        function->isMember)
        return false;
    if (meanings != MEANS_COMPUTED_CONST && !is(name + 1, "["))
        return false;
    return isDeclaredOnce(review, name);
}

static bool isDynamicShared(Token *token) {
    return is(token, "__shared__") &&
           findWord(statementStart(token), statementEnd(token), "extern");
}

static Token *nameOfDynamicShared(Token *keyword) {
    return readDeclarator(keyword, statementEnd(keyword), NULL).name;
}

static void screenDynamicShared(Review *review, const Declaration *function, Token *keyword) {
    Token *name = nameOfDynamicShared(keyword);
    if (!name)
        return;
    Token *parameter = localDeclaration(function, name - 1);
    review->needsListing |= parameter && parameter < function->specifiers;
    unsigned *earlier = entryFor(&review->dynamicShared, name->text, name->length);
    review->needsListing |= *earlier && !sameText(review->tokens.first + *earlier - 1, name - 1);
    *earlier = (unsigned)(name - review->tokens.first);
}

void screenVariables(Review *review, const Declaration *function) {
    if (function->space == RUNS_ON_HOST)
        return;
    FOR_EACH_IN_BODY (token, function) {
        if (token->kind != TOKEN_WORD)
            continue;
        if (isDynamicShared(token))
            screenDynamicShared(review, function, token);
        if (!mayBeHostData(review, function, token))
            continue;
        review->needsListing = true;
        if (isSurelyUsed(review, function, token))
            rejectHostData(review, IF_REACHED, function, token);
    }
}

// A variable's symbol is its name, or ends in it: _ZL1w, or _ZN2ns1wE.
static bool isSymbolOf(const char *symbol, const Token *name) {
    const char *ending = format("%u%s", name->length, textOf(name));
    return is(name, symbol) ||
           (startsWith(symbol, "_Z") && !startsWith(symbol, "_ZZ") &&
            (endsWith(symbol, ending) || endsWith(symbol, format("%sE", ending))));
}

void judgeVariables(Review *review, const ListedSymbol *user, const Declaration *function) {
    if (user->meets < IF_REACHED)
        return;
    FOR_EACH_IN_BODY (token, function) {
        if (token->kind != TOKEN_WORD || !mayBeHostData(review, function, token))
            continue;
        const Token *first = statementStart(token), *last = statementEnd(token);
        for (const SymbolUse *use = user->uses.items; use < user->uses.items + user->uses.count;
             use++)
            if (!use->isCall && use->site >= first && use->site <= last &&
                isSymbolOf(review->listing.items[use->symbol].name, token))
                rejectHostData(review, ALWAYS, function, token);
    }
}

typedef struct {
    Token *name;
    const Token *scope;
    const char *type; // The symbol of cuemu::variable<T[]>.
} DynamicShared;

// All `extern __shared__` arrays of one name in a namespace are one variable.
void judgeDynamicShared(Review *review) {
    struct {
        DynamicShared *items;
        size_t count;
    } seen = {0};
    for (size_t i = 0; i < review->listing.count; i++) {
        const ListedSymbol *user = &review->listing.items[i];
        for (size_t j = 0; j < user->uses.count; j++) {
            Token *site = user->uses.items[j].site;
            const char *type = review->listing.items[user->uses.items[j].symbol].name;
            if (!site || site->inSystemHeader || !startsWith(type, "_ZN5cuemu8variableIA_"))
                continue;
            Token *keyword = findWord(statementStart(site), site, "__shared__");
            Token *name = keyword ? nameOfDynamicShared(keyword) : NULL;
            const Declaration *function = functionAround(review->outline.functions, site);
            if (name && function && !function->isMember && !function->isLambda &&
                is(statementEnd(name), ";") && is(name + 3, ";"))
                APPEND(seen, (DynamicShared){name, function->scope, type});
        }
    }
    for (size_t i = 0; i < seen.count; i++)
        for (size_t j = 0; j < seen.count; j++) {
            DynamicShared a = seen.items[i], b = seen.items[j];
            if (a.name <= b.name && a.scope == b.scope && sameText(a.name, b.name) &&
                !equal(a.type, b.type))
                reject(review, b.name,
                       format("extern __shared__ %s is declared with two different types",
                              textOf(b.name)),
                       "declare `extern __shared__ __align__(16) unsigned char bytes[];` and cast "
                       "it to a pointer of the type that you need.");
        }
}
