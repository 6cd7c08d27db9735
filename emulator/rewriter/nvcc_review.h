// What the rules of nvcc.h share: what each of the user's names may mean, and what has been found.
#ifndef CUEMU_REWRITER_NVCC_REVIEW_H
#define CUEMU_REWRITER_NVCC_REVIEW_H

#include "rewriter/nvcc.h"
#include "rewriter/nvcc_probe.h"
#include "rewriter/passes.h"

// The things that the user declared under a name, in any scope but a function's.
enum {
    MEANS_HOST_FUNCTION = 1 << RUNS_ON_HOST,
    MEANS_DEVICE_FUNCTION = 1 << RUNS_ON_DEVICE,
    MEANS_BOTH_FUNCTION = 1 << RUNS_ON_BOTH,
    MEANS_KERNEL = 1 << RUNS_AS_KERNEL,
    MEANS_HOST_CONSTEXPR = 1 << 4, // In place of MEANS_HOST_FUNCTION.
    MEANS_FUNCTION = (1 << 5) - 1,
    MEANS_HOST_VARIABLE = 1 << 5,
    MEANS_CONST_ARRAY = 1 << 6,
    MEANS_CONSTEXPR_ARRAY = 1 << 7,
    MEANS_COMPUTED_CONST = 1 << 8, // Such as `const double pi = acos(-1.0)`.
    MEANS_OTHER_DATA = 1 << 9,     // Device code may use it, unlike the four above.
    MEANS_FIELD = 1 << 10,
    MEANS_TYPE = 1 << 11,
    MEANS_HOST_TYPE = 1 << 12,       // Using it may call a host function without naming one.
    MEANS_DEVICE_TYPE = 1 << 13,     // The same for a __device__ function.
    MEANS_KERNEL_TEMPLATE = 1 << 14, // Beside MEANS_KERNEL.
};

typedef struct {
    Token *token;
    const char *cause, *hint;
    const Declaration *function;
    Condition condition;
} Rejection;

typedef struct {
    const NvccQuestion *question;
    Tokens tokens;
    Outline outline;
    Table meanings;
    Table declaredSpaces; // Those of the declarations with no body, as bits.
    Table dynamicShared;  // The index of the token that last declared each such array.
    bool hasHostOperator, needsListing;
    Listing listing;
    struct {
        Rejection *items;
        size_t count;
    } rejections;
} Review;

// ---- nvcc_review.c ----

void reject(Review *review, Token *token, const char *cause, const char *hint);
void rejectIf(Review *review, Condition condition, const Declaration *function, Token *token,
              const char *cause, const char *hint);
// IF_COMPILED in a template or beside an `if constexpr`, and otherwise ALWAYS.
void rejectIn(Review *review, const Declaration *function, Token *token, const char *cause,
              const char *hint);

// ---- nvcc_names.c ----

void surveyNames(Review *review);
unsigned meaningsOf(const Review *review, const Token *name);
// Whether a system header defines a function of this name, which a call might mean instead.
bool isLibraryName(const Review *review, const Token *name);
// False if another declaration may give the function a different execution space, or if
// __CUDA_ARCH__ may give it another body than the one in hand. Such functions are not judged.
bool hasPlainSpace(const Review *review, const Declaration *function);
// The innermost function with a body that holds the token, or NULL.
const Declaration *functionAround(Declarations functions, const Token *token);
// The next token of a body that runs as a part of this function; the body's } after the last.
Token *nextInBody(const Declaration *function, Token *token);
// NOLINTBEGIN(bugprone-macro-parentheses): `token` is declared here.
#define FOR_EACH_IN_BODY(token, function)                                                          \
    for (Token *token = nextInBody(function, (function)->body); token < (function)->body->partner; \
         token = nextInBody(function, token))
// NOLINTEND(bugprone-macro-parentheses)
// The name of the class whose members start at `open`; NULL for a namespace.
Token *nameOfClass(Token *open);
// Where a parameter or a local variable of this name is declared, or NULL.
Token *localDeclaration(const Declaration *function, const Token *name);
Token *statementStart(Token *token);
Token *statementEnd(Token *token);
Token *findWord(Token *first, Token *end, const char *choices); // At any depth; NULL if absent.
// The ( of `name(` or `name<...>(`, or NULL.
Token *argumentsOf(Token *name);
bool isFreeName(const Token *name);     // It follows neither . nor -> nor a namespace.
bool isStandardName(const Token *name); // It follows std::, but not cuda::std::.
bool runsOnDeviceOnly(const Declaration *function);
bool isGeneric(const Declaration *function);
const char *nameOfFunction(const Declaration *function);
const char *describeFunction(const Declaration *function);
// A call in an initializer that nvcc leaves until the program runs, or NULL.
Token *runTimeCallIn(const Review *review, Token *first, Token *end);

// ---- The rules. A `screen` sets needsListing; the `judge` beside it reads the listing. ----

void checkIncludes(Review *review);                              // nvcc_includes.c
void checkConstants(Review *review);                             // nvcc_constants.c
void checkRedefinitions(Review *review);                         // nvcc_built_ins.c
void checkInitializers(Review *review);                          // nvcc_initializers.c
void checkDeclarations(Review *review);                          // nvcc_words.c
void checkWords(Review *review, const Declaration *function);    // nvcc_words.c
void checkFeatures(Review *review, const Declaration *function); // nvcc_features.c
void screenCalls(Review *review, const Declaration *function);   // nvcc_suspects.c
void judgeCalls(Review *review, const ListedSymbol *caller, const Declaration *function);
void screenVariables(Review *review, const Declaration *function); // nvcc_variables.c
void judgeVariables(Review *review, const ListedSymbol *user, const Declaration *function);
void judgeDynamicShared(Review *review);

// Whether the token may lie in a constant expression, such as an array's size.
bool mayNeedConstant(Token *token);

// nvcc_calls.c knows these, and nvcc_suspects.c looks out for them.
#define HOST_C_FUNCTIONS                                                                           \
    "rand srand rand_r random drand48 lrand48 time exit abort calloc realloc qsort atoi atof "     \
    "strtol strtod fprintf sprintf snprintf puts putchar fputs fflush scanf sscanf fopen fclose "  \
    "fread fwrite perror strlen strcmp strncmp strcpy strncpy strcat strchr strstr memcmp "        \
    "memmove isalpha isdigit isalnum isspace isupper islower toupper tolower sleep usleep "        \
    "gettimeofday cudaMemcpy cudaMemset cudaDeviceSynchronize cudaMallocManaged"
#define MATH_OF_ONE                                                                                \
    "acos asin atan ceil cos cosh exp fabs floor log log10 sin sinh sqrt tan tanh acosh asinh "    \
    "atanh cbrt erf erfc exp2 expm1 lgamma log1p log2 logb lrint lround llround nearbyint rint "   \
    "round tgamma trunc isnan isinf isfinite signbit"
#define MATH_OF_SEVERAL "atan2 fmod fmax fmin hypot fdim remainder nextafter fma"
#define STANDARD_TYPES "vector string array complex map unordered_map set function tuple pair"

#endif
