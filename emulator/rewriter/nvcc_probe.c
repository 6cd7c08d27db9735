#include "rewriter/nvcc_probe.h"

#include "rewriter/nvcc.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The lexer cuts <<= and L"x" into several tokens, which must stay together.
static bool continuesPrevious(const Token *token) {
    const Token *previous = token - 1;
    if (previous->text + previous->length != token->text)
        return false;
    if (previous->kind == TOKEN_STRING || token->kind == TOKEN_STRING)
        return true;
    return previous->kind == TOKEN_SYMBOL && token->kind == TOKEN_SYMBOL && !previous->partner &&
           !token->partner && !is(previous, ";");
}

static void preventInlining(Text text) {
    for (char *c = text.data; (c = strstr(c, "always_inline")) != NULL;) {
        const char *harmless = c[-1] == '_' ? "unused__       " : "unused       ";
        bool isWholeWord = !isalnum((unsigned char)c[-1]) && (c[-1] != '_' || c[-2] == '_');
        if (isWholeWord && strnlen(c, strlen(harmless)) == strlen(harmless))
            memcpy(c, harmless, strlen(harmless)); // NOLINT(bugprone-not-null-terminated-result)
        c++;
    }
}

Probe makeProbe(Tokens tokens, const char *opening) {
    Probe probe = {.text = emptyText()};
    addString(&probe.text, "# 1 \"" PROBE_FILE "\"\n");
    addString(&probe.text, opening);
    APPEND(probe.lines, NULL);
    for (Token *token = tokens.first; token < tokens.end; token++) {
        bool startsLine = !continuesPrevious(token);
        if (startsLine && token->inSystemHeader != token[-1].inSystemHeader)
            addString(&probe.text, format("\n# %zu \"" PROBE_FILE "\"%s", probe.lines.count + 1,
                                          token->inSystemHeader ? " 3" : ""));
        size_t from = probe.text.length;
        if (startsLine)
            addChar(&probe.text, '\n');
        if (token->before || token->replacement || token->after)
            addString(&probe.text, editedText(token, token + 1));
        else
            addBytes(&probe.text, token->text, token->length);
        for (size_t i = from; i < probe.text.length; i++)
            if (probe.text.data[i] == '\n')
                APPEND(probe.lines, token); // NOLINT(bugprone-sizeof-expression)
    }
    addChar(&probe.text, '\n');
    preventInlining(probe.text);
    return probe;
}

Token *tokenOnLine(const Probe *probe, long line) {
    return line > 0 && (size_t)line <= probe->lines.count ? probe->lines.items[line - 1] : NULL;
}

typedef struct {
    Listing listing;
    Table indices;    // Each is one more than the symbol's index.
    unsigned current; // The same, for the symbol whose lines these are; 0 between symbols.
    Token *site;
} ListingReader;

static size_t symbolLength(const char *c) {
    size_t length = 0;
    while (isalnum((unsigned char)c[length]) || (c[length] && strchr("_$.", c[length])))
        length++;
    return length;
}

static unsigned indexOfSymbol(ListingReader *reader, const char *name) {
    size_t length = symbolLength(name);
    unsigned *entry = entryFor(&reader->indices, name, length);
    if (!*entry) {
        APPEND(reader->listing, (ListedSymbol){.name = copyBytes(name, length)});
        *entry = (unsigned)reader->listing.count;
    }
    return *entry - 1;
}

static void readOperands(ListingReader *reader, const char *c, bool isCall) {
    for (; *c && *c != '\n' && *c != '#' && !startsWith(c, "//"); c++) {
        if ((*c != '_' && !isalpha((unsigned char)*c)) || strchr("%@.", c[-1]))
            continue;
        SymbolUse use = {indexOfSymbol(reader, c), reader->site, isCall};
        APPEND(reader->listing.items[reader->current - 1].uses, use);
        c += symbolLength(c) - 1;
    }
}

static void readLocation(ListingReader *reader, const char *operands, const Probe *probe) {
    reader->site = tokenOnLine(probe, strtol(operands + strcspn(operands, " \t"), NULL, 10));
    ListedSymbol *function = &reader->listing.items[reader->current - 1];
    if (!function->start)
        function->start = reader->site;
    if (reader->site)
        APPEND(function->code, reader->site); // NOLINT(bugprone-sizeof-expression)
}

// `.set ALIAS, TARGET` gives a constructor its second name.
static void readAlias(ListingReader *reader, const char *operands) {
    const char *second = operands + symbolLength(operands);
    unsigned alias = indexOfSymbol(reader, operands);
    unsigned target = indexOfSymbol(reader, second + strspn(second, ", "));
    ListedSymbol *symbols = reader->listing.items;
    symbols[alias].start = symbols[target].start;
    APPEND(symbols[alias].uses, (SymbolUse){.symbol = target});
}

static void readListingLine(ListingReader *reader, const char *line, const Probe *probe) {
    const char *word = line + strspn(line, " \t");
    size_t length = symbolLength(word);
    const char *operands = word + length + strspn(word + length, " \t");
    if (length == 0 || (*word == '.' && word[length] == ':'))
        return;
    if (word[length] == ':') {
        reader->current = indexOfSymbol(reader, word) + 1;
        reader->site = NULL;
    } else if (hasWord(".globl .global", word, length)) {
        unsigned index = indexOfSymbol(reader, operands);
        reader->listing.items[index].isStrong = true;
    } else if (hasWord(".set", word, length)) {
        readAlias(reader, operands);
    } else if (hasWord(reader->site ? ".size" : ".section", word, length)) {
        reader->current = 0; // The end of a function, or of data.
    } else if (reader->current && hasWord(".loc", word, length)) {
        readLocation(reader, operands, probe);
    } else if (reader->current && (*word != '.' || hasWord(".quad .xword", word, length))) {
        readOperands(reader, operands, hasWord("call callq bl", word, length));
    }
}

Listing readListing(Text assembly, const Probe *probe) {
    ListingReader reader = {0};
    for (const char *line = assembly.data, *end; (end = strchr(line, '\n')) != NULL; line = end + 1)
        readListingLine(&reader, line, probe);
    return reader.listing;
}

bool symbolMentions(const char *symbol, const Token *name) {
    if (!startsWith(symbol, "_Z"))
        return is(name, symbol);
    return strstr(symbol, format("%u%s", name->length, textOf(name))) != NULL;
}
