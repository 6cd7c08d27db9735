// No code runs to set up a variable in device memory, so nvcc must know its first value while it
// compiles: from a constant, a constexpr constructor or an empty one.
#include "rewriter/nvcc_review.h"

#include <string.h>

#define FROM_THE_HOST "set it from the host with cudaMemcpyToSymbol."

// ---- Values ----

static bool isRunTimeFunction(const Review *review, const Token *name) {
    unsigned meanings = meaningsOf(review, name);
    if (!meanings)
        return isAny(name, "min max") ||
               (startsWith(name->text, "make_") && strchr("1234", name->text[name->length - 1]));
    if (meanings & ~(MEANS_HOST_FUNCTION | MEANS_DEVICE_FUNCTION | MEANS_BOTH_FUNCTION) ||
        isLibraryName(review, name))
        return false;
    for (size_t i = 0; i < review->outline.functions.count; i++) {
        const Declaration *function = &review->outline.functions.items[i];
        if (sameText(function->name, name) &&
            findWord(function->start, function->name, "constexpr consteval"))
            return false;
    }
    return true;
}

// A host variable beside this one that is a number. Of any other, only the address may be meant.
static bool isHostNumber(const Review *review, const Declaration *variable, const Token *name) {
    if (meaningsOf(review, name) != MEANS_HOST_VARIABLE || isAny(name - 1, "& (") ||
        is(name + 1, "::"))
        return false;
    for (size_t i = 0; i < review->outline.others.count; i++) {
        const Declaration *data = &review->outline.others.items[i];
        Token *own = readDeclarator(data->specifiers, data->end, data->members).name;
        if (own && sameText(own, name) && data->scope == variable->scope)
            return isAny(own - 1, "int unsigned long float double size_t") && isAny(own + 1, "= ;");
    }
    return false;
}

static Token *runTimeValueIn(const Review *review, const Declaration *variable, Token *first) {
    Token *call = runTimeCallIn(review, first, variable->end);
    for (Token *token = first; !call && token < variable->end; token++) {
        if (isAny(token, "sizeof decltype alignof noexcept ? [ && || <"))
            break;
        if (isFreeName(token) && (is(token + 1, "(") ? isRunTimeFunction(review, token)
                                                     : isHostNumber(review, variable, token)))
            return token;
    }
    return call;
}

// ---- Constructors ----

// The members of the only class of this name, unless it inherits or has an alias for a namesake.
static Token *membersOf(const Review *review, const Token *name) {
    Token *members = NULL;
    for (size_t i = 0; i < review->outline.others.count; i++) {
        const Declaration *other = &review->outline.others.items[i];
        Token *own = nameOfClass(other->members);
        if (own && sameText(own, name)) {
            if (members || own + 1 != other->members)
                return NULL;
            members = other->members;
        } else if (isAny(other->specifiers, "typedef using") &&
                   (sameText(other->specifiers + 1, name) || sameText(other->end - 2, name))) {
            return NULL;
        }
    }
    return members;
}

// The class that a declaration names just before its variable; NULL for a pointer and the like.
static Token *typeBefore(Token *name) {
    Token *type = name - 1;
    while (isAny(type, "const " MEMORY_SPACES))
        type--;
    if (is(type, ">") && openingAngle(type))
        type = openingAngle(type) - 1;
    return isFreeName(type) ? type : NULL;
}

static bool takesNoArguments(const Declaration *function) {
    Token *first = function->parameters + 1, *close = function->parameters->partner;
    return first == close || (is(first, "void") && first + 1 == close) ||
           findAtDepth(first, close, "=") < findAtDepth(first, close, ",");
}

// `: inner()` may only call another empty constructor.
static bool givesMembersValues(const Declaration *function) {
    Token *token = findAtDepth(function->parameters, function->body, ":");
    while (token < function->body && !(isAny(token, "( {") && token->partner > token + 1))
        token = stepOver(token);
    return token < function->body;
}

static bool doesWork(const Declaration *function) {
    return function->body &&
           (findAtDepth(function->body + 1, function->end, "= (") < function->body->partner ||
            givesMembersValues(function));
}

// The class, this one or a field's, whose constructor would have to run; NULL if in doubt.
static Token *constructedAtRunTime(const Review *review, Token *type, bool hasArguments) {
    Token *members = type ? membersOf(review, type) : NULL;
    if (!members || members->partner > type)
        return NULL;
    bool hasConstructor = false, runsOne = false;
    for (size_t i = 0; i < review->outline.functions.count; i++) {
        const Declaration *function = &review->outline.functions.items[i];
        if (function->scope != members || !sameText(function->name, type) ||
            is(function->name - 1, "~"))
            continue;
        hasConstructor = true;
        if (findWord(function->start, function->name, "constexpr consteval"))
            return NULL;
        // In C++17, braces may fill a class that has only defaulted constructors.
        runsOne |= hasArguments ? function->body && !is(function->parameters + 1, ")")
                                : takesNoArguments(function) && doesWork(function);
    }
    if (hasConstructor || hasArguments ||
        findWord(statementStart(members), members, "union template"))
        return runsOne ? type : NULL;
    for (size_t i = 0; i < review->outline.others.count; i++) {
        const Declaration *field = &review->outline.others.items[i];
        if (field->scope != members || field->members ||
            findWord(field->start, field->end, "static typedef using friend"))
            continue;
        Declarator first = readDeclarator(field->specifiers, field->end, NULL);
        Token *inner = first.name && !first.isInitialized ? typeBefore(first.name) : NULL;
        if ((inner = constructedAtRunTime(review, inner, false)))
            return inner;
    }
    return NULL;
}

// Outside a template's arguments.
static bool hasNumber(Token *token, const Token *end) {
    for (; token < end && token->kind != TOKEN_NUMBER; token++)
        if (is(token, "<") && closingAngle(token))
            token = closingAngle(token);
    return token < end;
}

static void checkConstructor(Review *review, const Declaration *variable) {
    Declarator first = readDeclarator(variable->specifiers, variable->end, variable->members);
    if (!first.name || variable->members || findWord(variable->start, first.name, "extern typedef"))
        return;
    Token *value = findAtDepth(first.name, first.end, "= ( {");
    if (first.isInitialized && !hasNumber(value, first.end)) // It may be a copy, or zeros.
        return;
    Token *type = constructedAtRunTime(review, typeBefore(first.name), first.isInitialized);
    if (type)
        reject(review, first.name,
               format("%s is in device memory, where %s's constructor cannot run",
                      textOf(first.name), textOf(type)),
               findWord(variable->start, first.name, "__shared__")
                   ? "leave that constructor empty, and set the values in the kernel."
                   : "make that constructor `constexpr`, with every member set after its colon. Or "
                     "leave it empty, and " FROM_THE_HOST);
}

void checkInitializers(Review *review) {
    for (size_t i = 0; i < review->outline.variables.count; i++) {
        const Declaration *variable = &review->outline.variables.items[i];
        if (variable->start->inSystemHeader || variable->isTemplate)
            continue;
        Token *equals = findAtDepth(variable->specifiers, variable->end, "=");
        Token *value = runTimeValueIn(review, variable, equals);
        if (!value) {
            checkConstructor(review, variable);
            continue;
        }
        reject(review, value,
               format("a variable in device memory cannot take its first value from %s",
                      textOf(value)),
               startsWith(value->text, "make_") && !meaningsOf(review, value)
                   ? "write the values in braces, as in `{1, 2, 3}`."
                   : "write the value as a number, or " FROM_THE_HOST);
    }
}
