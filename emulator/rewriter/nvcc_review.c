// Runs the rules, drops what lies in code that nvcc would not compile, and prints the rest.
#include "rewriter/nvcc_review.h"

#include "support/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rejectIf(Review *review, Condition condition, const Declaration *function, Token *token,
              const char *cause, const char *hint) {
    review->needsListing |= condition != ALWAYS;
    APPEND(review->rejections, (Rejection){token, cause, hint, function, condition});
}

void reject(Review *review, Token *token, const char *cause, const char *hint) {
    rejectIf(review, ALWAYS, NULL, token, cause, hint);
}

static bool discardsStatements(const Declaration *function) {
    for (const Token *token = function->body; token < function->end; token++)
        if (is(token, "constexpr") && is(token - 1, "if"))
            return true;
    return false;
}

void rejectIn(Review *review, const Declaration *function, Token *token, const char *cause,
              const char *hint) {
    bool isCertain = !isGeneric(function) && !discardsStatements(function);
    rejectIf(review, isCertain ? ALWAYS : IF_COMPILED, function, token, cause, hint);
}

// The user's function that holds the symbol's code. Start-up code takes any line for its own.
static const Declaration *sourceOf(const Review *review, const ListedSymbol *symbol) {
    if (!symbol->start || symbol->start->inSystemHeader || startsWith(symbol->name, "_GLOBAL__") ||
        strstr(symbol->name, "__static_initialization") || startsWith(symbol->name, "__cxx_") ||
        startsWith(symbol->name, "__tls_"))
        return NULL;
    return functionAround(review->outline.functions, symbol->start);
}

// nvcc may put a constexpr function's result in place of the call, and never look inside.
static void markReached(Review *review, ListedSymbol *symbol, Condition how) {
    const Declaration *function = sourceOf(review, symbol);
    if (symbol->meets >= how ||
        (function && (function->space == RUNS_ON_HOST || function->isConstexpr ||
                      !hasPlainSpace(review, function))))
        return;
    symbol->meets = how;
    for (size_t i = 0; i < symbol->uses.count; i++)
        markReached(review, &review->listing.items[symbol->uses.items[i].symbol], how);
}

// nvcc makes device code of every kernel, of what other files could call, and of all they use.
static void judgeListing(Review *review) {
    Probe probe = makeProbe(review->tokens, "");
    Listing listing = review->listing =
        readListing(review->question->compile(review->question, probe.text, PROBE_LISTING), &probe);
    for (ListedSymbol *symbol = listing.items; symbol < listing.items + listing.count; symbol++) {
        const Declaration *function = sourceOf(review, symbol);
        if (function && (symbol->isStrong || function->space == RUNS_AS_KERNEL) &&
            !startsWith(symbol->name, "_ZZ"))
            markReached(review, symbol, function->space == RUNS_AS_KERNEL ? IF_RUN : IF_REACHED);
    }
    for (ListedSymbol *symbol = listing.items; symbol < listing.items + listing.count; symbol++) {
        const Declaration *function = sourceOf(review, symbol);
        if (function && hasPlainSpace(review, function)) {
            judgeCalls(review, symbol, function);
            judgeVariables(review, symbol, function);
        }
    }
    judgeDynamicShared(review);
}

static bool meetsCondition(const Review *review, const Rejection *rejection) {
    if (rejection->condition == ALWAYS)
        return true;
    // A constant makes no instructions, so the whole function stands for it where that is safe.
    const Declaration *function = rejection->function;
    bool isWhole = rejection->condition == IF_COMPILED && !discardsStatements(function);
    const Token *first = isWhole ? function->start : statementStart(rejection->token);
    const Token *last = isWhole ? function->end - 1 : statementEnd(rejection->token);
    for (size_t i = 0; i < review->listing.count; i++) {
        const ListedSymbol *symbol = &review->listing.items[i];
        if (rejection->condition > IF_COMPILED && symbol->meets < rejection->condition)
            continue;
        for (size_t j = 0; j < symbol->code.count; j++)
            if (symbol->code.items[j] >= first && symbol->code.items[j] <= last &&
                sourceOf(review, symbol))
                return true;
    }
    return false;
}

static int compareRejections(const void *left, const void *right) {
    const Rejection *a = left, *b = right;
    uintptr_t first = (uintptr_t)a->token, second = (uintptr_t)b->token; // Perhaps of two passes.
    return first < second ? -1 : first > second ? 1 : strcmp(a->cause, b->cause);
}

static void printRejections(Review *review) {
    Rejection *all = review->rejections.items;
    if (!all)
        return;
    qsort(all, review->rejections.count, sizeof *all, compareRejections);
    Table printed = {0};
    for (size_t i = 0; i < review->rejections.count; i++) {
        Place place = all[i].token->place;
        const char *headline = format("%s:%d: warning: nvcc will reject this: %s", place.file,
                                      place.line, all[i].cause);
        if (!meetsCondition(review, &all[i]) || (*entryFor(&printed, headline, strlen(headline)))++)
            continue;
        fprintf(stderr, "%s\n", headline);
        quoteLine(place);
        fprintf(stderr, "  hint: %s\n", all[i].hint);
    }
}

void warnOfNvccRejections(const NvccQuestion *question) {
    Review review = {question, question->code->tokens, question->code->outline,
                     .needsListing = question->mayHoldMark};
    surveyNames(&review);
    checkIncludes(&review);
    checkConstants(&review);
    checkDeclarations(&review);
    checkRedefinitions(&review);
    checkInitializers(&review);
    for (size_t i = 0; i < review.outline.functions.count; i++) {
        const Declaration *function = &review.outline.functions.items[i];
        if (!function->body || function->name->inSystemHeader || !hasPlainSpace(&review, function))
            continue;
        checkWords(&review, function);
        checkFeatures(&review, function);
        screenCalls(&review, function);
        screenVariables(&review, function);
    }
    if (review.needsListing)
        judgeListing(&review);
    printRejections(&review);
}
