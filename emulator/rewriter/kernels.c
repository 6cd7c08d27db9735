// __global__ void add(float *a, int n) { BODY } becomes
//
//     void add(float *a, int n) {
//         static cuemuKernel cuemuThisKernel = {"add", "add.cu", 3, ...};
//         ...
//         cuemu::launch(cuemuThisKernel, [=]() mutable { BODY });
//     }
//
// so the compiler itself does overloading, template deduction and the conversion of arguments.
#include "rewriter/parameters.h"
#include "rewriter/passes.h"
#include "rewriter/work.h"

static bool returnsVoid(const Declaration *kernel) {
    Token *type = findAtDepth(kernel->specifiers, kernel->name, "void auto");
    return type < kernel->name && findAtDepth(type, kernel->name, "* &") == kernel->name;
}

// A typedef may hide void, so only a type that is plainly something else is an error.
static void checkReturnType(const Declaration *kernel) {
    const char *others = "int float double char bool long short unsigned size_t cudaError_t *";
    if (returnsVoid(kernel))
        return;
    if (findAtDepth(kernel->specifiers, kernel->name, others) < kernel->name)
        errorAt(kernel->name->place,
                "declare it void, and let it write its result to device memory through a pointer.",
                "kernel %s must return void", textOf(kernel->name));
    else if (is(kernel->name - 1, "__global__") && kernel->name - 1 == kernel->specifiers)
        errorAt(kernel->name->place, NULL, "write `__global__ void %s`: the return type is missing",
                textOf(kernel->name));
}

static void checkReturnStatements(const Declaration *kernel) {
    for (Token *token = kernel->body; token < kernel->body->partner; token++) {
        if (isAny(token, "struct class union"))
            return; // The methods of a local class may return values.
        if (lambdaBody(token))
            token = lambdaBody(token)->partner;
        else if (is(token, "return") && !is(token + 1, ";") && is(token + 2, ";"))
            errorAt(token->place, "write the result to device memory through a pointer.",
                    "kernel %s cannot return a value", textOf(kernel->name));
    }
}

static const char *maxThreadsOf(const Declaration *kernel) {
    Token *keyword = findAtDepth(kernel->specifiers, kernel->body, "__launch_bounds__");
    if (keyword == kernel->body || !is(keyword + 1, "("))
        return "0";
    return originalText(keyword + 2, findAtDepth(keyword + 2, keyword[1].partner, ","));
}

// [=] would copy what a reference parameter refers to, so those are captured by reference.
static const char *capturesOf(const Declaration *kernel) {
    Text captures = emptyText();
    addChar(&captures, '=');
    bool inDefaultArgument = false;
    for (Token *token = kernel->parameters + 1; token < kernel->parameters->partner;
         token = stepOver(token)) {
        inDefaultArgument = is(token, "=") || (inDefaultArgument && !is(token, ","));
        Token *name = is(token, "(") ? token + 2 : token + 1; // float (&row)[4], or float &x
        if (!inDefaultArgument && is(name - 1, "&") && name->kind == TOKEN_WORD)
            addString(&captures,
                      format(", &%s", textOf(is(name, "__restrict__") ? name + 1 : name)));
    }
    return captures.data;
}

static const char *namesOfArguments(const Declaration *kernel) {
    Text calls = emptyText();
    Token *close = kernel->parameters->partner;
    for (Token *first = kernel->parameters + 1, *end; first < close; first = end + 1) {
        end = endOfParameter(first, close);
        Token *name = nameOfParameter(first, end);
        const char *word = name && !isAny(name - 1, ". ...") ? textOf(name) : NULL;
        if (word)
            addString(&calls, format(" ::cuemu::nameArgument<decltype(%s)>(\"%s\", %s);", word,
                                     word, word));
    }
    return calls.data;
}

static Token *clusterKeywordOf(const Declaration *function) {
    Token *end = function->body ? function->body : function->end;
    Token *keyword = findAtDepth(function->specifiers, end, "__cluster_dims__");
    return keyword < end && is(keyword + 1, "(") ? keyword : NULL;
}

// The arguments of __cluster_dims__, which may stand on an earlier declaration alone.
static const char *clusterOf(const Declaration *kernel, Declarations functions) {
    Token *keyword = clusterKeywordOf(kernel);
    for (const Declaration *other = functions.items; !keyword && other < kernel; other++)
        if (!other->body && sameText(other->name, kernel->name))
            keyword = clusterKeywordOf(other);
    if (!keyword || is(keyword + 2, ")"))
        return "{0, 0, 0}";
    return format("::cuemu::clusterShape(%s)", originalText(keyword + 2, keyword[1].partner));
}

void rewriteKernel(const Declaration *kernel, Declarations functions, RewriteOptions options,
                   bool mayWait) {
    int errorsBefore = errorCount();
    checkReturnType(kernel);
    if (kernel->isMember && !is(kernel->name - 1, "::") &&
        findAtDepth(kernel->specifiers, kernel->name, "static friend") == kernel->name)
        errorAt(kernel->name->place, "define it outside the class, and pass it the object.",
                "kernel %s cannot be a member function", textOf(kernel->name));
    if (!kernel->body || errorCount() > errorsBefore)
        return;
    checkReturnStatements(kernel);

    const char *name = quoted(textOf(kernel->name));
    Place place = kernel->name->place;
    insertBefore(
        kernel->body,
        format("{ static ::cuemuKernel cuemuThisKernel = {%s, %s, %d, int(%s), %d, 0, nullptr, %s, "
               "%s, %s};",
               name, quoted(place.file), place.line, maxThreadsOf(kernel), mayWait,
               clusterOf(kernel, functions), workAt(weighFunction(kernel, functions), kernel->body),
               kernel->isTemplate ? "__PRETTY_FUNCTION__" : "nullptr"));
    insertBefore(
        kernel->body,
        " struct cuemuOwner { static ::cuemuKernel &kernel() { return cuemuThisKernel; } };"
        " if (::cuemuDescribeKernel(&cuemuOwner::kernel())) { return; }");
    insertBefore(kernel->body, namesOfArguments(kernel));
    // The two compilers disagree about where a lambda's attribute goes.
    const char *specifiers = options.forClang ? "__attribute__((always_inline)) mutable"
                                              : "mutable __attribute__((always_inline))";
    insertBefore(kernel->body, format(" ::cuemu::launch(cuemuThisKernel, [%s]() %s -> void ",
                                      capturesOf(kernel), specifiers));
    insertAfter(kernel->body->partner, "); }");

    // Within the lambda these would all say "operator()".
    for (Token *token = kernel->body; token < kernel->body->partner; token++)
        if (isAny(token, "__func__ __FUNCTION__ __PRETTY_FUNCTION__"))
            replace(token, name);
}
