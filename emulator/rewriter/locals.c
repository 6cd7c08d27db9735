// A thread's own variables live on its stack, where the runtime cannot tell one from the next. This
// pass tells it of the two that beginners get wrong: an array that is used through a pointer, and a
// sum that is added to before it is set.
//
//     float w[9]; sort(w, 9);     float cuemuValue_w[9]; auto &w = (a copy between margins);
//     float sum; sum += x;        float sum; cuemuReadUnset("sum"), sum += x;
//
// A WMMA fragment is watched too: it gets a value that mma_sync knows.
//
// It goes by names, so wherever a name might mean something else it leaves the code alone.
#include "rewriter/passes.h"

typedef struct {
    const Declaration *function;
    Token *name;
    Token *semicolon, *endOfScope;
    int dimensions;
    bool isInitialized;
    bool isNumber; // Or an array of numbers: no constructor sets it.
} Local;

// Looking for uses is slow in a generated function with thousands of variables.
enum { MOST_LOCALS = 256 };

static Token *skipSubscripts(Token *token, int *count) {
    for (*count = 0; is(token, "["); ++*count)
        token = stepOver(token);
    return token;
}

// The first use of the variable from `token` on, or the end of its scope.
static Token *nextUse(const Local *local, Token *token) {
    while (token < local->endOfScope &&
           !(sameText(token, local->name) && !isAny(token - 1, ". -> ::")))
        token++;
    return token;
}

#define FOR_EACH_USE(local)                                                                        \
    for (Token *use = nextUse(local, (local)->name + 1); use < (local)->endOfScope;                \
         use = nextUse(local, use + 1))

static bool becomesPointer(const Local *local) {
    bool found = false;
    FOR_EACH_USE(local) {
        const Token *before = use - 1;
        while (is(before, "("))
            before--;
        if (use < local->semicolon || isAny(before, "decltype typeof __typeof__"))
            return false; // These need the array itself, not a reference to it.
        int subscripts;
        skipSubscripts(use + 1, &subscripts);
        found |= subscripts < local->dimensions || is(before, "&");
    }
    return found;
}

// C++ lets a jump pass a plain array, but not an object with a constructor.
static bool mayBeJumpedOver(const Local *local) {
    for (const Token *token = local->function->body; token < local->endOfScope; token++)
        if (is(token, "goto"))
            return true;
    return findAtDepth(local->semicolon, local->endOfScope, "case default") < local->endOfScope;
}

static const char *defineGuardedCopy(const Local *local, const char *original) {
    const char *name = textOf(local->name);
    Place place = local->name->place;
    return format(" static constexpr ::cuemuVariable cuemuVariable_%s ="
                  " ::cuemu::describe<decltype(%s), CUEMU_VARIABLE_LOCAL>(%s, %s, %d);"
                  " ::cuemu::LocalArray<decltype(%s)> cuemuLocal_%s;"
                  " auto &%s = cuemuLocal_%s.replace(%s, %s, cuemuVariable_%s);",
                  name, original, quoted(name), quoted(place.file), place.line, original, name,
                  name, name, original, local->isInitialized ? "true" : "false", name);
}

static void watchArray(const Local *local) {
    const char *name = textOf(local->name), *original = name, *guard = "";
    if (becomesPointer(local) && !mayBeJumpedOver(local)) {
        original = format("cuemuValue_%s", name);
        replace(local->name, original);
        guard = defineGuardedCopy(local, original);
    }
    insertAfter(local->semicolon,
                format(" static_assert(__builtin_constant_p(sizeof(%s)), \"an array in device code "
                       "needs a constant size; use the largest size that can occur\");%s",
                       original, guard));
}

static bool startsStatement(const Token *token) {
    return isAny(token - 1, "; { } else do") ||
           (is(token - 1, ")") && isAny(token[-1].partner - 1, "if for while"));
}

// `sum += x`, `count++` or `sum = sum + x`.
static bool updates(const Local *local, Token *use) {
    int subscripts;
    Token *action = skipSubscripts(use + 1, &subscripts);
    return subscripts == local->dimensions && startsStatement(use) &&
           (isAny(action, "+= -= *= ++") ||
            (is(action, "=") && sameText(action + 1, use) && !is(action + 2, ";")));
}

// Whether code below `use` might run before it: it lies in a lambda, or behind a branch in a loop.
static bool mayRunLater(const Local *local, const Token *use) {
    bool inLoop = false;
    for (Token *token = local->semicolon; token < use; token++) {
        inLoop |= isAny(token, "for while do");
        if (lambdaBody(token) || is(token, "goto") || (inLoop && isAny(token, "if switch")))
            return true;
    }
    return false;
}

// An assignment, or a use that may make a pointer or a reference.
static bool maySet(const Local *local, Token *use) {
    int subscripts;
    Token *after = skipSubscripts(use + 1, &subscripts);
    return !updates(local, use) &&
           (subscripts < local->dimensions || is(after, "=") || is(use - 1, "&") ||
            (isAny(use - 1, "( ,") && isAny(after, ") ,")));
}

// If the first use to run is an update, nothing has set the variable.
static void watchFirstUse(const Local *local) {
    Token *first = nextUse(local, local->name + 1);
    if (first == local->endOfScope || !updates(local, first))
        return;
    if (mayRunLater(local, first)) {
        FOR_EACH_USE(local) {
            if (maySet(local, use))
                return;
        }
    }
    insertBefore(first, format("::cuemuReadUnset(%s), ", quoted(textOf(first))));
}

static bool isPassedToMma(const Local *local) {
    for (Token *token = local->semicolon; token < local->endOfScope; token++)
        if (is(token, "mma_sync") && is(token + 1, "(") && nextUse(local, token) < token[1].partner)
            return true;
    return false;
}

// The first name that `std::size_t a, b[4];` declares; NULL if the statement is anything else.
static Token *firstDeclared(Token *first, Token *semicolon) {
    Token *token = first, *close;
    for (; token < semicolon && !isAny(token, "[ = , {"); token++) {
        if (is(token, "<") && token > first && (close = closingAngle(token)))
            token = close;
        else if ((token->kind != TOKEN_WORD && !is(token, "::")) ||
                 isAny(token, "return else do delete new throw goto sizeof not and or xor typedef "
                              "using static extern const constexpr volatile register auto struct "
                              "class union enum " MEMORY_SPACES))
            return NULL;
    }
    bool hasType = token - first >= 2 && (token[-2].kind == TOKEN_WORD || is(token - 2, ">"));
    return token <= semicolon && hasType && token[-1].kind == TOKEN_WORD ? token - 1 : NULL;
}

// Returns how many variables the statement declares.
static int watchStatement(const Declaration *function, Token *first, Token *endOfScope) {
    Token *semicolon = findAtDepth(first, endOfScope, ";");
    Token *name = semicolon < endOfScope ? firstDeclared(first, semicolon) : NULL;
    if (!name)
        return 0;
    bool isNumber = isAny(name - 1, "float double int unsigned long short size_t");
    int count = 0;
    for (Token *end; name < semicolon; name = end + 1, count++) {
        end = findAtDepth(name, semicolon, ",");
        Local local = {function, name, semicolon, endOfScope, .isNumber = isNumber};
        Token *after = skipSubscripts(name + 1, &local.dimensions);
        const char *spelling = textOf(name);
        local.isInitialized = after < end;
        if (name->kind == TOKEN_WORD && isAny(after, ", ; = {")) {
            if (local.dimensions > 0)
                watchArray(&local);
            if (local.isNumber && !local.isInitialized)
                watchFirstUse(&local);
            if (!local.isNumber && !local.isInitialized && isPassedToMma(&local))
                insertAfter(semicolon, format(" ::cuemu::leaveUnset(%s, 0);", spelling));
        }
        if (count == MOST_LOCALS || findAtDepth(after, end, "<") < end)
            break; // The comma may belong to a template's arguments.
    }
    return count;
}

static void watchBlock(const Declaration *function, Token *open, int *budget) {
    bool definesType = false;
    for (Token *token = open + 1; token<open->partner && * budget> 0; token = stepOver(token)) {
        definesType = !is(token, ";") && (definesType || isAny(token, "struct class union enum"));
        if (is(token, "{") && !definesType)
            watchBlock(function, token, budget);
        else if (token->kind == TOKEN_WORD && isAny(token - 1, "; { }") && !definesType)
            *budget -= watchStatement(function, token, open->partner);
    }
}

void watchLocals(const Declaration *function) {
    int budget = MOST_LOCALS;
    if (!function->isConstexpr && !function->name->inSystemHeader)
        watchBlock(function, function->body, &budget);
}
