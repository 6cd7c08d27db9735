// The rules about host and device code that a word or two settle, with no help from the compiler.
#include "rewriter/nvcc_review.h"

#include <stdlib.h>

#define DEVICE_BUILT_INS                                                                           \
    "atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd "  \
    "atomicOr atomicXor __syncthreads __syncthreads_count __syncthreads_and __syncthreads_or "     \
    "__syncwarp __threadfence __threadfence_block __activemask __shfl_sync __shfl_up_sync "        \
    "__shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync __all_sync __popc __popcll __clz "  \
    "__clzll __ffs __ffsll __brev __brevll __mul24 __umul24 __mulhi __umulhi __byte_perm __expf "  \
    "__exp10f __logf __log2f __log10f __sinf __cosf __tanf __sincosf __powf __fdividef fdividef "  \
    "__saturatef __frsqrt_rn __fsqrt_rn __fadd_rn __fmul_rn __fmaf_rn __fdiv_rn __frcp_rn "        \
    "__float_as_int __int_as_float __float_as_uint __uint_as_float __double_as_longlong "          \
    "__longlong_as_double __float2int_rn __float2int_rd __float2int_ru __float2int_rz "            \
    "__int2float_rn __ldg clock64 norm3df rnorm3df rhypotf hsqrt hexp hlog"

static bool isCalled(const Declaration *function, Token *name) {
    return argumentsOf(name) && !localDeclaration(function, name);
}

static void checkHostCall(Review *review, const Declaration *function, Token *name) {
    if (!isFreeName(name) || meaningsOf(review, name) || !isAny(name, DEVICE_BUILT_INS) ||
        isGeneric(function) || !isCalled(function, name))
        return;
    rejectIn(
        review, function, name,
        format("%s calls %s, which exists only on the device", describeFunction(function),
               textOf(name)),
        function->space == RUNS_ON_BOTH
            ? format("remove `__host__` from %s, or put the call under `#ifdef __CUDA_ARCH__`.",
                     nameOfFunction(function))
            : format("mark %s `__device__` if only kernels call it. Otherwise use standard "
                     "C++ here.",
                     nameOfFunction(function)));
}

// nvcc objects even where the result is a constant, and then the listing shows no call.
static void checkConstexprCall(Review *review, const Declaration *function, Token *name) {
    if (review->question->relaxedConstexpr)
        return;
    Token *limits = is(name, "numeric_limits") && is(name + 1, "<") && isStandardName(name)
                        ? closingAngle(name + 1)
                        : NULL;
    if (limits && is(limits + 1, "::") && is(limits + 3, "(") &&
        !(meaningsOf(review, limits + 2) & (MEANS_DEVICE_FUNCTION | MEANS_BOTH_FUNCTION)))
        rejectIn(review, function, name,
                 format("%s calls std::numeric_limits::%s, a constexpr host function",
                        describeFunction(function), textOf(limits + 2)),
                 "use a macro such as `FLT_MAX` from <float.h>, `INT_MAX` or `INFINITY`, or "
                 "compile with `--expt-relaxed-constexpr`.");
    bool mayBeOthers = isAny(name - 1, ". ->") || mayBeBuiltIn(name) ||
                       (is(name - 1, "::") && !(meaningsOf(review, name - 2) & MEANS_TYPE));
    if (meaningsOf(review, name) == MEANS_HOST_CONSTEXPR && !mayBeOthers && is(name + 1, "(") &&
        isCalled(function, name) && !isLibraryName(review, name))
        rejectIn(review, function, name,
                 format("%s calls host function %s", describeFunction(function), textOf(name)),
                 format("mark %s `__host__ __device__`.", textOf(name)));
}

static void checkKernelCall(Review *review, const Declaration *function, Token *name) {
    if ((meaningsOf(review, name) & ~MEANS_KERNEL_TEMPLATE) == MEANS_KERNEL && isFreeName(name) &&
        !mayBeBuiltIn(name) && isCalled(function, name) && name[-1].kind != TOKEN_WORD &&
        !isLibraryName(review, name))
        rejectIn(
            review, function, name,
            format("%s calls kernel %s without <<< >>>", describeFunction(function), textOf(name)),
            function->space == RUNS_ON_HOST
                ? "launch it: write `<<<blocks, threadsPerBlock>>>` before its arguments."
                : "mark a function that kernels call `__device__`, not __global__.");
}

static void checkDeviceWord(Review *review, const Declaration *function, Token *word) {
    if (isAny(word, "throw try"))
        rejectIf(review, IF_COMPILED, function, word, "device code cannot use exceptions",
                 "`return` an error code instead, or use assert.");
    else if (is(word, "dynamic_cast") && runsOnDeviceOnly(function))
        rejectIf(review, IF_REACHED, function, word, "device code cannot use dynamic_cast",
                 "use `static_cast`, and keep the kind of the object in a member.");
    else if (is(word, "thread_local") && runsOnDeviceOnly(function))
        rejectIn(review, function, word, "device code cannot use thread_local",
                 "remove `thread_local`: each thread has its own local variables.");
    else if (isAny(word, "__constant__ __device__") && runsOnDeviceOnly(function) &&
             !isAny(word - 1, "] ) __host__") &&
             !findWord(statementStart(word), statementEnd(word), "static extern __shared__") &&
             !readDeclaration(statementStart(word), function->end).parameters)
        rejectIn(review, function, word,
                 format("a %s variable cannot be declared in %s", textOf(word),
                        describeFunction(function)),
                 "declare it outside every function.");
}

void checkWords(Review *review, const Declaration *function) {
    FOR_EACH_IN_BODY (token, function) {
        if (token->kind != TOKEN_WORD)
            continue;
        if (is(token + 1, "(") || is(token + 1, "<")) {
            checkKernelCall(review, function, token);
            if (runsOnDeviceOnly(function))
                checkConstexprCall(review, function, token);
            else
                checkHostCall(review, function, token);
        }
        if (function->space != RUNS_ON_HOST)
            checkDeviceWord(review, function, token);
    }
}

static void checkLambda(Review *review, Token *open) {
    if (!review->question->extendedLambda) {
        reject(review, open, "a lambda marked __device__ needs --extended-lambda",
               "compile with `--extended-lambda`.");
        return;
    }
    const Declaration *lambda = functionAround(review->outline.functions, open);
    Token *capture = open + 1;
    while (capture < open->partner && !(is(capture, "&") && isAny(capture - 1, "[ ,")))
        capture = stepOver(capture);
    if (capture < open->partner && lambda && lambda->isLambda && lambda->start == open)
        rejectIn(review, lambda, open,
                 "a __device__ lambda in host code cannot capture by reference",
                 "capture by value, with `[=]`.");
}

static void checkKernelHeading(Review *review, const Declaration *kernel) {
    Token *name = kernel->name;
    if (is(name - 1, "auto") && !findWord(kernel->parameters->partner, kernel->end, "void"))
        reject(review, name, format("kernel %s cannot have a deduced return type", textOf(name)),
               "write `void` in place of auto.");
    else if (kernel->isMember && !is(name - 1, "::") && !findWord(kernel->start, name, "friend"))
        reject(review, name, format("kernel %s cannot be a member function", textOf(name)),
               "define it outside the class.");
}

// No more than the bytes of an array such as `float a[64 * 64][3]`; 0 if that is hard to say.
static double leastBytesOf(const Declaration *variable) {
    Token *name = readDeclarator(variable->specifiers, variable->end, variable->members).name;
    if (!name || !is(name + 1, "[") ||
        findWord(variable->start, name, "static extern const constexpr"))
        return 0;
    double bytes = isAny(name - 1, "float4 int4 uint4")                              ? 16
                   : isAny(name - 1, "double float2 int2")                           ? 8
                   : isAny(name - 1, "float int uint32_t") && !is(name - 2, "short") ? 4
                                                                                     : 1;
    for (Token *open = name + 1; is(open, "["); open = stepOver(open)) {
        for (Token *token = open + 1; token < open->partner; token++) {
            if (token->kind != TOKEN_NUMBER && !isAny(token, "* ( )"))
                return 0;
            bytes *= token->kind == TOKEN_NUMBER ? (double)strtol(token->text, NULL, 0) : 1;
        }
    }
    return bytes;
}

// variables.c refuses one variable that is too large by itself.
static void checkConstantMemory(Review *review) {
    double total = 0;
    for (size_t i = 0; i < review->outline.variables.count && total <= 65536; i++) {
        const Declaration *variable = &review->outline.variables.items[i];
        Token *keyword = findWord(variable->start, variable->end, "__constant__");
        bool mayBeDropped = variable->scope && is(variable->scope - 1, "namespace");
        if (keyword && !mayBeDropped && (total += leastBytesOf(variable)) > 65536)
            reject(review, keyword,
                   "a file's __constant__ variables may take at most 64 KiB together",
                   "declare this one `__device__` instead.");
    }
}

void checkDeclarations(Review *review) {
    checkConstantMemory(review);
    for (Token *token = review->tokens.first; token < review->tokens.end; token++)
        if (!token->inSystemHeader && is(token, "[") && isDeviceLambda(token))
            checkLambda(review, token);
    for (size_t i = 0; i < review->outline.functions.count; i++)
        if (review->outline.functions.items[i].space == RUNS_AS_KERNEL)
            checkKernelHeading(review, &review->outline.functions.items[i]);
}
