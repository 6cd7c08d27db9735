// What a loop tells the watchdog: a rough cost for each pass, and how far its counter is from its
// limit. Both are read off the tokens. A wrong guess at the cost only moves the moment at which an
// endless loop is stopped, and a loop whose counter is not found just gets no credit for it.
#include "rewriter/passes.h"

enum {
    STEPS_PER_PASS = 2,
    STEPS_PER_SUBSCRIPT = 8,
    STEPS_PER_CALL = 12,
    TOKENS_PER_STEP = 8,
    MOST_STEPS = 100
};

typedef struct {
    Token *first, *end;
} Span;

static Token *endOfStatement(Token *token) {
    while (token->kind != TOKEN_EDGE && !isAny(token, "; { }"))
        token = stepOver(token);
    return is(token, "{") ? token->partner : token;
}

static Span bodyOf(Token *keyword) {
    Token *close = keyword[1].partner;
    if (is(keyword - 1, "}") && is(keyword[-1].partner - 1, "do"))
        return (Span){keyword[-1].partner, keyword};
    return (Span){close + 1, endOfStatement(close + 1)};
}

static int stepsIn(Span span) {
    int steps = (int)(span.end - span.first) / TOKENS_PER_STEP;
    for (const Token *token = span.first; token < span.end && steps < MOST_STEPS; token++) {
        steps += is(token, "[") ? STEPS_PER_SUBSCRIPT : 0;
        if (is(token, "(") && token[-1].kind == TOKEN_WORD &&
            !isAny(token - 1, "if for while switch return sizeof"))
            steps += STEPS_PER_CALL;
    }
    return steps;
}

// Whether it can be worked out a second time, with no effect and no call.
static bool isPlain(Span span) {
    for (const Token *token = span.first; token < span.end; token++)
        if (token->kind == TOKEN_WORD ? isAny(token, "or and not new")
                                      : token->kind != TOKEN_NUMBER && !isAny(token, "+ - * / ."))
            return false;
    return span.first < span.end;
}

static const char *positionOf(Span side) {
    if (side.end - side.first == 2 && isAny(side.first + 1, "++ --"))
        side.end--;
    else if (side.end - side.first == 2 && isAny(side.first, "++ --"))
        side.first++;
    return isPlain(side) ? format("::cuemu::position(%s)", originalText(side.first, side.end))
                         : "0";
}

// What is left of the first comparison in `a < b && ...`, as an expression; NULL if unknown.
static const char *distanceOf(Span condition, Span increment) {
    if (findAtDepth(condition.first, condition.end, "|| or ? , =") < condition.end)
        return NULL;
    condition.end = findAtDepth(condition.first, condition.end, "&& and");
    Token *sign = findAtDepth(condition.first, condition.end, "< <= > >= !=");
    if (sign == condition.end) // while (n--)
        return condition.end - condition.first == 2 &&
                       findAtDepth(condition.first, condition.end, "--") < condition.end
                   ? positionOf(condition)
                   : NULL;
    Span left = {condition.first, sign}, right = {sign + 1, condition.end};
    if (isAny(right.first, "< <= > >=") || findAtDepth(right.first, right.end, ">") < right.end)
        return NULL; // A shift, or a template's arguments.
    const char *ahead = format("%s - %s", positionOf(right), positionOf(left));
    if (is(sign, ">=") && isPlain(left) && isPlain(right)) // An unsigned number never gets below 0.
        return format("::cuemu::isUnsigned(%s) && %s <= 0 ? 0 : -(%s)",
                      originalText(left.first, left.end), positionOf(right), ahead);
    if (!is(sign, "!="))
        return format(isAny(sign, "< <=") ? "%s" : "-(%s)", ahead);
    // A longer stride might step over the limit.
    bool stepsByOne = findAtDepth(increment.first, increment.end, "++ --") < increment.end;
    return stepsByOne && isPlain(right) ? format("__builtin_fabs(%s)", ahead) : NULL;
}

// for (int k = 0; k < 16; k++), where the body only reads k.
static bool countsUpByOne(Span condition, Span increment, Span body) {
    Token *counter = condition.first, *start = counter - 2;
    if (!isPlain((Span){counter + 2, condition.end}) || !isAny(counter + 1, "< <=") ||
        start->kind != TOKEN_NUMBER || !is(start - 1, "=") || !sameText(start - 2, counter) ||
        increment.end - increment.first != 2 ||
        !(is(increment.first, "++")
              ? sameText(increment.first + 1, counter)
              : sameText(increment.first, counter) && is(increment.first + 1, "++")))
        return false;
    for (const Token *token = body.first; token < body.end; token++)
        if (sameText(token, counter) &&
            !(isAny(token + 1, "] ) ; + - * /") && !isAny(token - 1, "( , & ++ --")))
            return false;
    return true;
}

const char *loopTick(Token *keyword, RewriteOptions options) {
    Token *close = keyword[1].partner;
    Span condition = {keyword + 2, close}, increment = {close, close}, body = bodyOf(keyword);
    if (is(keyword, "for")) {
        Token *semicolon = findAtDepth(condition.first, close, ";");
        condition.first = semicolon < close ? semicolon + 1 : close;
        condition.end = findAtDepth(condition.first, close, ";");
        increment.first = condition.end < close ? condition.end + 1 : close;
    }
    int steps = STEPS_PER_PASS + stepsIn((Span){condition.first, close}) + stepsIn(body);
    const char *spend = format("::cuemu::spend(%d)", steps < MOST_STEPS ? steps : MOST_STEPS);
    if (options.withoutHooks && is(keyword, "for") && countsUpByOne(condition, increment, body))
        spend = format("!::cuemu::isSmallConstant(%s) && %s",
                       originalText(condition.first + 2, condition.end), spend);
    const char *distance = distanceOf(condition, increment);
    return distance ? format("(%s ? ::cuemuNoteLoop(%s) : void())", spend, distance)
                    : format("void(%s)", spend);
}

const char *jumpTick(void) {
    return format("void(::cuemu::spend(%d))", STEPS_PER_CALL);
}
