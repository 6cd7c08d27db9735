// A debugger would call a kernel's lambda operator(), and show no parameters. So under -G the body
// moves into a function that has the kernel's name:
//
//     { BODY }     { struct __global__ { static void add(decltype(a) a) { BODY } };
//                    __global__::add(a); }
#include "rewriter/passes.h"

// The name in `const float *a`, `int (*f)(int)` or `int n = 4`; NULL if the parameter has none.
static Token *nameOfParameter(Token *token, Token *end, bool hasType) {
    Token *name = NULL;
    for (; token < end && !isAny(token, "= ["); token = stepOver(token)) {
        if (is(token, "<") && closingAngle(token))
            token = closingAngle(token);
        else if (is(token, "(") && isAny(token + 1, "* &") && !takesAttributeArguments(token - 1))
            return nameOfParameter(token + 1, token->partner, true);
        else if (isAny(token, "void bool char short int long float double signed unsigned auto"))
            hasType = true;
        else if (token->kind != TOKEN_WORD || is(token + 1, "::") ||
                 takesAttributeArguments(token) ||
                 isAny(token, "const volatile register struct class union enum typename template "
                              "__restrict__ __restrict"))
            hasType |= is(token, "decltype");
        else if (hasType && !is(token - 1, "::"))
            name = token;
        else
            hasType = true;
    }
    return name;
}

static Token *endOfParameter(Token *token, Token *close) {
    for (; token < close && !is(token, ","); token = stepOver(token))
        if (is(token, "<") && closingAngle(token) && closingAngle(token) < close)
            token = closingAngle(token);
    return token;
}

// Such as "::outer::inner::".
static const char *namespacesAround(Token *token) {
    const char *path = "::";
    for (token--; token->kind != TOKEN_EDGE; token = stepBack(token)) {
        Token *name = token;
        while (is(token, "{") && !is(name - 1, "namespace") &&
               (name[-1].kind == TOKEN_WORD || is(name - 1, "::")))
            name--;
        if (name < token && is(name - 1, "namespace"))
            path = format("::%s%s", originalText(name, token), path);
    }
    return path;
}

// The new function would hide the kernel from a launch of itself, and its overloads from a call.
static void qualifyOwnName(const Declaration *kernel) {
    for (Token *token = kernel->body; token < kernel->body->partner; token++) {
        if (!sameText(token, kernel->name) || isAny(token - 1, ":: . ->"))
            continue;
        Token *next = token + 1;
        if (is(next, "<") && !startsLaunch(next) && closingAngle(next))
            next = closingAngle(next) + 1;
        bool isDeclared = token[-1].kind == TOKEN_WORD && !isAny(token - 1, "else do return");
        if (startsLaunch(next) || (is(next, "(") && !isDeclared))
            insertBefore(token, format(" %s", namespacesAround(kernel->start)));
    }
}

void nameKernelFrame(const Declaration *kernel) {
    Text parameters = emptyText(), arguments = emptyText();
    Token *close = kernel->parameters->partner;
    for (Token *first = kernel->parameters + 1, *end; first < close; first = end + 1) {
        end = endOfParameter(first, close);
        Token *name = nameOfParameter(first, end, false);
        if (!name)
            continue;
        const char *word = textOf(name), *comma = arguments.length ? ", " : "";
        const char *pack = isAny(name - 1, ". ...") ? "..." : "";
        // A debugger prints the type of a pointer, so that one gets no alias.
        bool isPointer = findAtDepth(first, end, "* [") < end;
        addString(&parameters, format("%s[[maybe_unused]] %sdecltype(%s)%s%s %s", comma,
                                      isPointer ? "" : "::cuemu::Passed<", word,
                                      isPointer ? "" : ">", pack, word));
        addString(&arguments, format("%s%s%s", comma, word, pack));
    }
    const char *name = textOf(kernel->name);
    Token *last = kernel->body->partner;
    qualifyOwnName(kernel);
    insertAfter(kernel->body,
                format(" struct __global__ { static void %s(%s) {", name, parameters.data));
    replace(last, format("} }; __global__::%s(%s); }", name, arguments.data));
}
