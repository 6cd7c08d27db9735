// Judges the calls in a listing: from device code to the host's, from host code to the device's,
// and from anywhere to an overload that only cuemu's headers have.
#include "rewriter/nvcc_review.h"

#include "support/files.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Review *review;
    const Declaration *caller;
    Token *site;
    const ListedSymbol *symbol;
} ListedCall;

// The [ of the innermost lambda, or the keyword of the local class, that holds a token of a body.
static Token *nestedAround(const Declaration *function, const Token *inner) {
    Token *nested = NULL;
    for (Token *token = function->body; token <= inner; token++) {
        Token *body = is(token, "[") ? lambdaBody(token)
                      : isAny(token, "struct class union") && is(statementEnd(token), "{")
                          ? statementEnd(token)
                          : NULL;
        if (body && body->partner >= inner && (!nested || is(nested, "[")))
            nested = token;
    }
    return nested;
}

// The word nearest to the call that the callee's symbol holds; NULL if the user wrote none.
static Token *calledName(ListedCall call, const Token *wanted) {
    Token *nearest = NULL;
    for (Token *token = statementStart(call.site), *end = statementEnd(call.site); token < end;
         token++)
        if (token->kind == TOKEN_WORD && argumentsOf(token) &&
            (wanted ? sameText(token, wanted) : symbolMentions(call.symbol->name, token)) &&
            (!nearest || token <= call.site))
            nearest = token;
    return nearest;
}

static void rejectCall(ListedCall call, const char *callee, const char *hint) {
    reject(call.review, call.site, format("%s %s", describeFunction(call.caller), callee), hint);
}

// nvcc lets some such calls in a template pass, and makes them end the program.
static void rejectDeviceCall(ListedCall call, const char *name) {
    if (!isGeneric(call.caller))
        rejectCall(
            call, format("calls __device__ function %s", name),
            format("mark %s `__host__ __device__`, or call it from device code only.", name));
}

// ---- Overloads that nvcc lacks ----

static const char *typeOfCode(char code) {
    static const char *const types[] = {"bbool",          "cchar",      "asigned char",
                                        "hunsigned char", "sshort",     "tunsigned short",
                                        "iint",           "junsigned",  "llong",
                                        "msize_t",        "xlong long", "yunsigned long long",
                                        "ffloat",         "ddouble"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (*types[i] == code)
            return types[i] + 1;
    return NULL;
}

static const struct {
    const char *name, *cause, *hint;
} missingOverloads[] = {
    {"cudaMemPrefetchAsync",
     "in CUDA 13, cudaMemPrefetchAsync takes a location, not a device number",
     "write `cudaMemLocation{cudaMemLocationTypeDevice, device}, 0` in place of the device, or "
     "cudaMemLocationTypeHost for the CPU."},
    {"cudaMemAdvise", "in CUDA 13, cudaMemAdvise takes a location, not a device number",
     "write `cudaMemLocation{cudaMemLocationTypeDevice, device}` in place of the device, or "
     "cudaMemLocationTypeHost for the CPU."},
    {"cudaGraphAddDependencies", "in CUDA 13, cudaGraphAddDependencies also takes the edges' data",
     "pass `nullptr` before the count."},
    {"cudaGraphGetEdges", "in CUDA 13, cudaGraphGetEdges also takes the edges' data",
     "pass `nullptr` before the count."},
    {"__ldg", "__ldg has no overload for this type",
     "remove `__ldg` and read through the pointer, or load each member by itself."},
};

// For min and max, the mark's template arguments are the two types and their common type.
static void judgeMark(ListedCall call, const Declaration *callee, const char *mark) {
    const char *name = textOf(callee->name), *codes = mark + strlen(NVCC_MARK "IJ");
    for (size_t i = 0; i < COUNT_OF(missingOverloads); i++)
        if (equal(name, missingOverloads[i].name))
            reject(call.review, call.site, missingOverloads[i].cause, missingOverloads[i].hint);
    if (isAny(callee->name, "min max") && typeOfCode(codes[0]) && typeOfCode(codes[1]) &&
        typeOfCode(codes[2]))
        reject(call.review, call.site,
               format("%s(%s, %s) is ambiguous", name, typeOfCode(codes[0]), typeOfCode(codes[1])),
               format("cast both arguments to one type: `(%s)`.", typeOfCode(codes[2])));
}

static void judgeOwnHeaders(ListedCall call, const Declaration *callee) {
    for (size_t i = 0; i < call.symbol->uses.count; i++) {
        const char *used = call.review->listing.items[call.symbol->uses.items[i].symbol].name;
        if (strstr(used, NVCC_MARK "IJ"))
            judgeMark(call, callee, strstr(used, NVCC_MARK "IJ"));
    }
}

// ---- The C and C++ libraries ----

static void rejectStandardCall(ListedCall call, const char *name) {
    const char *hint = "it is host code. Use plain arrays, pointers and loops in device code.";
    if (equal(name, "swap"))
        hint = "swap through a temporary: `auto t = a; a = b; b = t;`";
    else if (equal(name, "min") || equal(name, "max"))
        hint = format("CUDA has its own: write `%s` without std::.", name);
    else if (equal(name, "clamp"))
        hint = "write `min(max(x, low), high)`.";
    else if (equal(name, "cout"))
        hint = "use `printf`, which works in kernels.";
    else if (equal(name, "complex"))
        hint = "use `cuFloatComplex` from <cuComplex.h>, or cuda::std::complex.";
    rejectCall(call, format("uses std::%s, which is host code", name), hint);
}

// The class or function that a symbol of namespace std belongs to; NULL for any other symbol.
static const char *standardNameOf(const char *symbol) {
    if (!startsWith(symbol, "_Z"))
        return NULL;
    const char *c = symbol + 2 + strspn(symbol + 2, "NK");
    if (startsWith(c, "So") || (startsWith(c, "Stls") && strstr(c, "basic_ostream")))
        return "cout";
    if (!startsWith(c, "St"))
        return NULL;
    if (startsWith(c, "St7__cxx1112basic_string"))
        return "string";
    char *name;
    size_t length = strtoul(c + 2, &name, 10);
    if (length == 0) // An operator.
        return strstr(c, "St7complex") ? "complex" : NULL;
    return *name != '_' && length <= strlen(name) ? copyBytes(name, length) : NULL;
}

static void judgeStandardMath(ListedCall call, const Declaration *callee) {
    if (callee->isTemplate && isAny(callee->name, MATH_OF_ONE " " MATH_OF_SEVERAL))
        rejectCall(
            call,
            format("calls %s with %s, which only the host has", textOf(callee->name),
                   isAny(callee->name, MATH_OF_ONE) ? "an integer" : "mixed or integer types"),
            "cast each argument: `(float)`, or (double).");
}

static void judgeLibraryCall(ListedCall call, const Declaration *callee) {
    const char *name = standardNameOf(call.symbol->name);
    if (!name || (call.symbol->start && !callee) || // The compiler wrote it, for either side.
        (callee && callee->isConstexpr && call.review->question->relaxedConstexpr))
        return;
    const char *header = callee ? baseName(callee->name->place.file) : "";
    if (callee &&
        (equal(header, "cmath") || equal(header, "std_abs.h") || equal(header, "cstdlib"))) {
        judgeStandardMath(call, callee);
        return;
    }
    if (hasWord("move forward initializer_list terminate numeric_limits is_constant_evaluated",
                name, strlen(name)) ||
        equal(header, "compare"))
        return;
    // After `using namespace std`, nvcc still prefers CUDA's own min and max.
    Token *written = callee ? calledName(call, callee->name) : NULL;
    if ((equal(name, "min") || equal(name, "max")) && !(written && isStandardName(written)))
        return;
    // cuda::std::addressof and its like are the host library's here, but not under nvcc.
    if (!(written && is(written - 1, "::") && is(written - 2, "std") && !isStandardName(written)))
        rejectStandardCall(call, name);
}

// A function that another file defines is known by its name alone.
static void judgeExternalCall(ListedCall call) {
    Token *name = calledName(call, NULL);
    if (!name)
        return;
    unsigned meanings = meaningsOf(call.review, name);
    if (!runsOnDeviceOnly(call.caller)) {
        if (meanings == MEANS_DEVICE_FUNCTION && !mayBeBuiltIn(name) &&
            !isLibraryName(call.review, name) && startsWith(call.symbol->name, "_Z") &&
            isFreeName(name))
            rejectDeviceCall(call, textOf(name));
    } else if (meanings == MEANS_HOST_FUNCTION && !mayBeBuiltIn(name))
        rejectCall(call, format("calls host function %s", textOf(name)),
                   format("mark %s `__host__ __device__`.", textOf(name)));
    else if (!meanings && is(name, call.symbol->name) && isAny(name, HOST_C_FUNCTIONS) &&
             !(name[2].kind == TOKEN_STRING && startsWith(name->text, "str")))
        rejectCall(call, format("calls host function %s", textOf(name)),
                   isAny(name, "rand srand random drand48")
                       ? "use `curand` from <curand_kernel.h>, or pass in numbers made on the host."
                       : "call it on the host and pass in the result, or write a `__device__` "
                         "function that does the same.");
}

// ---- The user's own functions ----

static bool isInLaunch(Token *site) {
    for (Token *token = statementStart(site), *end = statementEnd(site); token < end; token++)
        if (startsLaunch(token))
            return true;
    return false;
}

static void judgeUserCall(ListedCall call, const Declaration *callee) {
    const Declaration *caller = call.caller;
    Token *nested = nestedAround(callee, call.symbol->start);
    bool isRelaxed = callee->isConstexpr && call.review->question->relaxedConstexpr;
    if (!hasPlainSpace(call.review, callee) || isRelaxed ||
        (!callee->isMember && !callee->isLambda && mayBeBuiltIn(callee->name)))
        return;
    if (runsOnDeviceOnly(caller) && callee->space == RUNS_ON_HOST) {
        if (!nested)
            rejectCall(call, format("calls host function %s", nameOfFunction(callee)),
                       format("mark %s `__host__ __device__`.", nameOfFunction(callee)));
        else if (is(nested, "[") && strstr(call.symbol->name, "clE"))
            reject(call.review, nested,
                   format("%s calls this lambda, which is host code", describeFunction(caller)),
                   "write `__device__` after its captures, and compile with `--extended-lambda`.");
    } else if (!runsOnDeviceOnly(caller) && callee->space == RUNS_ON_DEVICE && !nested &&
               !callee->isLambda) {
        if (!isInLaunch(call.site)) // Arguments reach a kernel as bytes.
            rejectDeviceCall(call, nameOfFunction(callee));
    }
}

void judgeCalls(Review *review, const ListedSymbol *caller, const Declaration *function) {
    // A kernel's own symbol only queues its body, which is a lambda. A local class, or a lambda in
    // host code, may run on either side or be a template.
    Token *nested = nestedAround(function, caller->start);
    bool isWrapper = function->space == RUNS_AS_KERNEL && !startsWith(caller->name, "_ZZ");
    bool isJudged = runsOnDeviceOnly(function)
                        ? caller->meets >= IF_REACHED && !isWrapper && (!nested || is(nested, "["))
                        : !nested;
    for (size_t i = 0; i < caller->uses.count; i++) {
        SymbolUse use = caller->uses.items[i];
        if (!use.isCall || !use.site || use.site < function->parameters ||
            use.site >= function->end)
            continue;
        ListedCall call = {review, function, use.site, &review->listing.items[use.symbol]};
        Token *start = call.symbol->start;
        bool isUsers = start && !start->inSystemHeader;
        const Declaration *callee =
            start
                ? functionAround(
                      isUsers ? review->outline.functions : review->outline.libraryFunctions, start)
                : NULL;
        if (callee && !isUsers)
            judgeOwnHeaders(call, callee);
        if (!isJudged || (function->space == RUNS_AS_KERNEL && use.site <= function->body))
            continue;
        // A constructor destroys its members if it throws, which on a GPU it cannot.
        if (strstr(caller->name, "C2") &&
            (endsWith(call.symbol->name, "D1Ev") || endsWith(call.symbol->name, "D2Ev")))
            continue;
        if (callee && isUsers)
            judgeUserCall(call, callee);
        else if (runsOnDeviceOnly(function) && standardNameOf(call.symbol->name))
            judgeLibraryCall(call, callee);
        else if (!start)
            judgeExternalCall(call);
    }
}
