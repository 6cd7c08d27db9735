// What the user's names may mean, and the ways in which the rules read a function's tokens.
#include "rewriter/nvcc_review.h"

#include <string.h>

Token *findWord(Token *first, Token *end, const char *choices) {
    for (Token *token = first; token < end; token++)
        if (token->kind == TOKEN_WORD && isAny(token, choices))
            return token;
    return NULL;
}

Token *statementStart(Token *token) {
    while (token[-1].kind != TOKEN_EDGE && !isAny(token - 1, "; { }"))
        token--;
    return token;
}

Token *statementEnd(Token *token) {
    while (token->kind != TOKEN_EDGE && !isAny(token, "; { }"))
        token++;
    return token;
}

Token *argumentsOf(Token *name) {
    Token *close = is(name + 1, "<") && !startsLaunch(name + 1) ? closingAngle(name + 1) : name;
    return close && is(close + 1, "(") ? close + 1 : NULL;
}

bool isFreeName(const Token *name) {
    return name->kind == TOKEN_WORD && !isAny(name - 1, ". -> ::");
}

bool isStandardName(const Token *name) {
    return is(name - 1, "::") && is(name - 2, "std") && !is(name - 4, "cuda");
}

bool runsOnDeviceOnly(const Declaration *function) {
    return function->space == RUNS_ON_DEVICE || function->space == RUNS_AS_KERNEL;
}

bool isGeneric(const Declaration *function) {
    return function->isTemplate || function->isLambda ||
           findWord(function->parameters, function->parameters->partner, "auto");
}

const char *nameOfFunction(const Declaration *function) {
    if (is(function->name, "operator"))
        return originalText(function->name, function->parameters);
    return format("%s%s", is(function->name - 1, "~") ? "~" : "", textOf(function->name));
}

const char *describeFunction(const Declaration *function) {
    static const char *const kinds[] = {"host function", "__device__ function",
                                        "__host__ __device__ function", "kernel"};
    return function->isLambda ? "a __device__ lambda"
                              : format("%s %s", kinds[function->space], nameOfFunction(function));
}

const Declaration *functionAround(Declarations functions, const Token *token) {
    size_t low = 0, high = functions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (functions.items[middle].start <= token)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low > 0; low--) { // A function's lambdas follow it in the list.
        const Declaration *function = &functions.items[low - 1];
        if (token < function->end)
            return function->body ? function : NULL;
        if (!function->isLambda)
            break;
    }
    return NULL;
}

Token *nextInBody(const Declaration *function, Token *token) {
    for (token++; token < function->body->partner;) {
        if (function->space == RUNS_ON_HOST && is(token, "[") && isDeviceLambda(token))
            token = stepOver(lambdaBody(token));
        else if (is(token + 1, "(") && isAny(token, "sizeof decltype noexcept alignof __typeof__"))
            token = stepOver(token + 1);
        else if (is(token, "sizeof"))
            token = findAtDepth(token + 2 + is(token + 1, "*"), function->body->partner,
                                "/ * + - , ; ) ] }");
        else if (token->kind == TOKEN_WORD && isAny(token, "struct class union") &&
                 is(statementEnd(token), "{"))
            token = stepOver(statementEnd(token)); // A local class has functions of its own.
        else
            return token;
    }
    return function->body->partner;
}

Token *localDeclaration(const Declaration *function, const Token *name) {
    Token *token = function->start;
    while (token < function->end && (!sameText(token, name) || !isFreeName(token)))
        token++;
    if (token == function->end || token == function->name)
        return NULL;
    if (token < function->body)
        return token;
    Token *type = token - 1;
    while (isAny(type, "* & &&"))
        type--;
    if (type->kind == TOKEN_WORD && type == token - 1)
        return isAny(type, "return else do case") ? NULL : token;
    // `T *name = `, `Pair<T> name;` and `int a = 1, name;`, but not `x = a * name;`.
    Token *start = statementStart(token);
    start += is(start, "for") ? 2 : 0;
    bool declares = start->kind == TOKEN_WORD && !isAny(start, "return else do case if while") &&
                    (start[1].kind == TOKEN_WORD || isAny(start + 1, "* & && < ::"));
    Token *piece = start, *at = start;
    for (; at < token; at = stepOver(at))
        piece = is(at, ",") ? at : piece;
    bool isBinding = is(start, "auto") && is(start + 1 + isAny(start + 1, "& &&"), "[");
    return isBinding || (declares && at == token && token > start &&
                         findAtDepth(piece, token, "=") == token)
               ? token
               : NULL;
}

Token *runTimeCallIn(const Review *review, Token *first, Token *end) {
    const char *functions = "rand time acos atan pow sqrt fabs log log2 exp sin cos tan floor";
    for (Token *token = first; token < end; token++) {
        if (isAny(token, "sizeof decltype ? ["))
            return NULL;
        if (token->kind != TOKEN_WORD || meaningsOf(review, token) ||
            !(isFreeName(token) || isStandardName(token)))
            continue;
        size_t stem = token->length - (token->text[token->length - 1] == 'f');
        if (is(token, "warpSize") || (is(token + 1, "(") && hasWord(functions, token->text, stem)))
            return token;
    }
    return NULL;
}

// ---- The survey ----

unsigned meaningsOf(const Review *review, const Token *name) {
    return lookUp(&review->meanings, name->text, name->length);
}

static void addMeaning(Review *review, const Token *name, unsigned meaning) {
    if (name && name->kind == TOKEN_WORD)
        *entryFor(&review->meanings, name->text, name->length) |= meaning;
}

bool isLibraryName(const Review *review, const Token *name) {
    Declarations library = review->outline.libraryFunctions;
    for (size_t i = 0; i < library.count; i++)
        if (!library.items[i].isMember && sameText(library.items[i].name, name))
            return true;
    return false;
}

bool hasPlainSpace(const Review *review, const Declaration *function) {
    if (review->question->devicePass && (function->space == RUNS_ON_BOTH || function->isLambda))
        return false;
    const char *name = nameOfFunction(function);
    return !(lookUp(&review->declaredSpaces, name, strlen(name)) & ~(1U << function->space));
}

Token *nameOfClass(Token *open) {
    Token *name = NULL;
    for (Token *token = open ? statementStart(open) : NULL; token && token < open; token++)
        if (isAny(token, "struct class union"))
            for (name = token + 1; takesAttributeArguments(name) && is(name + 1, "(");)
                name = stepOver(name + 1);
    return name;
}

// Constructors, destructors and operators are called without being named.
static void surveyUnnamedCalls(Review *review, const Declaration *function) {
    Token *owner = nameOfClass(function->scope), *name = function->name;
    bool isOperator = is(name, "operator"), onHost = function->space == RUNS_ON_HOST;
    bool isStream = isOperator && isAny(name + 1, "< >") && sameText(name + 1, name + 2);
    if ((!onHost && function->space != RUNS_ON_DEVICE) || isStream ||
        (!isOperator && !(owner && sameText(owner, name))) ||
        (!function->body && isAny(function->end - 2, "default delete")) ||
        (!onHost && isOperator && is(name + 1, "(")))
        return;
    unsigned meaning = onHost ? MEANS_HOST_TYPE : MEANS_DEVICE_TYPE;
    review->hasHostOperator |= onHost && isOperator && !is(name + 1, "=");
    addMeaning(review, owner, meaning);
    for (Token *type = function->parameters; !owner && type < function->parameters->partner; type++)
        if ((meaningsOf(review, type) & MEANS_TYPE) ||
            (type->length > 3 && strchr("234", type->text[type->length - 1])))
            addMeaning(review, type, meaning);
}

static void surveyFunction(Review *review, const Declaration *function) {
    if (function->isLambda || function->name->inSystemHeader)
        return;
    Token *heading = function->body ? function->body : function->end;
    if (findWord(function->start, function->name, "consteval") ||
        findWord(function->parameters, heading, "__device__")) {
        const char *name = nameOfFunction(function); // Either side may call it.
        addMeaning(review, function->name, MEANS_BOTH_FUNCTION);
        *entryFor(&review->declaredSpaces, name, strlen(name)) |= MEANS_BOTH_FUNCTION;
        return;
    }
    bool isHostConstexpr = function->space == RUNS_ON_HOST && function->isConstexpr;
    addMeaning(review, function->name,
               isHostConstexpr ? MEANS_HOST_CONSTEXPR : 1U << function->space);
    if (function->space == RUNS_AS_KERNEL && function->isTemplate)
        addMeaning(review, function->name, MEANS_KERNEL_TEMPLATE);
    surveyUnnamedCalls(review, function);
    const char *name = nameOfFunction(function);
    if (!function->body && !isAny(function->end - 2, "default delete"))
        *entryFor(&review->declaredSpaces, name, strlen(name)) |= 1U << function->space;
}

static unsigned meaningOfData(const Review *review, const Declaration *data, Token *firstName,
                              Declarator declarator) {
    Token *first = data->specifiers, *name = declarator.name;
    if (data->isMember && !findWord(first, firstName, "static"))
        return MEANS_FIELD;
    bool isArray = is(name + 1, "["), isPointer = findAtDepth(first, name, "* &") < name;
    if (data->isTemplate || findWord(first, firstName, "enum namespace friend"))
        return MEANS_OTHER_DATA;
    if (findWord(first, firstName, "constexpr"))
        return isArray ? MEANS_CONSTEXPR_ARRAY : MEANS_OTHER_DATA;
    if (!findWord(first, firstName, "const") || (isPointer && !is(name - 1, "const")))
        return is(name - 1, "&") ? MEANS_OTHER_DATA : MEANS_HOST_VARIABLE;
    if (isArray)
        return MEANS_CONST_ARRAY;
    return runTimeCallIn(review, name + 1, declarator.end) ? MEANS_COMPUTED_CONST
                                                           : MEANS_OTHER_DATA;
}

static void surveyData(Review *review, const Declaration *data, bool isOnDevice) {
    Token *first = data->specifiers, *last = data->end - 1, *firstName = NULL;
    addMeaning(review, nameOfClass(data->members), MEANS_TYPE);
    if (first >= last || !is(last, ";"))
        return;
    Token *library = data->members ? NULL : findWord(first, last, STANDARD_TYPES);
    unsigned ofLibrary = library ? MEANS_HOST_TYPE : 0;
    addMeaning(review, nameOfClass(data->scope), ofLibrary);
    if (is(first, "using")) {
        addMeaning(review, is(first + 2, "=") ? first + 1 : NULL, MEANS_TYPE | ofLibrary);
        return;
    }
    for (Token *next = first; next < last;) {
        Declarator declarator = readDeclarator(next, last, data->members);
        if (!declarator.name)
            return;
        firstName = firstName ? firstName : declarator.name;
        addMeaning(review, declarator.name,
                   isOnDevice ? MEANS_OTHER_DATA
                   : findWord(first, firstName, "typedef")
                       ? MEANS_TYPE | ofLibrary
                       : meaningOfData(review, data, firstName, declarator));
        next = declarator.end + 1;
    }
}

void surveyNames(Review *review) {
    Outline outline = review->outline;
    for (size_t i = 0; i < outline.others.count; i++)
        surveyData(review, &outline.others.items[i], false);
    for (size_t i = 0; i < outline.variables.count; i++)
        surveyData(review, &outline.variables.items[i], true);
    for (size_t i = 0; i < outline.functions.count; i++)
        surveyFunction(review, &outline.functions.items[i]);
}
