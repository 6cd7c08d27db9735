// Shows a picture: in a new .png, .ppm or .pgm file, or roughly, as text.
#pragma once

#include <ctype.h>
#include <errno.h>

#include "picture.h"

static inline int greyAt(Picture picture, int x, int y) {
    const unsigned char *p = pixelOf(picture, x, y);
    return picture.channels == 1 ? p[0] : (77 * p[0] + 150 * p[1] + 29 * p[2] + 128) / 256;
}

// Each character stands for the mean of a cell of pixels, twice as high as it is wide.
static inline void sketchPicture(Picture picture) {
    int cell = (int)ceil(fmax(picture.nx / 96.0, picture.ny / 48.0));
    for (int top = 0; top < picture.ny; top += 2 * cell) {
        for (int left = 0; left < picture.nx; left += cell) {
            double sum = 0, count = 0;
            for (int y = top; y < top + 2 * cell && y < picture.ny; y++)
                for (int x = left; x < left + cell && x < picture.nx; x++, count++)
                    sum += greyAt(picture, x, y);
            putchar(" .:-=+*#%@"[(int)ceil(sum / count * 9 / 255)]);
        }
        putchar('\n');
    }
    printf("Add --output NAME.png to see it properly.\n");
}

static inline void writeNetpbm(FILE *file, Picture picture, bool colour) {
    fprintf(file, "P%d\n%d %d\n255\n", colour ? 6 : 5, picture.nx, picture.ny);
    for (int y = 0; y < picture.ny; y++)
        for (int x = 0; x < picture.nx; x++)
            for (int c = 0; c < (colour ? 3 : 1); c++)
                putc(colour ? pixelOf(picture, x, y)[c % picture.channels] : greyAt(picture, x, y),
                     file);
}

// A PNG is a list of chunks: a length, a name, the data, and a CRC-32 of the last two.
typedef struct {
    FILE *file;
    uint32_t crc;
} Png;

static inline void putBytes(Png *png, uint32_t value, int count) { // the highest byte first
    while (count-- > 0) {
        int byte = value >> 8 * count & 255;
        putc(byte, png->file);
        png->crc ^= byte;
        for (int bit = 0; bit < 8; bit++)
            png->crc = png->crc >> 1 ^ (png->crc & 1 ? 0xEDB88320 : 0);
    }
}

static inline void startChunk(Png *png, const char *name, uint32_t length) {
    putBytes(png, length, 4);
    png->crc = ~0u;
    while (*name)
        putBytes(png, *name++, 1);
}

static inline void endChunk(Png *png) {
    putBytes(png, ~png->crc, 4);
}

// The pixels form a zlib stream, which may leave its blocks uncompressed. Each gets a chunk.
static inline void writePng(FILE *file, Picture picture) {
    Png png = {file, 0};
    fputs("\x89PNG\r\n\x1a\n", file);
    startChunk(&png, "IHDR", 13);
    putBytes(&png, picture.nx, 4);
    putBytes(&png, picture.ny, 4);
    putBytes(&png, 8, 1);                                      // bits in a sample
    putBytes(&png, picture.channels == 3 ? 0x02000000 : 0, 4); // colour or grey, and no options
    endChunk(&png);

    size_t line = 1 + (size_t)picture.nx * picture.channels, total = line * picture.ny;
    uint32_t sum = 1, sumOfSums = 0; // zlib's own checksum
    for (size_t at = 0; at < total;) {
        uint32_t length = total - at < 65535 ? (uint32_t)(total - at) : 65535;
        bool first = at == 0, last = at + length == total;
        startChunk(&png, "IDAT", 2 * first + 5 + length + 4 * last);
        putBytes(&png, 0x7801, 2 * first);
        putBytes(&png, last, 1);
        uint32_t lowFirst = (length & 255) << 8 | length >> 8;
        putBytes(&png, lowFirst << 16 | (lowFirst ^ 0xFFFF), 4);
        for (; length > 0; length--, at++) { // A 0 begins each row.
            int byte = at % line == 0 ? 0 : picture.bytes[at - at / line - 1];
            putBytes(&png, byte, 1);
            sum = (sum + byte) % 65521;
            sumOfSums = (sumOfSums + sum) % 65521;
        }
        putBytes(&png, sumOfSums << 16 | sum, 4 * last);
        endChunk(&png);
    }
    startChunk(&png, "IEND", 0);
    endChunk(&png);
}

static inline bool endsWith(const char *path, const char *ending) {
    size_t i = strlen(path), j = strlen(ending);
    while (i > 0 && j > 0 && tolower((unsigned char)path[i - 1]) == ending[j - 1])
        i--, j--;
    return j == 0;
}

// The "x" makes fopen fail if the file exists, so nothing is ever overwritten.
static inline FILE *createFile(const char *path) {
    FILE *file = fopen(path, "wbx");
    if (!file)
        exitWith(PRIMER_BAD_USAGE, "cannot create %s: %s.", path,
                 errno == EEXIST ? "it exists already. Choose another name" : strerror(errno));
    return file;
}

// Call this before the work, so that a bad name costs no time.
static inline void requireNewPictureFile(const char *path) {
    if (!endsWith(path, ".png") && !endsWith(path, ".ppm") && !endsWith(path, ".pgm"))
        exitWith(PRIMER_BAD_USAGE, "--output %s must end in .png, .ppm or .pgm.", path);
    fclose(createFile(path));
    remove(path);
}

static inline void writePicture(const char *path, Picture picture) {
    FILE *file = createFile(path);
    if (endsWith(path, ".png"))
        writePng(file, picture);
    else
        writeNetpbm(file, picture, endsWith(path, ".ppm"));
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        const char *why = strerror(errno);
        remove(path);
        exitWith(PRIMER_FAILED, "cannot write %s: %s.", path, why);
    }
    printf("Wrote %s.\n", path);
}
