// The prelude, which g++ has parsed ahead of time.
#ifndef CUEMU_DRIVER_PRECOMPILED_H
#define CUEMU_DRIVER_PRECOMPILED_H

#include "driver/toolchain.h"

// In both, `text` is a rewritten file and `command` is what compiles it.

// Stores the text's prelude beside the runtime, if the compiler is able to.
void storePrelude(Toolchain toolchain, Strings command, Text text);

// Replaces the text's prelude with the name of a stored one. Returns false if none is the same.
bool useStoredPrelude(Toolchain toolchain, Strings command, Text *text);

#endif
