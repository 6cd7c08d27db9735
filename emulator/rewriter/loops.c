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

Token *endOfStatement(Token *token) {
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

// How far a comparison is from changing, as an expression; NULL if unknown. `goesOnIf` is the
// value that keeps the loop going.
static const char *distanceOf(Span condition, bool goesOnIf) {
    Token *sign = findAtDepth(condition.first, condition.end, "< <= > >= != ==");
    if (sign == condition.end) // while (n--)
        return goesOnIf && !equal(positionOf(condition), "0")
                   ? format("__builtin_fabs(%s)", positionOf(condition))
                   : NULL;
    Span left = {condition.first, sign}, right = {sign + 1, condition.end};
    if (isAny(right.first, "< <= > >=") || findAtDepth(right.first, right.end, ">") < right.end)
        return NULL; // A shift, or a template's arguments.
    const char *limit = positionOf(right), *ahead = format("%s - %s", limit, positionOf(left));
    if (isAny(sign, "!= =="))
        return is(sign, "!=") == goesOnIf ? format("__builtin_fabs(%s)", ahead) : NULL;
    bool rises = isAny(sign, "< <=") == goesOnIf, mustPass = isAny(sign, "<= >=") == goesOnIf;
    const char *distance = format(rises ? "%s" : "-(%s)", ahead);
    if (!isPlain(left) || !isPlain(right))
        return distance;
    return format("::cuemu::canBe(%s, %s + %d) ? %s : 0", originalText(left.first, left.end), limit,
                  !mustPass ? 0
                  : rises   ? 1
                            : -1,
                  distance);
}

// Appends a call of cuemuNoteLoop for each comparison that can end the loop by itself.
static void addNotes(Text *notes, Span condition, bool goesOnIf) {
    while (is(condition.first, "(") && condition.first->partner + 1 == condition.end)
        condition = (Span){condition.first + 1, condition.end - 1};
    if (condition.first >= condition.end ||
        findAtDepth(condition.first, condition.end, goesOnIf ? "? , = || or" : "? , = && and") <
            condition.end)
        return;
    Token *joint = findAtDepth(condition.first, condition.end, "&& and || or");
    if (joint < condition.end) {
        addNotes(notes, (Span){condition.first, joint}, goesOnIf);
        addNotes(notes, (Span){joint + 1, condition.end}, goesOnIf);
    } else if (distanceOf(condition, goesOnIf)) {
        addString(notes, format("%s::cuemuNoteLoop(%s)", notes->length ? ", " : "",
                                distanceOf(condition, goesOnIf)));
    }
}

static const char *tickWithNotes(const char *spend, Span condition, bool goesOnIf) {
    Text notes = emptyText();
    addNotes(&notes, condition, goesOnIf);
    return notes.length ? format("(%s ? (%s) : void())", spend, notes.data) : NULL;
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
    const char *tick = tickWithNotes(spend, condition, true);
    return tick ? tick : format("void(%s)", spend);
}

const char *breakTick(Token *keyword) {
    Token *close = keyword[1].partner;
    bool breaks = is(close + 1, "break") || (is(close + 1, "{") && is(close + 2, "break"));
    bool hasInitializer = findAtDepth(keyword + 2, close, ";") < close;
    const char *tick = breaks && !hasInitializer
                           ? tickWithNotes("::cuemu::spend(1)", (Span){keyword + 2, close}, false)
                           : NULL;
    return tick ? tick : "";
}

const char *jumpTick(void) {
    return format("void(::cuemu::spend(%d))", STEPS_PER_CALL);
}
