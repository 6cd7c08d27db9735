// Turns the bytes that an editor saved into text that a compiler reads correctly.
#ifndef CUEMU_SUPPORT_SOURCE_H
#define CUEMU_SUPPORT_SOURCE_H

#include "support/text.h"

typedef struct {
    Text text;      // No BOM and no NUL; UTF-16 has become UTF-8.
    bool converted; // The compiler must be given `text`, because it would misread the file.
} Source;

// These return NULL, or why the input is not source code.
const char *decodeSource(Text bytes, Source *source);
const char *readSource(const char *path, Source *source);

#endif
