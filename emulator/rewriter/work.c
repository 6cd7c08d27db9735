// Statements are told apart by their keywords and brackets. Whatever reports no branch, such as a
// switch or a lambda, counts in full as part of the code around it.
#include "rewriter/work.h"

#include "include/cuemu/work_marks.h"
#include "rewriter/operations.h"
#include "support/memory.h"

#include <string.h>

enum { DEEPEST_CALL = 8, DEEPEST_STATEMENT = 200, MOST_INSTRUCTIONS = 1 << 20 };

// Straight code: what runs from one branch to the next.
typedef struct {
    Text lines;
    int instructions;
} Stretch;

typedef struct {
    Scope scope; // First, so that costOfOwnFunction finds the rest.
    Declarations functions;
    const char **strings; // NULL where only the total is wanted.
    int *costs;           // Of a call of each function, plus 1; 0 until it is known.
    int calls, depth;
} Walk;

static Token *walkStatement(Walk walk, Token *token, Token *end, Stretch *stretch);

static Stretch newStretch(void) {
    return (Stretch){emptyText(), 0};
}

static void add(Stretch *stretch, const Token *at, int instructions) {
    if (instructions <= 0 || stretch->instructions > MOST_INSTRUCTIONS)
        return;
    addString(&stretch->lines, format(" %d:%d", at->place.line, instructions));
    stretch->instructions += instructions;
}

static void describe(Walk walk, const Token *keyword, char mark, Stretch taken, Stretch notTaken) {
    if (walk.strings)
        walk.strings[keyword - walk.scope.function->body] =
            format("\"%c%c%s%c%s\"", mark, CUEMU_WORK_TAKEN, taken.lines.data, CUEMU_WORK_NOT_TAKEN,
                   notTaken.lines.data);
}

static void walkStatements(Walk walk, Token *token, Token *end, Stretch *stretch) {
    while (token < end)
        token = walkStatement(walk, token, end, stretch);
}

static Stretch walkBody(Walk walk, const Declaration *function) {
    Stretch start = newStretch();
    walk.scope.function = function;
    walk.scope.unrolled = NULL;
    walkStatements(walk, function->body + 1, function->body->partner, &start);
    return start;
}

static bool isOwnDeviceFunction(const Declaration *function) {
    return function->body && function->name && !function->body->inSystemHeader &&
           (function->space == RUNS_ON_DEVICE || function->space == RUNS_ON_BOTH);
}

static int costOfOwnFunction(const Scope *scope, const Token *name) {
    Walk walk = *(const Walk *)scope;
    for (size_t i = 0; i < walk.functions.count; i++) {
        const Declaration *callee = &walk.functions.items[i];
        if (!isOwnDeviceFunction(callee) || !sameText(callee->name, name))
            continue;
        if (callee->isConstexpr || walk.calls++ == DEEPEST_CALL)
            return 0;
        if (!walk.costs[i]) {
            walk.costs[i] = 1; // In case it calls itself.
            walk.strings = NULL;
            walk.costs[i] += walkBody(walk, callee).instructions;
        }
        return walk.costs[i] - 1;
    }
    return -1;
}

static int costOfCondition(const Walk *walk, Token *first, Token *end) {
    if (isConstantExpression(&walk->scope, first, end) ||
        isIndexArithmetic(&walk->scope, first, end))
        return 0;
    return 1 + countOperations(&walk->scope, first, end);
}

// Whether the statement that ends before `end` finishes with a jump.
static bool endsInJump(Token *first, Token *end) {
    if (is(first, "{"))
        first++, end--;
    Token *last = end - 1;
    while (last > first && !isAny(stepBack(last), "; { }"))
        last = stepBack(last);
    return last >= first && isAny(last, "return break continue goto");
}

static Token *walkIf(Walk walk, Token *keyword, Token *end, Stretch *stretch) {
    Token *close = keyword[1].partner;
    add(stretch, keyword, costOfCondition(&walk, keyword + 2, close));
    Stretch taken = newStretch(), notTaken = newStretch();
    Token *next = walkStatement(walk, close + 1, end, &taken);
    if (next < end && is(next, "else")) {
        next = walkStatement(walk, next + 1, end, &notTaken);
    } else if (endsInJump(close + 1, next) && isAny(keyword - 1, "; { }")) {
        walkStatements(walk, next, end, &notTaken); // The rest is the `else`, in all but name.
        next = end;
    }
    describe(walk, keyword, CUEMU_WORK_GOES_ON, taken, notTaken);
    return next;
}

// What follows `#pragma unroll` in the gap before the keyword, or NULL.
static const char *unrollPragmaOf(const Token *keyword) {
    if (keyword[-1].kind == TOKEN_EDGE)
        return NULL;
    const char *gap = keyword[-1].text + keyword[-1].length;
    const char *pragma = strstr(copyBytes(gap, (size_t)(keyword->text - gap)), "#pragma unroll");
    return pragma ? pragma + strlen("#pragma unroll") : NULL;
}

// nvcc unrolls a `for` whole if it is told to or knows the limit, and else by four if it counts in
// ones. Returns the mark for that.
static char unrollingOf(const Walk *walk, Token *keyword, Token *condition, Token *conditionEnd) {
    const char *pragma = unrollPragmaOf(keyword);
    Token *equals = findAtDepth(keyword + 2, condition, "="), *close = keyword[1].partner;
    if (equals == condition || (pragma && startsWith(pragma, " 1") && strchr(" \r\n", pragma[2])))
        return CUEMU_WORK_WAITS;
    if (pragma || (isConstantExpression(&walk->scope, equals + 1, condition) &&
                   sameText(condition, equals - 1) &&
                   isConstantExpression(&walk->scope, condition + 1, conditionEnd)))
        return CUEMU_WORK_GOES_ON;
    return findAtDepth(conditionEnd, close, "++ --") < close ? CUEMU_WORK_WAITS_IN_FOURS
                                                             : CUEMU_WORK_WAITS;
}

static Token *walkLoop(Walk walk, Token *keyword, Token *end, Stretch *stretch) {
    Token *close = keyword[1].partner, *condition = keyword + 2;
    char mark = CUEMU_WORK_WAITS;
    if (is(keyword, "for") && findAtDepth(condition, close, ";") < close) {
        condition = findAtDepth(condition, close, ";") + 1;
        mark = unrollingOf(&walk, keyword, condition, findAtDepth(condition, close, ";"));
        add(stretch, keyword, countOperations(&walk.scope, keyword + 2, condition));
    }
    Stretch pass = newStretch();
    Counter counter = {findAtDepth(keyword + 2, condition, "=") - 1, walk.scope.unrolled};
    if (mark == CUEMU_WORK_GOES_ON)
        walk.scope.unrolled = &counter;
    else
        add(&pass, keyword,
            1 + (mark == CUEMU_WORK_WAITS ? countOperations(&walk.scope, condition, close) : 0));
    Token *next = walkStatement(walk, close + 1, end, &pass);
    describe(walk, keyword, mark, pass, newStretch());
    return next;
}

// The first pass belongs to the code around it, and each further one to the condition.
static Token *walkDo(Walk walk, Token *keyword, Token *end, Stretch *stretch) {
    Stretch pass = newStretch();
    Token *tail = walkStatement(walk, keyword + 1, end, &pass);
    if (tail >= end || !is(tail, "while") || !is(tail + 1, "("))
        return tail;
    add(&pass, tail, costOfCondition(&walk, tail + 2, tail[1].partner));
    addString(&stretch->lines, pass.lines.data);
    stretch->instructions += pass.instructions;
    describe(walk, tail, CUEMU_WORK_WAITS, pass, newStretch());
    return tail[1].partner + 1 + is(tail[1].partner + 1, ";");
}

static Token *walkPlain(Walk walk, Token *first, Token *end, Stretch *stretch) {
    Token *stop = findAtDepth(first, end, ";");
    bool declaresIndex = isAny(first + is(first, "const"), "int unsigned size_t bool long");
    if (!declaresIndex || !isIndexArithmetic(&walk.scope, first, stop))
        add(stretch, first, countOperations(&walk.scope, first, stop));
    for (Token *token = first; token < stop; token++) {
        if (lambdaBody(token)) {
            token = lambdaBody(token);
            walkStatements(walk, token + 1, token->partner, stretch);
            token = token->partner;
        }
    }
    return stop < end ? stop + 1 : end;
}

// Returns the token after the statement.
static Token *walkStatement(Walk walk, Token *token, Token *end, Stretch *stretch) {
    if (token >= end || ++walk.depth > DEEPEST_STATEMENT)
        return end;
    if (is(token, "{")) {
        walkStatements(walk, token + 1, token->partner, stretch);
        return token->partner + 1;
    }
    if (is(token, "if") && is(token + 1, "("))
        return walkIf(walk, token, end, stretch);
    if (isAny(token, "for while") && is(token + 1, "("))
        return walkLoop(walk, token, end, stretch);
    if (is(token, "do"))
        return walkDo(walk, token, end, stretch);
    if (isAny(token, "if switch")) // With `if constexpr`.
        return walkStatement(walk, stepOver(findAtDepth(token, end, "(")), end, stretch);
    if (is(token, "else"))
        return token + 1;
    if (is(token, "case") || (token->kind == TOKEN_WORD && is(token + 1, ":")))
        return findAtDepth(token, end - 1, ":") + 1;
    return walkPlain(walk, token, end, stretch);
}

Work weighFunction(const Declaration *function, Declarations functions) {
    Work work = {function->body, NULL};
    if (function->body->inSystemHeader)
        return work;
    work.strings = allocate((size_t)(function->body->partner - function->body) * sizeof(char *));
    Walk walk = {.scope = {function, NULL, costOfOwnFunction},
                 .functions = functions,
                 .strings = work.strings,
                 .costs = allocate(functions.count * sizeof(int))};
    describe(walk, function->body, CUEMU_WORK_GOES_ON, walkBody(walk, function), newStretch());
    return work;
}

const char *workAt(Work work, const Token *token) {
    const char *string = work.strings ? work.strings[token - work.body] : NULL;
    return string ? string : "\"\"";
}
