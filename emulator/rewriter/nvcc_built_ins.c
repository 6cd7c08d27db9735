// A program's own min, max or atomic wins over cuemu's. Under nvcc it is a second definition, if it
// lies in no namespace and has exactly the parameters of one of CUDA's.
#include "rewriter/atomic_types.h"
#include "rewriter/nvcc_review.h"
#include "rewriter/parameters.h"
#include "support/memory.h"

#include <string.h>

#define INTEGERS_OF(size)                                                                          \
    size ", " size ";" size ", unsigned " size ";unsigned " size ", " size ";unsigned " size       \
         ", unsigned " size

static const struct {
    const char *names, *parameterLists;
} builtIns[] = {
    {"min max", "int, int;int, unsigned;unsigned, int;unsigned, unsigned;float, float;"
                "float, double;double, float;double, double"},
    {"min max", INTEGERS_OF("long")},
    {"min max", INTEGERS_OF("long long")},
    {"umin umax", "unsigned, unsigned"},
    {"llmin llmax", "long long, long long"},
    {"ullmin ullmax", "unsigned long long, unsigned long long"},
    {"rsqrt rcbrt sinpi cospi normcdf", "float"},
};

static const struct {
    const char *names, *type;
} knownTypes[] = {
    {"float", "float"},  {"double", "double"},
    {"int32_t", "int"},  {"uint uint32_t", "unsigned"},
    {"int64_t", "long"}, {"size_t ulong uint64_t", "unsigned long"},
};

static const char *typeOf(const Review *review, Token *first, Token *end);

// Only an earlier alias is followed, so this ends.
static const char *typeNamed(const Review *review, const Token *name) {
    for (size_t i = 0; i < review->outline.others.count; i++) {
        const Declaration *alias = &review->outline.others.items[i];
        if (alias->scope || alias->isTemplate || alias->end > name)
            continue;
        if (is(alias->start, "typedef") && sameText(alias->end - 2, name))
            return typeOf(review, alias->start + 1, alias->end - 2);
        if (is(alias->start, "using") && sameText(alias->start + 1, name) &&
            is(alias->start + 2, "="))
            return typeOf(review, alias->start + 3, alias->end - 1);
    }
    for (size_t i = 0; i < COUNT_OF(knownTypes); i++)
        if (isAny(name, knownTypes[i].names) && !meaningsOf(review, name))
            return knownTypes[i].type;
    return "?";
}

// Spelt as in the tables. Any type that they lack comes out with a ? in it.
static const char *typeOf(const Review *review, Token *first, Token *end) {
    while (end > first && isAny(end - 1, "const __restrict__ __restrict"))
        end--;
    if (end > first && is(end - 1, "*"))
        return findWord(first, end, "const") ? "?" : format("%s *", typeOf(review, first, end - 1));
    first += is(first, "const");
    if (first + 1 == end && !isAny(first, "int unsigned long"))
        return typeNamed(review, first);
    int longs = 0;
    for (Token *word = first; word < end; word++) {
        if (!isAny(word, "signed unsigned short int long"))
            return "?";
        longs += is(word, "long");
    }
    const char *size = findWord(first, end, "short") ? "short"
                       : longs == 1                  ? "long"
                       : longs                       ? "long long"
                                                     : NULL;
    if (findWord(first, end, "unsigned"))
        return size ? format("unsigned %s", size) : "unsigned";
    return size ? size : first < end ? "int" : "?";
}

static const char *parametersOf(const Review *review, const Declaration *function) {
    Text list = emptyText();
    Token *close = function->parameters->partner;
    for (Token *first = function->parameters + 1, *end; first < close; first = end + 1) {
        end = endOfParameter(first, close);
        Token *typeEnd = nameOfParameter(first, end) == end - 1 ? end - 1 : end;
        addString(&list, format("%s%s", list.length ? ", " : "", typeOf(review, first, typeEnd)));
    }
    return list.data;
}

static Strings parameterListsOf(const Token *name) {
    Strings lists = {0}, types = typesOfAtomic(textOf(name));
    for (size_t i = 0; i < types.count; i++) {
        const char *type = types.items[i];
        if (!startsWith(name->text, "atomicCAS"))
            addItem(&lists, format("%s *, %s", type, type));
        else if (is(name, "atomicCAS") || !strstr(type, "short")) // That one has no scoped forms.
            addItem(&lists, format("%s *, %s, %s", type, type, type));
    }
    for (size_t i = 0; i < COUNT_OF(builtIns); i++)
        if (isAny(name, builtIns[i].names))
            addItems(&lists, split(builtIns[i].parameterLists, ";"));
    return lists;
}

static void checkDefinition(Review *review, const Declaration *function) {
    Token *name = function->name;
    if (!function->body || function->scope || name->inSystemHeader || !isFreeName(name) ||
        isGeneric(function))
        return;
    Strings lists = parameterListsOf(name);
    const char *parameters = lists.count ? parametersOf(review, function) : "";
    if (!hasItem(lists, parameters))
        return;
    bool isForOldGpus = is(name, "atomicAdd") && startsWith(parameters, "double");
    reject(review, name, format("CUDA has already defined %s(%s)", textOf(name), parameters),
           isForOldGpus ? "delete this function and use CUDA's, or put it under "
                          "`#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600`."
                        : "delete this function and use CUDA's, or give yours another name.");
}

static void checkDefinitions(Review *review) {
    for (size_t i = 0; i < review->outline.functions.count; i++)
        checkDefinition(review, &review->outline.functions.items[i]);
}

void checkRedefinitions(Review *review) {
    checkDefinitions(review);
    if (!review->question->devicePass)
        return;
    // `#if __CUDA_ARCH__ < 600` holds in nvcc's host pass, whose device functions cuemu drops.
    Tokens tokens = lexPreprocessed(review->question->hostPass);
    Outline merged = review->outline;
    if (matchBrackets(tokens)) {
        review->outline = findOutline(tokens);
        checkDefinitions(review);
    }
    review->outline = merged;
}
