#include "rewriter/outline.h"

#include "support/memory.h"

bool takesAttributeArguments(const Token *token) {
    return isAny(token, "__attribute__ __attribute __launch_bounds__ __maxnreg__ __cluster_dims__ "
                        "alignas decltype __decltype typeof __typeof __typeof__ __declspec "
                        "noexcept throw explicit requires asm __asm __asm__ static_assert");
}

static Token *skipTemplateHeaders(Token *token) {
    Token *close;
    while (is(token, "template") && is(token + 1, "<") && (close = closingAngle(token + 1)))
        token = close + 1;
    return token;
}

// The name before a ( that starts a parameter list; NULL for `float (*f)(int)` or `dim3 d(16)`.
static Token *nameBefore(Token *open) {
    if (isAny(open + 1, "* & -") || open[1].kind == TOKEN_NUMBER || open[1].kind == TOKEN_STRING)
        return NULL;
    Token *name = open - 1;
    if (is(name, ">")) {
        Token *angle = openingAngle(name);
        name = angle ? angle - 1 : name;
    }
    return name->kind == TOKEN_WORD && !takesAttributeArguments(name) ? name : NULL;
}

// From the end of a parameter list, finds the body or the semicolon.
static void finishFunction(Declaration *function, Token *limit) {
    bool inInitializers = false;
    Token *token = stepOver(function->parameters);
    for (; token < limit && !is(token, ";"); token = stepOver(token)) {
        inInitializers |= is(token, ":");
        bool initializesMember =
            inInitializers && (token[-1].kind == TOKEN_WORD || is(token - 1, ">"));
        if (is(token, "{") && !initializesMember) {
            function->body = token;
            break;
        }
    }
    function->end = token < limit ? stepOver(token) : limit;
}

static ExecutionSpace spaceOf(Token *first, Token *end) {
    if (findAtDepth(first, end, "__global__") < end)
        return RUNS_AS_KERNEL;
    if (findAtDepth(first, end, "__device__") == end)
        return RUNS_ON_HOST;
    return findAtDepth(first, end, "__host__") < end ? RUNS_ON_BOTH : RUNS_ON_DEVICE;
}

static Declaration asFunction(Declaration function, Token *name, Token *parameters, Token *limit) {
    function.name = name;
    function.parameters = parameters;
    function.isMember = is(name - 1, "::");
    function.space = spaceOf(function.specifiers, name);
    function.isConstexpr = findAtDepth(function.specifiers, name, "constexpr consteval") < name;
    finishFunction(&function, limit);
    return function;
}

Declaration readDeclaration(Token *start, Token *limit) {
    Token *first = start;
    while (first + 2 < limit && is(first + 1, ":") && isAny(first, "public protected private"))
        first += 2;
    Declaration declaration = {.start = start, .specifiers = skipTemplateHeaders(first)};
    declaration.isTemplate = declaration.specifiers != first;
    bool mayBeFunction = true, namesClass = false, namesEnum = false, namesNamespace = false;
    Token *token = declaration.specifiers;
    for (; token < limit && !is(token, ";"); token = stepOver(token)) {
        // Whatever we misread in a system header must not swallow the user's next declaration.
        if (start->inSystemHeader && !token->inSystemHeader && token > start) {
            declaration.end = token;
            return declaration;
        }
        Token *name, *close;
        if (!mayBeFunction)
            continue;
        if (isAny(token, "= typedef using")) {
            mayBeFunction = false;
        } else if (is(token, "operator")) {
            Token *open = findAtDepth(is(token + 1, "(") ? token + 3 : token + 1, limit, "( ;");
            if (open < limit && is(open, "("))
                return asFunction(declaration, token, open, limit);
        } else if (is(token, "<") && (close = closingAngle(token))) {
            token = close;
        } else if (is(token, "(") && !takesAttributeArguments(token - 1)) {
            if (token > declaration.specifiers && (name = nameBefore(token)))
                return asFunction(declaration, name, token, limit);
            mayBeFunction = false;
        } else if (is(token, "{")) {
            if (namesNamespace || token[-1].kind == TOKEN_STRING) {
                declaration.members = token;
                declaration.end = stepOver(token);
                return declaration;
            }
            if (namesClass && !namesEnum)
                declaration.members = token;
            mayBeFunction = false;
        }
        namesClass |= isAny(token, "struct class union");
        namesEnum |= is(token, "enum");
        namesNamespace |= is(token, "namespace");
    }
    declaration.end = token < limit ? token + 1 : limit;
    return declaration;
}

Token *lambdaBody(Token *open) {
    bool isSubscript = (open[-1].kind != TOKEN_SYMBOL && !is(open - 1, "return")) ||
                       isAny(open - 1, ") ] [") || is(open + 1, "[");
    if (!is(open, "[") || isSubscript)
        return NULL;
    for (Token *token = stepOver(open); token->kind != TOKEN_EDGE; token = stepOver(token)) {
        if (is(token, "{"))
            return token;
        if (isAny(token, "; ) ] } = ["))
            break;
    }
    return NULL;
}

bool isDeviceLambda(Token *open) {
    return is(open, "[") && isAny(open->partner + 1, "__device__ __host__") && lambdaBody(open) &&
           spaceOf(open, lambdaBody(open)) != RUNS_ON_HOST;
}

static void addDeviceLambdas(Outline *outline, Token *body) {
    for (Token *token = body; token < body->partner; token++) {
        if (!isDeviceLambda(token))
            continue;
        Token *open = lambdaBody(token);
        APPEND(outline->functions, (Declaration){.start = token,
                                                 .specifiers = token,
                                                 .end = stepOver(open),
                                                 .parameters = token,
                                                 .name = token,
                                                 .body = open,
                                                 .space = spaceOf(token, open),
                                                 .isLambda = true});
        token = open->partner;
    }
}

// `scope` says whether these declarations lie in a class, and in a template.
static void addScope(Outline *outline, Token *first, Token *end, Declaration scope) {
    while (first < end) {
        Declaration declaration = readDeclaration(first, end);
        declaration.isMember |= scope.isMember;
        declaration.isTemplate |= scope.isTemplate;
        declaration.scope = scope.members;
        first = declaration.end;
        if (declaration.parameters) {
            if (declaration.space == RUNS_ON_HOST && declaration.name->inSystemHeader) {
                if (declaration.body)
                    APPEND(outline->libraryFunctions, declaration);
                continue;
            }
            APPEND(outline->functions, declaration);
            if (declaration.space == RUNS_ON_HOST && declaration.body)
                addDeviceLambdas(outline, declaration.body);
            continue;
        }
        if (findAtDepth(declaration.specifiers, declaration.end, MEMORY_SPACES) < declaration.end)
            APPEND(outline->variables, declaration);
        else if (!declaration.start->inSystemHeader)
            APPEND(outline->others, declaration);
        if (declaration.members) {
            declaration.isMember |= is(declaration.end - 1, ";");
            addScope(outline, declaration.members + 1, declaration.members->partner, declaration);
        }
    }
}

Outline findOutline(Tokens tokens) {
    Outline outline = {0};
    addScope(&outline, tokens.first, tokens.end, (Declaration){0});
    return outline;
}
