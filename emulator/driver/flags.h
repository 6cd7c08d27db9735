// The flags that cuemu knows, and what each means to it.
#ifndef CUEMU_DRIVER_FLAGS_H
#define CUEMU_DRIVER_FLAGS_H

#include "support/text.h"

typedef enum {
    FLAG_IGNORED,
    FLAG_NEEDS_TOOLKIT,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_PRINT_CCCL,
    FLAG_VERBOSE,
    FLAG_FAST,
    FLAG_DEBUG,
    FLAG_OUTPUT,
    FLAG_COMPILE,
    FLAG_RELOCATABLE,
    FLAG_RELAXED_CONSTEXPR,
    FLAG_EXTENDED_LAMBDA,
    FLAG_MAKE_LIBRARY,
    FLAG_DEVICE_LINK,
    FLAG_PREPROCESS,
    FLAG_REWRITE,
    FLAG_RUN,
    FLAG_RUN_ARGUMENTS,
    FLAG_OPTIONS_FILE,
    FLAG_LANGUAGE,
    FLAG_STANDARD,
    FLAG_ARCHITECTURE,
    FLAG_HOST_COMPILER,
    FLAG_INCLUDE_FOLDER,
    FLAG_PRE_INCLUDE,
    FLAG_DEFINE,
    FLAG_UNDEFINE,
    FLAG_PER_THREAD_STREAM,
    FLAG_FOR_COMPILER,
    FLAG_FOR_LINKER,
    FLAG_LIBRARY,
    FLAG_LIBRARY_FOLDER,
    FLAG_NO_WARNINGS,
    FLAG_LIST_DEPENDENCIES,
    FLAG_WRITE_DEPENDENCIES,
    FLAG_DEPENDENCY_FILE,
    FLAG_DEPENDENCY_TARGET,
    FLAG_PHONY_TARGETS,
} FlagMeaning;

typedef struct {
    FlagMeaning meaning;
    const char *name;
    const char *value; // "" if the flag takes none.
} Flag;

// Reads the flag at argv[*index] and its value, and leaves *index on the last word that it used.
Flag readFlag(int argc, char **argv, int *index);

void printHelp(void);

#endif
