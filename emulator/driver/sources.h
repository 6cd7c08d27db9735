// The user's source files, made fit for the host compiler.
#ifndef CUEMU_DRIVER_SOURCES_H
#define CUEMU_DRIVER_SOURCES_H

#include "support/text.h"

typedef struct {
    const char *path;  // What to compile: the user's file or a scratch copy. NULL after an error.
    Strings originals; // The file, and the headers that it names in quotes.
    Strings copies;    // Their scratch copies; none if the compiler can read the originals.
} PreparedSource;

// Reads a file and its local headers, reports pasted characters, and converts encodings.
PreparedSource prepareSource(const char *path, Strings includeFolders);

#endif
