// The host compiler, cuemu's own headers and runtime, and the commands that use them.
#ifndef CUEMU_DRIVER_TOOLCHAIN_H
#define CUEMU_DRIVER_TOOLCHAIN_H

#include "driver/options.h"

typedef struct {
    const char *compiler;
    bool isClang;
    const char *headers, *runtime;
} Toolchain;

// `invokedAs` is argv[0]. Ends the program if a part is missing.
Toolchain findToolchain(const char *invokedAs, const Options *options);

// Each command still lacks its input and its -o.
Strings preprocessCommand(Toolchain toolchain, const Options *options, Language language,
                          Strings libraryFlags);
Strings compileCommand(Toolchain toolchain, const Options *options, Language language,
                       bool withHooks);
Strings linkCommand(Toolchain toolchain, const Options *options, Strings objects);

// A whole command of the host compiler's, with what the emulator needs added to it.
Strings hostCommand(Toolchain toolchain, Strings given);

#define LINK_ADVICE_SYMBOL "link_this_program_with_cuemu_instead_of_gcc"

#endif
