// To the host compiler all functions are alike, so these rules of nvcc's are checked here, by name.
// A name that could mean two things is let through: rejecting a right program is the worse mistake.
#include "rewriter/passes.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Declarations byName;
    RewriteOptions options;
} Checker;

// Which execution spaces the functions of one name have, as bits.
typedef unsigned Spaces;
#define ONLY(space) (1U << (space))

static int compareNames(const Token *a, const Token *b) {
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->text, b->text, a->length);
}

static int compareDeclarations(const void *a, const void *b) {
    return compareNames(((const Declaration *)a)->name, ((const Declaration *)b)->name);
}

static Spaces spacesOf(const Checker *checker, Token *name) {
    const Declaration *all = checker->byName.items, key = {.name = name};
    const Declaration *found =
        bsearch(&key, all, checker->byName.count, sizeof key, compareDeclarations);
    while (found && found > all && sameText(found[-1].name, name))
        found--;
    Spaces spaces = 0;
    for (; found && found < all + checker->byName.count && sameText(found->name, name); found++)
        spaces |= ONLY(found->isConstexpr || found->isMember ? RUNS_ON_BOTH : found->space);
    return spaces;
}

static bool followsType(const Token *name) {
    return name[-1].kind == TOKEN_WORD && !isAny(name - 1, "return else do");
}

// Whether a parameter or a local variable might have this name.
static bool mayBeLocal(const Declaration *function, const Token *name) {
    for (const Token *token = function->parameters; token < function->end; token++)
        if (sameText(token, name) && (followsType(token) || !isAny(token + 1, "( < .")))
            return true;
    return false;
}

bool mayBeBuiltIn(const Token *name) {
    const char *math = "min max abs fabs sqrt rsqrt cbrt pow exp exp2 exp10 log log2 log10 sin cos "
                       "tan tanh asin acos atan atan2 floor ceil round trunc fmin fmax fmod hypot "
                       "norm isnan isinf erf fma printf malloc free memcpy memset clock";
    return isAny(name, math) || startsWith(name->text, "atomic") ||
           startsWith(name->text, "make_") || startsWith(name->text, "__") ||
           (name->text[name->length - 1] == 'f' && hasWord(math, name->text, name->length - 1));
}

static const char *describeCaller(const Declaration *function) {
    return format("%s %s",
                  function->space == RUNS_AS_KERNEL   ? "kernel"
                  : function->space == RUNS_ON_DEVICE ? "__device__ function"
                                                      : "host function",
                  textOf(function->name));
}

static void checkCall(const Checker *checker, const Declaration *caller, Token *name) {
    Spaces spaces = spacesOf(checker, name);
    bool onHost = caller->space == RUNS_ON_HOST;
    bool isHostLibrary = !spaces && isAny(name, "rand srand fprintf sprintf puts scanf exit fopen "
                                                "cudaMemcpy cudaMemset cudaDeviceSynchronize");
    bool isDeviceBuiltIn = !spaces && isAny(name, "__syncthreads __syncwarp atomicAdd");
    const char *hint = NULL, *callee = NULL;
    if (spaces == ONLY(RUNS_AS_KERNEL)) {
        callee = format("kernel %s without <<< >>>", textOf(name));
        hint = onHost ? format("launch it: %s<<<blocks, threadsPerBlock>>>(...);", textOf(name))
                      : "mark a function that kernels call __device__, not __global__.";
    } else if (onHost &&
               (isDeviceBuiltIn || (spaces == ONLY(RUNS_ON_DEVICE) && !mayBeBuiltIn(name)))) {
        callee = format("__device__ function %s", textOf(name));
        hint = "only kernels can call it. Mark your own function __host__ __device__ to use it on "
               "both sides.";
    } else if (!onHost &&
               (isHostLibrary || (spaces == ONLY(RUNS_ON_HOST) && !mayBeBuiltIn(name)))) {
        callee = format("host function %s", textOf(name));
        hint = isHostLibrary ? "call it on the host, and pass the kernel what it needs."
                             : format("mark %s __device__, or __host__ __device__ if the host "
                                      "calls it too.",
                                      textOf(name));
        if (is(name, "cudaDeviceSynchronize"))
            hint = "since CUDA 12 a kernel cannot wait for its children. Put what must follow them "
                   "in a kernel of its own, and launch that into cudaStreamTailLaunch.";
    }
    if (callee && !mayBeLocal(caller, name))
        errorAt(name->place, hint, "%s cannot call %s", describeCaller(caller), callee);
}

static void checkLaunch(const Checker *checker, const Declaration *caller, Token *chevrons) {
    Token *name = launchedExpression(chevrons);
    if (!name || name->kind != TOKEN_WORD || !is(name + 1, "<"))
        return;
    Spaces spaces = spacesOf(checker, name);
    if (spaces && !(spaces & (ONLY(RUNS_AS_KERNEL) | ONLY(RUNS_ON_BOTH))) &&
        !mayBeLocal(caller, name))
        errorAt(name->place, format("declare it `__global__ void %s(...)`.", textOf(name)),
                "%s is launched with <<< >>>, but it is not a kernel", textOf(name));
}

static void checkHostWord(const Checker *checker, const Declaration *function, Token *name) {
    if (isAny(name, "threadIdx blockIdx") && !is(name - 1, "::") && !mayBeLocal(function, name))
        errorAt(name->place, "it exists only in __global__ and __device__ functions.",
                "%s cannot use %s", describeCaller(function), textOf(name));
    else if (is(name + 1, "<") && is(name + 2, "<") && !startsLaunch(name + 1) &&
             spacesOf(checker, name) == ONLY(RUNS_AS_KERNEL) && !mayBeLocal(function, name))
        errorAt(name->place, NULL, "a launch needs three angle brackets on each side: %s<<<...>>>",
                textOf(name));
}

static void checkStandardLibrary(const Checker *checker, const Declaration *function, Token *name) {
    bool isQualified = is(name - 1, "::") && is(name - 2, "std");
    if (isAny(name, "cout cerr") && is(name + 1, "<") && is(name + 2, "<") &&
        (isQualified || !mayBeLocal(function, name)))
        errorAt(name->place, "use printf, which works in kernels.", "%s cannot use std::%s",
                describeCaller(function), textOf(name));
    else if (isQualified && isAny(name, "vector string map sort"))
        errorAt(name->place, "it is host code. Use plain arrays and pointers in device code.",
                "%s cannot use std::%s", describeCaller(function), textOf(name));
    else if (isQualified && isAny(name, "min max") && !checker->options.relaxedConstexpr)
        errorAt(name->place, format("CUDA has its own: write %s without std::.", textOf(name)),
                "%s cannot call host function std::%s", describeCaller(function), textOf(name));
    else if (isAny(name, "throw try"))
        errorAt(name->place, NULL, "device code cannot use exceptions");
}

static void checkBody(const Checker *checker, const Declaration *function) {
    bool onHost = function->space == RUNS_ON_HOST;
    for (Token *token = function->body; token < function->body->partner; token++) {
        if (isAny(token, "struct class") && (is(token + 1, "{") || isAny(token + 2, "{ :")))
            return; // A local class brings names and functions of its own.
        if (onHost && isDeviceLambda(token))
            token = lambdaBody(token)->partner;
        else if (isAny(token, "sizeof decltype noexcept") && is(token + 1, "("))
            token = token[1].partner;
        else if (startsLaunch(token))
            checkLaunch(checker, function, token);
        if (token->kind != TOKEN_WORD || isAny(token - 1, ". ->"))
            continue;
        if (onHost)
            checkHostWord(checker, function, token);
        else
            checkStandardLibrary(checker, function, token);
        if (is(token + 1, "(") && !is(token - 1, "::"))
            checkCall(checker, function, token);
    }
}

// Device code can share its name with a function in a system header, which the outline omits.
static void dropSystemNames(Checker *checker, Tokens tokens) {
    for (Token *token = tokens.first; token < tokens.end; token++) {
        if (!token->inSystemHeader || token->kind != TOKEN_WORD || !is(token + 1, "(") ||
            isAny(token - 1, ". ->") || strstr(token->place.file, "/cuemu/"))
            continue;
        Declaration key = {.name = token};
        Declaration *found = bsearch(&key, checker->byName.items, checker->byName.count, sizeof key,
                                     compareDeclarations);
        if (found && found->space != RUNS_ON_HOST)
            found->space = RUNS_ON_BOTH;
    }
}

// Markdown takes __global__ for bold text, and a copy of that loses underscores.
static void checkKeywordSpelling(const Declaration *function) {
    Token *word = findAtDepth(function->specifiers, function->name, "_global_ _device_ _host_");
    if (word < function->name)
        errorAt(word->place, NULL, "write _%s_, with two underscores on each side", textOf(word));
}

// A template is checked only when it is used, a member sees its class's names, and a definition
// with no keyword may get one from its declaration.
static bool canCheck(const Checker *checker, const Declaration *function) {
    if (!function->body || function->isTemplate || function->isMember || function->isLambda ||
        function->isConstexpr || function->space == RUNS_ON_BOTH)
        return false;
    return function->space != RUNS_ON_HOST ||
           spacesOf(checker, function->name) == ONLY(RUNS_ON_HOST);
}

void checkExecutionSpaces(Tokens tokens, Declarations functions, RewriteOptions options) {
    if (functions.count == 0)
        return;
    size_t bytes = functions.count * sizeof *functions.items;
    Checker checker = {{memcpy(allocate(bytes), functions.items, bytes), functions.count}, options};
    qsort(checker.byName.items, functions.count, sizeof *functions.items, compareDeclarations);
    dropSystemNames(&checker, tokens);
    for (size_t i = 0; i < functions.count; i++) {
        const Declaration *function = &functions.items[i];
        checkKeywordSpelling(function);
        if (canCheck(&checker, function))
            checkBody(&checker, function);
    }
}
