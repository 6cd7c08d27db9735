// A debugger would call a kernel's lambda operator(), and show no parameters. So under -G the body
// moves into a function that has the kernel's name:
//
//     { BODY }     { struct __global__ { static void add(decltype(a) a) { BODY } };
//                    __global__::add(a); }
#include "rewriter/parameters.h"
#include "rewriter/passes.h"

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
            replace(token, format(" %s%s", namespacesAround(kernel->start), textOf(token)));
    }
}

void nameKernelFrame(const Declaration *kernel) {
    Text parameters = emptyText(), arguments = emptyText();
    Token *close = kernel->parameters->partner;
    for (Token *first = kernel->parameters + 1, *end; first < close; first = end + 1) {
        end = endOfParameter(first, close);
        Token *name = nameOfParameter(first, end);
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
