#include "rewriter/pasted.h"

#include "support/encoding.h"
#include "support/memory.h"

enum { MOST_REPORTS = 10 };

typedef struct {
    unsigned first, last;
    const char *name;
    const char *plain; // What to type in its place.
} LookAlike;

static const LookAlike lookAlikes[] = {
    {0x00A0, 0x00A0, "non-breaking space", " "},
    {0x00AB, 0x00AB, "left angle quote", "<<"},
    {0x00AD, 0x00AD, "soft hyphen", ""},
    {0x00B4, 0x00B4, "acute accent", "'"},
    {0x00BB, 0x00BB, "right angle quote", ">>"},
    {0x00D7, 0x00D7, "multiplication sign", "*"},
    {0x00F7, 0x00F7, "division sign", "/"},
    {0x02C6, 0x02C6, "circumflex accent", "^"},
    {0x037E, 0x037E, "Greek question mark", ";"},
    {0x2000, 0x200A, "typographic space", " "},
    {0x200B, 0x200F, "zero-width character", ""},
    {0x2010, 0x2012, "typographic hyphen", "-"},
    {0x2013, 0x2013, "en dash", "-"},
    {0x2014, 0x2014, "em dash", "--"},
    {0x2018, 0x2019, "curly single quote", "'"},
    {0x201C, 0x201E, "curly double quote", "\""},
    {0x2026, 0x2026, "ellipsis", "..."},
    {0x2028, 0x2029, "line separator", " "},
    {0x202A, 0x202E, "text direction mark", ""},
    {0x202F, 0x202F, "narrow non-breaking space", " "},
    {0x2032, 0x2032, "prime", "'"},
    {0x2033, 0x2033, "double prime", "\""},
    {0x2060, 0x2060, "word joiner", ""},
    {0x2192, 0x2192, "arrow", "->"},
    {0x2212, 0x2212, "minus sign", "-"},
    {0x2217, 0x2217, "asterisk operator", "*"},
    {0x2260, 0x2260, "not-equal sign", "!="},
    {0x2264, 0x2264, "less-or-equal sign", "<="},
    {0x2265, 0x2265, "greater-or-equal sign", ">="},
    {0x226A, 0x226A, "much-less-than sign", "<<"},
    {0x226B, 0x226B, "much-greater-than sign", ">>"},
    {0x22D8, 0x22D8, "triple less-than sign", "<<<"},
    {0x22D9, 0x22D9, "triple greater-than sign", ">>>"},
    {0x3000, 0x3000, "ideographic space", " "},
    {0x3002, 0x3002, "ideographic full stop", "."},
    {0x300A, 0x300A, "left double angle bracket", "<<"},
    {0x300B, 0x300B, "right double angle bracket", ">>"},
    {0x3010, 0x3010, "left lenticular bracket", "["},
    {0x3011, 0x3011, "right lenticular bracket", "]"},
    {0xFB00, 0xFB00, "ligature", "ff"},
    {0xFB01, 0xFB01, "ligature", "fi"},
    {0xFB02, 0xFB02, "ligature", "fl"},
    {0xFEFF, 0xFEFF, "byte order mark", ""},
};

static LookAlike findLookAlike(unsigned character) {
    for (size_t i = 0; i < COUNT_OF(lookAlikes); i++)
        if (character >= lookAlikes[i].first && character <= lookAlikes[i].last)
            return lookAlikes[i];
    if (character >= 0xFF01 && character <= 0xFF5E)
        return (LookAlike){.name = "full-width character",
                           .plain = format("%c", (char)(character - 0xFF01 + '!'))};
    return (LookAlike){0};
}

static const char *adviceFor(LookAlike found) {
    if (equal(found.plain, ""))
        return "It is invisible: retype this part of the line";
    if (equal(found.plain, " "))
        return "Replace it with an ordinary space";
    return format("Replace it with a plain %s", found.plain);
}

static bool reportIn(const Token *token) {
    for (size_t offset = 0, length; offset < token->length; offset += length) {
        unsigned character;
        length = readUtf8(token->text + offset, token->length - offset, &character);
        bool isUtf8 = length > 0;
        LookAlike found = character < 0x80 ? (LookAlike){0} : findLookAlike(character);
        if (found.name) {
            errorAt(token->place,
                    format("text copied from a web page or a PDF often has these. %s",
                           adviceFor(found)),
                    "%s (U+%04X) in the code", found.name, character);
            return true;
        }
        if (!isUtf8) {
            errorAt(token->place, "retype the line with an English keyboard layout.",
                    "byte 0x%02X, which is not ASCII or UTF-8, outside any comment or string",
                    (unsigned char)token->text[offset]);
            return true;
        }
    }
    return false;
}

static Token *nextLine(Token *token) {
    do
        token++;
    while (!token->startsLine);
    return token;
}

static Token *skipDisabledBlock(Token *token) {
    int depth = 1;
    while (depth > 0 && (token = nextLine(token))->kind != TOKEN_EDGE) {
        if (!is(token, "#"))
            continue;
        if (isAny(token + 1, "if ifdef ifndef"))
            depth++;
        else if (is(token + 1, "endif") || (depth == 1 && isAny(token + 1, "else elif")))
            depth--;
    }
    return token;
}

void reportPastedCharacters(Tokens tokens) {
    int reports = 0;
    for (Token *token = tokens.first; token < tokens.end && reports < MOST_REPORTS;) {
        bool isDirective = token->startsLine && is(token, "#");
        if (isDirective && is(token + 1, "if") && is(token + 2, "0") && token[3].startsLine) {
            token = skipDisabledBlock(token);
        } else if (isDirective && isAny(token + 1, "error warning pragma")) {
            token = nextLine(token);
        } else if (token->kind != TOKEN_STRING && reportIn(token)) {
            reports++;
            token = nextLine(token);
        } else {
            token++;
        }
    }
}
