// Bytes that are not UTF-8 are left as they are, so a program prints its strings as they were
// saved.
#include "support/source.h"

#include "support/encoding.h"
#include "support/files.h"
#include "support/memory.h"

static bool isUtf8(Text text) {
    unsigned character;
    for (size_t offset = 0, length; offset < text.length; offset += length)
        if ((length = readUtf8(text.data + offset, text.length - offset, &character)) == 0)
            return false;
    return true;
}

// In GBK, Big5 and Shift JIS a character's second byte can equal '\'. At the end of a // comment
// the compiler would take it for a line continuation and silently drop the next line of code.
static bool blankFalseContinuations(Text text) {
    bool changed = false, inComment = false;
    for (char *c = text.data; *c; c++) {
        if (*c == '\n')
            inComment = false;
        else if (c[0] == '/' && c[1] == '/')
            inComment = true;
        else if (inComment && (unsigned char)c[0] > 0x80 && c[1] && c[1] != '\n') {
            c++;
            if (*c == '\\' && c[1 + strspn(c + 1, " \t\r")] == '\n') {
                *c = ' ';
                changed = true;
            }
        }
    }
    return changed;
}

const char *decodeSource(Text bytes, Source *source) {
    const char *encoding = encodingOf(bytes.data, bytes.length);
    char *decoded = allocate(roomForUtf8(bytes.length));
    size_t length = toUtf8(encoding, bytes.data, bytes.length, decoded);
    if (strlen(decoded) != length || (length == 0 && bytes.length > 3))
        return "it holds NUL bytes, so it is not text in UTF-8, UTF-16 or an 8-bit encoding";
    *source = (Source){emptyText(), encoding != NULL};
    addBytes(&source->text, decoded, length);
    if (!isUtf8(source->text) && blankFalseContinuations(source->text))
        source->converted = true;
    return NULL;
}

const char *readSource(const char *path, Source *source) {
    Text bytes;
    const char *problem = readFile(path, LARGEST_SOURCE, &bytes);
    return problem ? problem : decodeSource(bytes, source);
}
