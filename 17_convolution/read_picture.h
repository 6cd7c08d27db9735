// Reads the Netpbm formats: .pbm, .pgm and .ppm, as text or as bytes, with up to 16 bits a sample.
// A file holds "P" and a digit, the width, the height, the largest value (not in .pbm), the pixels.
#pragma once

#include <ctype.h>
#include <errno.h>

#include "picture.h"

enum { MOST_PICTURE_SIDE = 1 << 24 };

typedef struct {
    FILE *file;
    const char *path;
    int line;
} PictureFile;

#define REJECT_PICTURE(in, format, ...)                                                            \
    exitWith(PRIMER_BAD_USAGE, "%s:%d: " format, (in)->path, (in)->line, __VA_ARGS__)

// Skips spaces and comments. Returns the next character, and leaves it to be read.
static inline int skipToValue(PictureFile *in) {
    bool comment = false;
    int c, previous = 0, lines = 0;
    for (; (c = getc(in->file)) != EOF && (comment || isspace(c) || c == '#'); previous = c) {
        comment = (comment || c == '#') && c != '\n' && c != '\r';
        lines += c == '\r' || (c == '\n' && previous != '\r');
    }
    if (c != EOF) // A file that ends too soon is reported at its last value.
        in->line += lines;
    return ungetc(c, in->file);
}

// Reads a number of at most `digits` digits.
static inline int readNumber(PictureFile *in, const char *what, int least, int most, int digits) {
    if (skipToValue(in) == EOF)
        REJECT_PICTURE(in, "the file ends where %s should be. Was it cut short?", what);
    char word[24] = "";
    for (int i = 0, c; i < digits; word[i++] = isprint(c) ? (char)c : '?')
        if ((c = getc(in->file)) == EOF || isspace(c) || c == '#') {
            ungetc(c, in->file);
            break;
        }
    char *end;
    long value = strtol(word, &end, 10);
    if (*end || value < least || value > most)
        REJECT_PICTURE(in, "%s must be a whole number from %d to %d, and is '%s'.", what, least,
                       most, word);
    return (int)value;
}

// Returns the digit after the "P", or exits and says what the file seems to be.
static inline int readKind(PictureFile *in) {
    int c = getc(in->file);
    // Some editors begin a text with these three bytes.
    if (c == 0xEF && getc(in->file) == 0xBB && getc(in->file) == 0xBF)
        c = getc(in->file);
    if (c == EOF)
        REJECT_PICTURE(in, "%s.", ferror(in->file) ? strerror(errno) : "the file is empty");
    ungetc(c, in->file);
    skipToValue(in);
    c = getc(in->file);
    int digit = getc(in->file);
    if (toupper(c) == 'P' && digit >= '1' && digit <= '6')
        return digit - '0';
    if ((c == 0xFF && digit == 0xFE) || (c == 0xFE && digit == 0xFF))
        REJECT_PICTURE(in, "this is %s text. Save it as UTF-8.", "UTF-16");
    REJECT_PICTURE(in, "this is %s. Export it as .ppm or .pgm, as GIMP and ImageMagick can.",
                   c == 0x89 && digit == 'P'    ? "a PNG picture"
                   : c == 0xFF && digit == 0xD8 ? "a JPEG picture"
                   : c == 'B' && digit == 'M'   ? "a BMP picture"
                                                : "not a picture that begins with P1 to P6");
}

static inline int readByte(PictureFile *in, int y) {
    int byte = getc(in->file);
    if (byte == EOF)
        REJECT_PICTURE(in, "the file ends in row %d of the pixels. Was it cut short?", y + 1);
    return byte;
}

// Bytes begin after exactly one space, since the first pixel may look like another. But a program
// on Windows may have ended the line with CR LF, which shows as a file one byte too long.
static inline void skipToBytes(PictureFile *in, size_t expected) {
    int c = getc(in->file);
    if (c == '#')
        while (c != EOF && c != '\n' && c != '\r')
            c = getc(in->file);
    long start = ftell(in->file);
    if (c == '\r' && start >= 0 && fseek(in->file, 0, SEEK_END) == 0) {
        bool longer = (size_t)(ftell(in->file) - start) > expected;
        fseek(in->file, start, SEEK_SET);
        if (longer && (c = getc(in->file)) != '\n')
            ungetc(c, in->file);
    }
    in->line++;
}

// Exits with 2, the line and the cause if the file is not such a picture. Free the result's bytes.
static inline Picture readPicture(const char *path) {
    PictureFile file = {fopen(path, "rb"), path, 1}, *in = &file;
    if (!in->file)
        exitWith(PRIMER_BAD_USAGE, "cannot read %s: %s.", path, strerror(errno));
    int kind = readKind(in), channels = kind % 3 == 0 ? 3 : 1;
    bool text = kind <= 3, bits = kind % 3 == 1;
    int nx = readNumber(in, "the width", 1, MOST_PICTURE_SIDE, 20);
    int ny = readNumber(in, "the height", 1, MOST_PICTURE_SIDE, 20);
    if ((size_t)nx * ny * channels > hostBytesAvailable())
        REJECT_PICTURE(in, "%d x %d pixels do not fit in memory.", nx, ny);
    int most = bits ? 1 : readNumber(in, "the largest value", 1, 65535, 20);
    if (!text)
        skipToBytes(in, (size_t)ny * (bits ? (nx + 7) / 8 : nx * channels * (most > 255 ? 2 : 1)));

    Picture picture = newPicture(nx, ny, channels);
    for (int y = 0; y < ny; y++)
        for (int i = 0, byte = 0; i < nx * channels; i++) {
            int value;
            if (text) // Bits need no spaces between them.
                value = readNumber(in, "a pixel's value", 0, most, bits ? 1 : 20);
            else if (bits) {
                byte = i % 8 == 0 ? readByte(in, y) : byte << 1;
                value = byte >> 7 & 1;
            } else {
                value = most > 255 ? readByte(in, y) << 8 : 0;
                value += readByte(in, y);
            }
            if (value > most)
                REJECT_PICTURE(in, "row %d of the pixels holds %d, above the largest value, %d.",
                               y + 1, value, most);
            int brightness = bits ? !value : value; // A set bit is black.
            pixelOf(picture, 0, y)[i] = (brightness * 255 + most / 2) / most;
        }
    int next = skipToValue(in);
    if (next != EOF && next != 'P') // A "P" begins a further picture.
        REJECT_PICTURE(in, "there is more after the last of %d x %d pixels. Is that size right?",
                       nx, ny);
    fclose(in->file);
    return picture;
}
