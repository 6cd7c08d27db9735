// Reads a text file as lines of words, and knows the line's number for error messages.
#pragma once

#include <ctype.h>
#include <errno.h>
#include <float.h>

#include "../common/common.h"

enum { MOST_WORDS = 5, WORD_LENGTH = 128 };

typedef struct {
    FILE *file;
    const char *path;
    size_t line;
    int count; // of words on that line. The first MOST_WORDS are kept, in lower case.
    char words[MOST_WORDS][WORD_LENGTH];
} WordReader;

#define REJECT_LINE(in, format, ...)                                                               \
    exitWith(PRIMER_BAD_USAGE, "%s:%zu: " format, (in)->path, (in)->line, __VA_ARGS__)

static inline WordReader openWords(const char *path) {
    WordReader in = {fopen(path, "rb"), path, 0, 0, {}};
    int first = in.file ? getc(in.file) : EOF;
    if (!in.file || ferror(in.file))
        exitWith(PRIMER_BAD_USAGE, "cannot read %s: %s.", path, strerror(errno));
    if (first == 0x1F)
        exitWith(PRIMER_BAD_USAGE, "%s:1: this file is compressed. Unpack it first.", path);
    if (first == 0xFF || first == 0xFE)
        exitWith(PRIMER_BAD_USAGE, "%s:1: this is UTF-16 text. Save it as UTF-8.", path);
    // Some editors begin a text with these three bytes.
    if (first != 0xEF || getc(in.file) != 0xBB || getc(in.file) != 0xBF)
        ungetc(first, in.file);
    return in;
}

// Reads one line, which may end in LF, CR LF or CR. Returns false at the end of the file.
// A % after the first word, like a line that begins with one, starts a comment.
static inline bool readWords(WordReader *in) {
    int c = getc(in->file), length = 0;
    if (c == EOF)
        return false;
    in->line++;
    in->count = 0;
    for (bool comment = false; c != EOF && c != '\n' && c != '\r'; c = getc(in->file)) {
        comment |= c == '%' && in->count > 0 && length == 0;
        if (comment || isspace(c)) {
            length = 0;
            continue;
        }
        in->count += length == 0;
        if (in->count <= MOST_WORDS && length < WORD_LENGTH - 1) {
            char *word = in->words[in->count - 1];
            // A word that fills the space ends in "?", so that it never passes for a shorter one.
            word[length] = isprint(c) && length < WORD_LENGTH - 2 ? (char)tolower(c) : '?';
            word[length + 1] = '\0';
        }
        length += length < WORD_LENGTH;
    }
    if (c == '\r' && (c = getc(in->file)) != '\n')
        ungetc(c, in->file);
    return true;
}

// The next line that is neither empty nor a comment.
static inline bool readData(WordReader *in) {
    while (readWords(in))
        if (in->count > 0 && in->words[0][0] != '%' && in->words[0][0] != '#')
            return true;
    return false;
}

// 3.0 and 3e0 count as whole numbers too, since some programs write every number that way.
static inline int wholeNumber(const WordReader *in, int word, const char *what, int least,
                              int most) {
    char *end;
    double value = strtod(in->words[word], &end);
    if (*end || !(value >= least && value <= most) || value != floor(value))
        REJECT_LINE(in, "%s must be a whole number from %d to %d, and is '%s'.", what, least, most,
                    in->words[word]);
    return (int)value;
}

static inline float realNumber(const WordReader *in, int word) {
    char text[WORD_LENGTH], *end;
    memcpy(text, in->words[word], sizeof text);
    if (strchr(text, 'd')) // Fortran writes 1.5D-3.
        *strchr(text, 'd') = 'e';
    double value = strtod(text, &end);
    if (*end || strchr(text, 'x'))
        REJECT_LINE(in, "'%s' is not a number. Write it like -1.5 or 2e-3.", in->words[word]);
    if (!(fabs(value) <= FLT_MAX))
        REJECT_LINE(in, "'%s' is not a finite number that a float can hold.", in->words[word]);
    return (float)value;
}
