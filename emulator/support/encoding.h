// The one place that says what a source file's bytes mean. A file is UTF-16 if it starts like
// UTF-16; otherwise it is UTF-8, in which a stray byte is taken for Windows-1252. iconv does the
// decoding. The driver and the runtime both quote source lines and must agree, so this is a header
// that allocates nothing.
#ifndef CUEMU_SUPPORT_ENCODING_H
#define CUEMU_SUPPORT_ENCODING_H

#include <iconv.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

enum { LARGEST_SOURCE = 16 << 20, QUOTE_BYTES = 204 };

// Converts until the input or the room runs out, or the input is not valid. Moves both pointers on.
static inline void convert(const char *to, const char *from, const char **in, size_t inBytes,
                           char **out, size_t outBytes) {
    iconv_t converter = iconv_open(to, from);
    if (converter == (iconv_t)-1)
        return;
    iconv(converter, (char **)in, &inBytes, out, &outBytes);
    iconv_close(converter);
}

// Returns the length of the character that starts `text`, or 0 for a byte that is not UTF-8.
static inline size_t readUtf8(const char *text, size_t left, unsigned *character) {
    wchar_t wide = (wchar_t)(*character = (unsigned char)*text);
    if (wide < 0x80)
        return 1;
    const char *in = text;
    char *out = (char *)&wide;
    convert("WCHAR_T", "UTF-8", &in, left < 4 ? left : 4, &out, sizeof wide);
    size_t length = (size_t)(in - text);
    if (length == 0)
        convert("WCHAR_T", "WINDOWS-1252", &in, 1, &out, sizeof wide);
    *character = (unsigned)wide;
    return wide > 0x10FFFF ? 0 : length;
}

// Null unless it is UTF-16. Without a mark, the first character decides: source starts with ASCII.
static inline const char *encodingOf(const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    for (int high = 0; length >= 2 && high < 2; high++) {
        unsigned first = (unsigned)bytes[high] << 8 | bytes[!high];
        if (first == 0xFEFF || (first > 0 && first < 0x80))
            return high ? "UTF-16LE" : "UTF-16BE";
    }
    return NULL;
}

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): the analyser distrusts any length from a file.

static inline size_t roomForUtf8(size_t length) {
    return length / 2 * 3 + 2;
}

// Writes the text with no byte order mark and with a NUL after it, and returns its length.
static inline size_t toUtf8(const char *encoding, const char *text, size_t length, char *result) {
    char *out = result;
    // Half a surrogate pair is no character, and is left out.
    for (const char *in = text; encoding && in + 1 < text + length; in += 2)
        convert("UTF-8", encoding, &in, (size_t)(text + length - in), &out,
                roomForUtf8(length) - (size_t)(out - result));
    if (!encoding)
        out = (char *)memcpy(result, text, length) + length;
    *out = '\0';
    size_t mark = strncmp(result, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    memmove(result, result + mark, (size_t)(out - result) - mark + 1);
    return (size_t)(out - result) - mark;
}

// A terminal should get neither control codes nor the bytes of another encoding, so those become ?.
// False if the text has no such line.
static inline bool quoteSourceLine(const char *text, int line, char quote[QUOTE_BYTES]) {
    size_t used = 0;
    for (; *text && line > 1; line--) {
        text += strcspn(text, "\r\n");
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : strnlen(text, 1);
    }
    for (size_t left = strcspn(text, "\r\n"), length; left && used + 4 < QUOTE_BYTES;
         left -= length, text += length) {
        unsigned character;
        length = readUtf8(text, left, &character);
        bool shown = length && (character >= ' ' || character == '\t');
        length = shown ? length : 1;
        memcpy(quote + used, shown ? text : "?", length);
        used += length;
    }
    quote[used] = '\0';
    return line == 1;
}

// NOLINTEND(clang-analyzer-security.ArrayBound)

#endif
