// The command line, which follows nvcc's.
#ifndef CUEMU_DRIVER_OPTIONS_H
#define CUEMU_DRIVER_OPTIONS_H

#include "support/text.h"

typedef enum { LANGUAGE_NONE, LANGUAGE_CUDA, LANGUAGE_CXX, LANGUAGE_C } Language;

typedef enum {
    GOAL_PROGRAM,
    GOAL_OBJECTS,      // -c
    GOAL_LIBRARY,      // -lib
    GOAL_DEVICE_LINK,  // -dlink
    GOAL_PREPROCESSED, // -E
    GOAL_REWRITTEN,    // -cuda
    GOAL_DEPENDENCIES, // -M
} Goal;

typedef struct {
    const char *path;
    Language language; // LANGUAGE_NONE for what goes straight to the linker.
} Input;

typedef struct {
    bool wanted, omitSystemHeaders, phonyTargets;
    const char *file, *target;
} DependencyOptions;

typedef struct {
    struct {
        Input *items;
        size_t count;
    } inputs;
    Goal goal;
    const char *output;
    const char *hostCompiler;
    const char *standard;
    const char *ccclFolder; // From -I.
    Language forcedLanguage;
    int architecture;       // The value of __CUDA_ARCH__.
    int oldestArchitecture; // The oldest that -arch names; 0 if none. native counts as the newest.
    Strings includeFolders, preprocessorFlags, compilerFlags, linkerFlags, runArguments;
    DependencyOptions dependencies;
    bool relocatable, relaxedConstexpr, extendedLambda, run, verbose, fast, debug;
} Options;

// Ends the program on bad usage, and after --help or --version.
Options parseOptions(int argc, char **argv);

#endif
